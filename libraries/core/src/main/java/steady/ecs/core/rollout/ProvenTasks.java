package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import steady.ecs.core.model.Times;

/** Which of a rollout's tasks have run for long enough to show that they will not crash as others did. */
record ProvenTasks(RolloutView view, RolloutState state) {
    private static final Duration LONGEST_PROOF = Duration.ofMinutes(5);

    /** When enough tasks will be proven, or were, if nothing more goes wrong. Empty while too few are running. */
    Optional<Instant> enoughAt() {
        if (view.deployment().isEmpty()) {
            return Optional.empty();
        }
        Optional<Instant> byCounts =
                Optional.ofNullable(state.progress().enoughRunningSince()).map(since -> since.plus(age()));
        if (state.strikes().fromTasks()) {
            // The running count can include a failed task that is draining, so the tasks are used if all were read.
            return view.snapshot().live().flatMap(sample -> sample.complete() ? byTasks() : byCounts);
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
                .map(task -> view.isOurs(task) ? task.startedAt().plus(age()) : Instant.EPOCH)
                .sorted()
                .skip(Math.max(0, view.needed() - 1))
                .findFirst();
    }

    /** The cap keeps one late crash from delaying a deployment for long. A soak is meant to catch those, so it lifts the cap. */
    private Duration age() {
        Duration age = Strikes.proofAge(state.strikes().longestExitSeconds());
        return view.settings().soak().isZero() && age.compareTo(LONGEST_PROOF) > 0 ? LONGEST_PROOF : age;
    }
}
