package steady.ecs.core.diagnosis;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Tasks;

/**
 * Finds the container that keeps a task PENDING. A sound task waits in the same way while a migration runs, so this
 * explains a wait or a stall, and proves no failure.
 */
public final class StartBlocker {
    /** The container that the others of the oldest such task wait for, and its state. The finding gets the given time. */
    public static Optional<Finding> of(List<Task> tasks, Optional<TaskDefinition> definition, Instant now) {
        return tasks.stream()
                .filter(task -> !Tasks.isToldToStop(task) && isStarting(task.lastStatus()))
                .sorted(Comparator.comparing(Task::createdAt, Comparator.nullsLast(Comparator.naturalOrder())))
                .flatMap(task ->
                        unmetWait(new TaskContainers(task, definition)).map(wait -> finding(task, wait, now)).stream())
                .findFirst();
    }

    private static Optional<ContainerWait> unmetWait(TaskContainers containers) {
        return ContainerWait.firstInChain(containers.all().stream()
                .filter(container -> isStarting(container.lastStatus()))
                .flatMap(waiter -> Stream.concat(declaredWaits(containers, waiter), likelyWaits(containers, waiter)))
                .toList());
    }

    /** A proxy that has not started is only as late as the rest of its task. */
    private static Stream<ContainerWait> declaredWaits(TaskContainers containers, Container waiter) {
        return containers
                .waitsOf(waiter)
                .filter(wait -> !wait.isMet())
                .filter(wait -> !TaskContainers.isProxy(wait.awaited())
                        || !isStarting(wait.awaited().lastStatus()));
    }

    /** Without the definition, a container is taken to be waiting for any other that has failed. */
    private static Stream<ContainerWait> likelyWaits(TaskContainers containers, Container waiter) {
        return containers.all().stream()
                .filter(other -> !containers.areDeclared() && !other.equals(waiter) && ContainerWait.hasFailed(other))
                .map(other -> new ContainerWait(waiter, other, null));
    }

    private static Finding finding(Task task, ContainerWait wait, Instant now) {
        Container awaited = wait.awaited();
        String quote = wait.describe() + (awaited.reason() == null ? "" : ", " + awaited.reason());
        return Finding.ofTask(
                wait.cause(), quote, now, new Finding.TaskRef(Arns.nameOf(task.taskArn()), awaited.name(), null));
    }

    private static boolean isStarting(String status) {
        return "PENDING".equals(status) || "ACTIVATING".equals(status);
    }
}
