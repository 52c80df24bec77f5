package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import steady.ecs.core.model.Times;

/** Which of a rollout's tasks have run for long enough to show that they will not crash as others did. */
record ProvenTasks(RolloutView view, RolloutState state) {
    /** Health checks come at intervals, so tasks that fail them alike are stopped up to this far apart. */
    private static final Duration HEALTH_CHECK_MARGIN = Duration.ofMinutes(1);

    /** When enough tasks will be proven, or were, if nothing more goes wrong. Empty while too few are running. */
    Optional<Instant> enoughAt() {
        if (view.deployment().isEmpty()) {
            return Optional.empty();
        }
        Optional<Instant> byCounts =
                Optional.ofNullable(state.progress().enoughRunningSince()).map(since -> since.plus(age()));
        if (state.strikes().fromTasks() || state.strikes().longestRunSeconds() > 0) {
            // The running count can include a failed task that is draining, so the tasks are used if all were read.
            return view.liveSample().flatMap(sample -> sample.complete() ? byTasks() : byCounts);
        }
        return Optional.ofNullable(
                Times.earliest(byCounts.orElse(null), byTasks().orElse(null)));
    }

    long count() {
        return view.liveTasks().stream()
                .filter(task -> view.isProven(task, age()))
                .count();
    }

    private Optional<Instant> byTasks() {
        return view.liveTasks().stream()
                .filter(task -> view.healthyRun(task).isPresent())
                .map(task -> task.startedAt().plus(age()).plus(view.taskLag()))
                .sorted()
                .skip(Math.max(0, view.needed() - 1))
                .findFirst();
    }

    /** Tasks must also outlive one that was stopped for its health, which may have passed its checks at first. */
    private Duration age() {
        Strikes strikes = state.strikes();
        Duration afterExits = Strikes.proofAge(strikes.longestExitSeconds());
        Duration afterOthers = strikes.longestRunSeconds() > strikes.longestExitSeconds()
                ? HEALTH_CHECK_MARGIN.plusSeconds(strikes.longestRunSeconds())
                : Duration.ZERO;
        return afterExits.compareTo(afterOthers) > 0 ? afterExits : afterOthers;
    }
}
