package steady.ecs.core.rollout;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.StoppedTask;
import steady.ecs.core.model.Times;

/**
 * The failed tasks from before a rollout that joins a deployment under way, which no later task has outlived. Their fault
 * may have been mended since, so they fail nothing. But the rollout's tasks must outlive them too.
 */
record EarlierFailures(List<StoppedTask> tasks) {
    /** A task that ran for longer than this before it failed was not part of a crash loop. */
    private static final Duration LONGEST_RUN = Duration.ofMinutes(30);

    private static final EarlierFailures NONE = new EarlierFailures(List.of());

    static EarlierFailures in(RolloutView view) {
        return view.liveSample().isEmpty() ? NONE : notOutlivedIn(view);
    }

    /** Those to name as a cause. A deployment that ECS has dropped has no live tasks to read. */
    static EarlierFailures toBlameIn(RolloutView view) {
        return view.deployment().isEmpty() ? notOutlivedIn(view) : in(view);
    }

    /** A rollback returns to what ran before, however well that ran. */
    private static EarlierFailures notOutlivedIn(RolloutView view) {
        if (view.settings().rollback()) {
            return NONE;
        }
        return new EarlierFailures(view.failedEarlier().stream()
                .filter(task -> runOf(task).compareTo(LONGEST_RUN) <= 0 && !isOutlived(task, view))
                .toList());
    }

    boolean exist() {
        return !tasks.isEmpty();
    }

    Optional<Finding> mainCause() {
        return Optional.ofNullable(CauseCounts.NONE.after(tasks, tasks, null).main());
    }

    private static boolean isOutlived(StoppedTask failed, RolloutView view) {
        Duration age = Strikes.proofAge(runOf(failed).toSeconds());
        return view.liveTasks().stream()
                .anyMatch(task -> Times.isAtOrAfter(task.createdAt(), failed.launchedAt()) && view.isProven(task, age));
    }

    private static Duration runOf(StoppedTask task) {
        return task.run() == null ? Duration.ZERO : task.run();
    }
}
