package steady.ecs.service.gate;

import java.time.Instant;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.DeploymentControllerType;
import software.amazon.awssdk.services.ecs.model.Service;

/**
 * What was true at our own call, which is where a rollout begins.
 *
 * @param deploymentId the PRIMARY deployment that the call returned, or null where task sets take its place
 * @param desiredBefore the count that the call replaced, if it changed it; a read that still shows it is stale
 * @param running the deployment's tasks that were running already, and so are proven
 * @param settled whether ECS had completed the deployment, as in a change of count, so that its state tells nothing
 */
public record Rollout(
        String deploymentId,
        String taskDefinition,
        Instant beganAt,
        Instant serviceCreatedAt,
        int desired,
        Integer desiredBefore,
        int running,
        boolean settled) {

    /**
     * The rollout that a call began.
     *
     * @param service the service as our call left it
     * @param notBefore a time no later than that call
     */
    public static Rollout of(Service service, Instant notBefore, Integer desiredBefore, String deploymentBefore) {
        Optional<TaskGroup> primary = TaskGroup.primaryOf(service);
        boolean isNew =
                primary.filter(target -> !target.id().equals(deploymentBefore)).isPresent();
        boolean byEcs = TaskGroup.controllerOf(service) == DeploymentControllerType.ECS;
        int desired = TaskGroup.count(service.desiredCount());
        return new Rollout(
                byEcs ? primary.map(TaskGroup::id).orElse(null) : null,
                primary.map(TaskGroup::taskDefinition).orElse(service.taskDefinition()),
                primary.filter(target -> isNew).map(TaskGroup::createdAt).orElse(notBefore),
                service.createdAt(),
                desired,
                desiredBefore == null || desiredBefore == desired ? null : desiredBefore,
                isNew ? 0 : primary.map(TaskGroup::running).orElse(0),
                !isNew && primary.filter(TaskGroup::isCompleted).isPresent());
    }

    /** Whether something created at this time is evidence. What has no timestamp is not. */
    boolean covers(Instant createdAt) {
        return createdAt != null && !createdAt.isBefore(beganAt);
    }
}
