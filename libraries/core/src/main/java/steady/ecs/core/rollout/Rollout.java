package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import lombok.With;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Times;

/**
 * What was true when a rollout began, which is at the call that created or updated the service.
 *
 * @param deploymentId the PRIMARY deployment that the call returned, or null if the service has task sets instead
 * @param desiredBefore the count that the call replaced, or null if it kept the count. A read that shows it is stale
 * @param alreadyRunning the deployment's tasks that were running before the call
 * @param deploymentWasComplete whether ECS had already completed the deployment, as in a change of count. The
 *     deployment's state then says nothing about the new tasks
 * @param resumedAt when ECS had last updated a deployment that the rollout joins or returns to, or null. A read that
 *     shows an earlier update is stale
 */
@With
public record Rollout(
        String deploymentId,
        String taskDefinition,
        Instant beganAt,
        Instant serviceCreatedAt,
        int desired,
        Integer desiredBefore,
        int alreadyRunning,
        boolean deploymentWasComplete,
        Instant resumedAt) {
    /**
     * The rollout that a call began.
     *
     * @param service the service as the call left it
     * @param notBefore a time no later than the call
     * @param deploymentBefore the PRIMARY deployment before the call. If it still is, it is judged from notBefore on
     */
    public static Rollout of(Service service, Instant notBefore, Integer desiredBefore, String deploymentBefore) {
        Optional<TaskGroup> primary = TaskGroup.primaryOf(service);
        Optional<TaskGroup> created = primary.filter(group -> !group.id().equals(deploymentBefore));
        Optional<TaskGroup> existing = primary.filter(group -> created.isEmpty());
        boolean hasDeployments = !Services.usesTaskSets(service);
        int desired = Services.orZero(service.desiredCount());
        return new Rollout(
                hasDeployments ? primary.map(TaskGroup::id).orElse(null) : null,
                primary.map(TaskGroup::taskDefinition).orElse(service.taskDefinition()),
                created.map(TaskGroup::createdAt).orElse(notBefore),
                service.createdAt(),
                desired,
                Objects.equals(desiredBefore, desired) ? null : desiredBefore,
                existing.map(TaskGroup::running).orElse(0),
                existing.filter(TaskGroup::isCompleted).isPresent(),
                existing.map(TaskGroup::updatedAt).orElse(null));
    }

    /** Whether a read shows the call's count, and its deployment or a later one. If not, the read may be stale. */
    public boolean isShownBy(Service service) {
        boolean showsDeployment = deploymentId == null
                || TaskGroup.primaryOf(service)
                        .filter(primary -> !Services.usesTaskSets(service))
                        .filter(primary -> primary.id().equals(deploymentId) || primary.isNewerThan(beganAt))
                        .isPresent();
        return showsDeployment && !mayPredateTheCall(Services.orZero(service.desiredCount()));
    }

    /** If the call changed only the count, nothing else dates a read, so any lower count may be from an earlier time. */
    boolean mayPredateTheCall(int count) {
        return desiredBefore != null && (count == desiredBefore || (deploymentWasComplete && count < desired));
    }

    /** Whether a read shows the deployment as completed before the call, as it was before a failed update or an earlier count. */
    boolean isResumedAfter(TaskGroup shown) {
        return shown.isCompleted() && shown.updatedAt() != null && Times.isAfter(resumedAt, shown.updatedAt());
    }

    /** Whether something that happened at this time belongs to the rollout. What has no timestamp does not. */
    boolean covers(Instant time) {
        return Times.isAtOrAfter(time, beganAt);
    }
}
