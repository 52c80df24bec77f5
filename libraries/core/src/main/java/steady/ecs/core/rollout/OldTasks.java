package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Tasks;

/**
 * The tasks of the deployments that ours replaces.
 *
 * @param scaledIn those that the scheduler has told to stop. One that failed by itself is not among them
 */
record OldTasks(List<TaskGroup> deployments, List<ScaledIn> scaledIn) {
    record ScaledIn(Task task, Instant at) {}

    /** Whether any still runs. ECS's counts leave out tasks that are draining. */
    boolean remain() {
        return deployments.stream().anyMatch(old -> old.running() + old.pending() > 0)
                || stopping().anyMatch(task -> Tasks.isRunning(task) || "DEACTIVATING".equals(task.lastStatus()));
    }

    boolean areStopping() {
        return stopping().findAny().isPresent();
    }

    /** Whether some remain although their deployments want none. */
    boolean areUnwanted() {
        return remain() && deployments.stream().allMatch(old -> old.desired() == 0);
    }

    /** How many run and have not been told to stop, at the least. */
    int notToldToStop() {
        int running = deployments.stream().mapToInt(TaskGroup::running).sum();
        return Math.max(0, running - (int) stopping().count());
    }

    /** When the scheduler last told one to stop, during this rollout. */
    Optional<Instant> lastStopIn(Rollout rollout) {
        return scaledIn.stream().map(ScaledIn::at).filter(rollout::covers).max(Comparator.naturalOrder());
    }

    /** A task whose deployment ECS no longer lists is left out, since ECS is not waiting for it either. */
    private Stream<Task> stopping() {
        return scaledIn.stream()
                .map(ScaledIn::task)
                .filter(task -> !Tasks.hasStopped(task))
                .filter(task -> deployments.stream().anyMatch(old -> old.id().equals(task.startedBy())));
    }
}
