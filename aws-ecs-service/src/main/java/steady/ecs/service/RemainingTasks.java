package steady.ecs.service;

import java.time.Instant;
import java.util.List;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.Page;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Tasks;
import steady.ecs.service.stored.DeleteFacts.ListPosition;

/**
 * Looks through a deleted service's tasks for any that have not stopped: first those whose desired status is RUNNING, then
 * those told to stop. One invocation reads a bounded part of them, and the next goes on from there.
 *
 * @param launchesEndedAt a task created from then on belongs to another service that has taken the name
 */
record RemainingTasks(EcsReader ecs, ServiceRef ref, Instant launchesEndedAt) {
    private static final int TASKS_PER_INVOCATION = 1000;

    /** @param passEnded whether the end of the tasks was reached with none left */
    record Found(List<Task> left, boolean passEnded) {}

    Found next(ListPosition position) {
        if (!position.pastRunning) {
            Found running = read(position, DesiredStatus.RUNNING);
            if (!running.passEnded()) {
                return running;
            }
            position.pastRunning = true;
        }
        Found stopping = read(position, DesiredStatus.STOPPED);
        position.pastRunning = !stopping.passEnded() && stopping.left().isEmpty();
        return stopping;
    }

    private Found read(ListPosition position, DesiredStatus status) {
        TaskFilter filter =
                position.wholeCluster ? TaskFilter.ofCluster(status) : TaskFilter.ofService(ref.name(), status);
        Page page;
        try {
            page = ecs.taskArns(ref.cluster(), filter, position.cursor, TASKS_PER_INVOCATION);
        } catch (AwsError error) {
            if (error.is("ClusterNotFoundException")) {
                return new Found(List.of(), true);
            }
            if (position.wholeCluster || !error.is("ServiceNotFoundException")) {
                throw error;
            }
            position.wholeCluster = true;
            position.cursor = null;
            return read(position, status);
        }
        List<Task> left = ecs.tasks(ref.cluster(), page.arns()).stream()
                .filter(task -> !Tasks.hasStopped(task) && isOurs(task, position.wholeCluster))
                .toList();
        position.cursor = left.isEmpty() ? page.next() : null;
        return new Found(left, left.isEmpty() && page.isLast());
    }

    /** RunTask accepts any group, so a task from the whole cluster's list must also have been started by a deployment. */
    private boolean isOurs(Task task, boolean fromWholeCluster) {
        return task.createdAt() != null
                && task.createdAt().isBefore(launchesEndedAt)
                && ("service:" + ref.name()).equals(task.group())
                && (!fromWholeCluster || String.valueOf(task.startedBy()).startsWith("ecs-svc/"));
    }
}
