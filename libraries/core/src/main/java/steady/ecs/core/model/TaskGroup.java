package steady.ecs.core.model;

import static steady.ecs.core.model.Services.orZero;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.StabilityStatus;
import software.amazon.awssdk.services.ecs.model.TaskSet;

/**
 * One group of a service's tasks: a deployment or, under CodeDeploy, a task set.
 *
 * @param state IN_PROGRESS, COMPLETED or FAILED. ECS gives none for a service behind a Classic Load Balancer
 * @param reason ECS's explanation of the state, or an empty string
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
        Instant createdAt,
        Instant updatedAt) {
    public static List<TaskGroup> allOf(Service service) {
        return Services.usesTaskSets(service)
                ? service.taskSets().stream().map(TaskGroup::of).toList()
                : service.deployments().stream().map(TaskGroup::of).toList();
    }

    public static Optional<TaskGroup> primaryOf(Service service) {
        return allOf(service).stream().filter(TaskGroup::primary).findFirst();
    }

    public boolean isCompleted() {
        return "COMPLETED".equals(state);
    }

    public boolean isFailed() {
        return "FAILED".equals(state);
    }

    public boolean isNewerThan(Instant other) {
        return other != null && Times.isAfter(createdAt, other);
    }

    private static TaskGroup of(Deployment deployment) {
        return new TaskGroup(
                deployment.id(),
                "PRIMARY".equals(deployment.status()),
                deployment.taskDefinition(),
                orZero(deployment.desiredCount()),
                orZero(deployment.runningCount()),
                orZero(deployment.pendingCount()),
                orZero(deployment.failedTasks()),
                deployment.rolloutStateAsString(),
                Objects.requireNonNullElse(deployment.rolloutStateReason(), ""),
                deployment.createdAt(),
                deployment.updatedAt());
    }

    private static TaskGroup of(TaskSet set) {
        String state = set.stabilityStatus() == StabilityStatus.STEADY_STATE ? "COMPLETED" : "IN_PROGRESS";
        return new TaskGroup(
                set.id(),
                "PRIMARY".equals(set.status()),
                set.taskDefinition(),
                orZero(set.computedDesiredCount()),
                orZero(set.runningCount()),
                orZero(set.pendingCount()),
                0,
                state,
                "",
                set.createdAt(),
                set.updatedAt());
    }
}
