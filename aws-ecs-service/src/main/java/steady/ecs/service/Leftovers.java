package steady.ecs.service;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.service.gate.Target;

/** What remains of a failed update in the live service. A rollback gets that update's template as its previous one. */
final class Leftovers {
    private final Service service;
    private final ObjectNode live;
    private final ObjectNode failed;
    private final ObjectNode restored;
    private final boolean undoTagged;

    /** Takes what the undo tag says, if any read has shown it. */
    Leftovers(Invocation invocation, Service service, Optional<Undo> undo) {
        this.service = service;
        this.live = ServiceModel.of(service);
        this.failed = invocation.previous().deepCopy();
        this.restored = invocation.model().deepCopy();

        undo.ifPresent(tag -> tag.applyTo(restored, failed));
        this.undoTagged = undo.isPresent();
        // A read lacks the write-only properties, so they are taken to be as the failed update left them.
        Properties.WRITE_ONLY.forEach(property -> Json.put(live, property.path(), failed.path(property.path())));
        if (!LaunchChoice.isMadeIn(failed) && LaunchChoice.isMadeIn(restored)) {
            // The failed update left the choice of capacity to the cluster, so the live strategy is what it set.
            Json.put(failed, Properties.STRATEGY.path(), live.path(Properties.STRATEGY.path()));
        }
    }

    Service service() {
        return service;
    }

    List<Property> stillOurs() {
        return Changes.stillOurs(Properties.updatable(live), failed, restored, live);
    }

    /** The update that restores these properties. */
    ServiceUpdate undo(List<String> paths) {
        return new ServiceUpdate(
                Properties.updatable(live).stream()
                        .filter(property -> paths.contains(property.path()))
                        .toList(),
                failed,
                restored,
                live);
    }

    /** Whether the failed update may have made a write that this read does not show yet. */
    boolean mayBeUnseen() {
        boolean rolledBackByEcs =
                Target.allOf(service).stream().anyMatch(each -> each.isFailed() || each.isRollingBack());
        boolean anyShown = !Properties.WRITE_ONLY.containsAll(stillOurs());
        return !anyShown && !rolledBackByEcs && (!changedByUpdate().isEmpty() || wasForced());
    }

    /** The failed update's own deployment, if it is unfinished and stopping it leads back to the right tasks. */
    Optional<Target> rolloutInFlight() {
        List<Target> deployments = Target.allOf(service);
        List<Property> deployed = changedByUpdate().stream()
                .filter(Properties.DEPLOYING::contains)
                .toList();
        // No read shows a forced deployment or a write-only change, so only the undo tag says that one was sent.
        boolean startedOne =
                !Properties.WRITE_ONLY.containsAll(deployed) || (undoTagged && (wasForced() || !deployed.isEmpty()));
        if (!Properties.controllerOf(live).equals("ECS")
                || !startedOne
                || !stillOurs().containsAll(deployed)) {
            return Optional.empty();
        }
        return Target.primaryOf(service)
                .filter(primary -> !primary.isCompleted() && !primary.isRollingBack())
                .filter(primary -> {
                    // If the update left the task definition alone, a deployment that changes it is someone else's.
                    String wanted = deployed.contains(Properties.TASK_DEFINITION)
                            ? restored.get("TaskDefinition").asText()
                            : primary.taskDefinition();
                    List<Target> older = deployments.stream()
                            .filter(other -> !other.primary())
                            .toList();
                    return !older.isEmpty() && older.stream().allMatch(other -> runs(other, wanted));
                });
    }

    private static boolean runs(Target deployment, String taskDefinition) {
        return Properties.TASK_DEFINITION.isLive(
                Json.object().put("TaskDefinition", Arns.nameOf(taskDefinition)),
                Json.object().put("TaskDefinition", deployment.taskDefinition()));
    }

    private List<Property> changedByUpdate() {
        return Properties.updatable(live).stream()
                .filter(property -> !property.valueIn(failed).isMissingNode() && !property.isSameIn(failed, restored))
                .toList();
    }

    private boolean wasForced() {
        return UpdateHandler.isForced(restored, failed);
    }
}
