package steady.ecs.service.update;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import lombok.Getter;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.diagnosis.ServiceEvents;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.FailedWrite;
import steady.ecs.service.stored.Undo;

/** Works out what a failed update has left in the live service, which is all that its rollback may undo. */
public final class RollbackPlan {
    @Getter
    private final Service service;

    private final ObjectNode live;
    private final ObjectNode failed;
    private final ObjectNode restored;
    private final Optional<FailedWrite> write;
    private final boolean sentByEarlierRelease;

    /** @param write what the failed update wrote, if the service's tags say */
    public RollbackPlan(
            JsonNode failedTemplate,
            JsonNode restoredTemplate,
            Service service,
            Optional<Undo> undo,
            Optional<FailedWrite> write) {
        this.service = service;
        this.live = ServiceModel.of(service);
        this.failed = failedTemplate.deepCopy();
        this.restored = restoredTemplate.deepCopy();
        this.write = write;
        // An earlier release recorded no deployment, but wrote steady:config-hash straight after its call.
        this.sentByEarlierRelease = write.isEmpty()
                && undo.isPresent()
                && SteadyTags.configHash(failedTemplate)
                        .equals(UserTags.toMap(service.tags()).get(SteadyTags.CONFIG_HASH));
        // A read lacks the write-only properties, so they are taken to be as the failed update left them.
        ServiceProperties.WRITE_ONLY.forEach(property -> Json.put(live, property.path(), failed.path(property.path())));
        if (!ServiceProperties.choosesCapacity(failed) && ServiceProperties.choosesCapacity(restored)) {
            // The failed update left the choice of capacity to the cluster, so the live strategy is what it set.
            Json.put(failed, ServiceProperties.STRATEGY.path(), live.path(ServiceProperties.STRATEGY.path()));
        }
        // The request lacks the template of an earlier update, so the live values stand for it.
        write.filter(FailedWrite::byEarlierTemplate).stream()
                .flatMap(earlier -> ServiceProperties.withPaths(earlier.paths(), live).stream())
                .forEach(property -> Json.put(failed, property.path(), Json.at(live, property.path())));
        undo.ifPresent(tag -> tag.applyTo(restored, failed));
    }

    public List<Property> stillOurs() {
        return Changes.stillOurs(written(), failed, restored, live);
    }

    /**
     * Whether the service shows that the failed update's write never arrived. That call changes everything or nothing, and
     * ECS's own rollback would leave an event. A count proves nothing, since an autoscaler may have put it back.
     *
     * @param beforeTheUpdate asked only if the events end in a rollback, which may be that of an earlier update
     */
    public boolean showsNoWrite(Supplier<Instant> beforeTheUpdate) {
        return !isRolledBackByEcs()
                && readableChanges().stream()
                        .filter(property -> !property.equals(ServiceProperties.DESIRED_COUNT))
                        .anyMatch(property -> property.isLive(restored, live) && !property.isLive(failed, live))
                && !(hasRolledBackSince(Instant.EPOCH) && hasRolledBackSince(beforeTheUpdate.get()));
    }

    private boolean hasRolledBackSince(Instant time) {
        return new ServiceEvents(service.events(), time).endInARollback();
    }

    public boolean restoresEcsController() {
        return ServiceProperties.controllerOf(restored).equals("ECS");
    }

    /** The update that restores these properties. */
    public ServiceUpdate undo(List<String> paths) {
        return new ServiceUpdate(ServiceProperties.withPaths(paths, live), failed, restored, live);
    }

    /** Whether the failed update may have made a write that this read does not show yet. */
    public boolean readMayBeStale() {
        String deployment = write.map(FailedWrite::deployment).orElse("");
        boolean lacksDeployment = !deployment.isEmpty()
                && TaskGroup.allOf(service).stream().noneMatch(each -> each.id().equals(deployment));
        return !isRolledBackByEcs() && (lacksDeployment || !stillOurs().containsAll(readableChanges()));
    }

    /** The failed update's own deployment, if it is unfinished and stopping it leads back to the right tasks. */
    public Optional<TaskGroup> deploymentToStop() {
        List<TaskGroup> deployments = TaskGroup.allOf(service);
        List<Property> deployed = changedByUpdate().stream()
                .filter(ServiceProperties.REPLACING_TASKS::contains)
                // Properties restored from a read differ from the failed template's by what ECS fills in.
                .filter(property -> !(property.isLive(failed, live) && property.isSameIn(restored, live)))
                .toList();
        // No read shows a forced deployment or a write-only change, so that deployment is known only by its id.
        boolean startedOne = !ServiceProperties.WRITE_ONLY.containsAll(deployed)
                || (sentByEarlierRelease
                        && (!deployed.isEmpty() || ServiceProperties.forcesDeployment(restored, failed)))
                || TaskGroup.primaryOf(service)
                        .flatMap(primary ->
                                write.filter(known -> known.deployment().equals(primary.id())))
                        .isPresent();
        if (!ServiceProperties.controllerOf(live).equals("ECS")
                || !startedOne
                || !stillOurs().containsAll(deployed)) {
            return Optional.empty();
        }
        return TaskGroup.primaryOf(service)
                .filter(primary -> !primary.isCompleted() && !DeploymentStages.isRollbackTarget(primary))
                .filter(primary -> {
                    // If the update left the task definition alone, a deployment that changes it is someone else's.
                    String wanted = deployed.contains(ServiceProperties.TASK_DEFINITION)
                            ? restored.get("TaskDefinition").asText()
                            : primary.taskDefinition();
                    List<TaskGroup> older = deployments.stream()
                            .filter(other -> !other.primary())
                            .toList();
                    return !older.isEmpty() && older.stream().allMatch(other -> runs(other, wanted));
                });
    }

    private static boolean runs(TaskGroup deployment, String taskDefinition) {
        return ServiceProperties.TASK_DEFINITION.isLive(
                Json.object().put("TaskDefinition", Arns.nameOf(taskDefinition)),
                Json.object().put("TaskDefinition", deployment.taskDefinition()));
    }

    private boolean isRolledBackByEcs() {
        return TaskGroup.allOf(service).stream()
                .anyMatch(each -> each.isFailed() || DeploymentStages.isRollbackTarget(each));
    }

    /** What the failed update may have sent. */
    private List<Property> written() {
        return write.map(known -> ServiceProperties.withPaths(known.paths(), live))
                .orElseGet(() -> ServiceProperties.updatable(live));
    }

    private List<Property> changedByUpdate() {
        return written().stream()
                .filter(property -> !property.valueIn(failed).isMissingNode() && !property.isSameIn(failed, restored))
                .toList();
    }

    private List<Property> readableChanges() {
        return changedByUpdate().stream()
                .filter(property -> !ServiceProperties.WRITE_ONLY.contains(property))
                .toList();
    }
}
