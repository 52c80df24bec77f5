package steady.ecs.service.update;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import lombok.Getter;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;
import steady.ecs.service.stored.Undo;

/** Works out what a failed update has left in the live service, which is all that its rollback may undo. */
public final class RollbackPlan {
    @Getter
    private final Service service;

    private final ObjectNode live;
    private final ObjectNode failed;
    private final ObjectNode restored;
    private final boolean undoTagged;

    /** The steady:undo tag is given if any read has shown it. */
    public RollbackPlan(JsonNode failedTemplate, JsonNode restoredTemplate, Service service, Optional<Undo> undo) {
        this.service = service;
        this.live = ServiceModel.of(service);
        this.failed = failedTemplate.deepCopy();
        this.restored = restoredTemplate.deepCopy();

        undo.ifPresent(tag -> tag.applyTo(restored, failed));
        this.undoTagged = undo.isPresent();
        // A read lacks the write-only properties, so they are taken to be as the failed update left them.
        ServiceProperties.WRITE_ONLY.forEach(property -> Json.put(live, property.path(), failed.path(property.path())));
        if (!ServiceProperties.choosesCapacity(failed) && ServiceProperties.choosesCapacity(restored)) {
            // The failed update left the choice of capacity to the cluster, so the live strategy is what it set.
            Json.put(failed, ServiceProperties.STRATEGY.path(), live.path(ServiceProperties.STRATEGY.path()));
        }
    }

    public List<Property> stillOurs() {
        return Changes.stillOurs(ServiceProperties.updatable(live), failed, restored, live);
    }

    /** The update that restores these properties. */
    public ServiceUpdate undo(List<String> paths) {
        return new ServiceUpdate(ServiceProperties.withPaths(paths, live), failed, restored, live);
    }

    /** Whether the failed update may have made a write that this read does not show yet. */
    public boolean readMayBeStale() {
        boolean rolledBackByEcs = TaskGroup.allOf(service).stream()
                .anyMatch(each -> each.isFailed() || DeploymentStages.isRollbackTarget(each));
        boolean anyShown = !ServiceProperties.WRITE_ONLY.containsAll(stillOurs());
        return !anyShown && !rolledBackByEcs && (!changedByUpdate().isEmpty() || wasForced());
    }

    /** The failed update's own deployment, if it is unfinished and stopping it leads back to the right tasks. */
    public Optional<TaskGroup> deploymentToStop() {
        List<TaskGroup> deployments = TaskGroup.allOf(service);
        List<Property> deployed = changedByUpdate().stream()
                .filter(ServiceProperties.REPLACING_TASKS::contains)
                .toList();
        // No read shows a forced deployment or a write-only change, so only the undo tag says that one was sent.
        boolean startedOne = !ServiceProperties.WRITE_ONLY.containsAll(deployed)
                || (undoTagged && (wasForced() || !deployed.isEmpty()));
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

    private List<Property> changedByUpdate() {
        return ServiceProperties.updatable(live).stream()
                .filter(property -> !property.valueIn(failed).isMissingNode() && !property.isSameIn(failed, restored))
                .toList();
    }

    private boolean wasForced() {
        return ServiceProperties.forcesDeployment(restored, failed);
    }
}
