package steady.ecs.service.gate;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.DeploymentControllerType;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.StabilityStatus;
import software.amazon.awssdk.services.ecs.model.TaskSet;

/**
 * A deployment or, under CodeDeploy, a task set: one group of a service's tasks.
 *
 * @param state IN_PROGRESS, COMPLETED or FAILED, or null behind a Classic Load Balancer
 */
public record TaskGroup(
        String id,
        boolean primary,
        String taskDefinition,
        int desired,
        int running,
        int pending,
        int failedTasks,
        String state,
        String reason,
        Instant createdAt) {

    public static List<TaskGroup> allOf(Service service) {
        return controllerOf(service) == DeploymentControllerType.ECS
                ? service.deployments().stream().map(TaskGroup::of).toList()
                : service.taskSets().stream().map(TaskGroup::of).toList();
    }

    public static Optional<TaskGroup> primaryOf(Service service) {
        return allOf(service).stream().filter(TaskGroup::primary).findFirst();
    }

    /** Old services do not name their controller. */
    public static DeploymentControllerType controllerOf(Service service) {
        return service.deploymentController() == null
                        || service.deploymentController().type() == null
                ? DeploymentControllerType.ECS
                : service.deploymentController().type();
    }

    public boolean isCompleted() {
        return "COMPLETED".equals(state);
    }

    public boolean isFailed() {
        return "FAILED".equals(state);
    }

    /** Whether ECS is returning to this deployment from a later one. */
    public boolean isRollingBack() {
        return !isFailed() && !isCompleted() && Cause.of(reason) == Cause.ROLLED_BACK;
    }

    public boolean isNewerThan(Instant other) {
        return createdAt != null && other != null && createdAt.isAfter(other);
    }

    private static TaskGroup of(Deployment deployment) {
        return new TaskGroup(
                deployment.id(),
                "PRIMARY".equals(deployment.status()),
                deployment.taskDefinition(),
                count(deployment.desiredCount()),
                count(deployment.runningCount()),
                count(deployment.pendingCount()),
                count(deployment.failedTasks()),
                deployment.rolloutStateAsString(),
                Objects.requireNonNullElse(deployment.rolloutStateReason(), ""),
                deployment.createdAt());
    }

    private static TaskGroup of(TaskSet set) {
        return new TaskGroup(
                set.id(),
                "PRIMARY".equals(set.status()),
                set.taskDefinition(),
                count(set.computedDesiredCount()),
                count(set.runningCount()),
                count(set.pendingCount()),
                0,
                set.stabilityStatus() == StabilityStatus.STEADY_STATE ? "COMPLETED" : "IN_PROGRESS",
                "",
                set.createdAt());
    }

    /** A count that ECS may leave out. */
    public static int count(Integer value) {
        return value == null ? 0 : value;
    }
}
