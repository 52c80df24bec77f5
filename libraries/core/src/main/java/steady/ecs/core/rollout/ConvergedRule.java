package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import steady.ecs.core.model.TaskGroup;

/** The rollout has got as far as WaitFor asks. It then soaks for SoakSeconds, and has converged. */
final class ConvergedRule implements Rule {
    private static final Duration DAEMON_COUNT_DELAY = Duration.ofMinutes(1);

    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        if (view.deployment().isEmpty()) {
            return Optional.empty();
        }
        if (view.needed() == 0) {
            return hasNothingToRun(view) ? Optional.of(new Verdict.Converged()) : Optional.empty();
        }
        if (!enoughHaveCompleted(view, state) && !isReady(view, state)) {
            return Optional.empty();
        }
        Instant soakStart = Objects.requireNonNullElse(state.progress().convergedAt(), view.now());
        Duration left = view.settings().soak().minus(view.since(soakStart));
        return Optional.of(
                left.compareTo(Duration.ZERO) > 0
                        ? new Verdict.Soaking(Status.of(view, state), left)
                        : new Verdict.Converged());
    }

    /** ECS works out a daemon's desired count after the call, so at first a count of zero may be wrong. */
    private static boolean hasNothingToRun(RolloutView view) {
        return !view.isDaemon()
                || view.ecsHasCompleted()
                || view.snapshot()
                        .capacity()
                        .filter(Snapshot.Capacity::hasNoInstances)
                        .isPresent()
                || view.since(view.rollout().beganAt()).compareTo(DAEMON_COUNT_DELAY) > 0;
    }

    /** With AllowCompletion. A poll sees only a sample of the stopped tasks, so half of a partial one is enough. */
    private static boolean enoughHaveCompleted(RolloutView view, RolloutState state) {
        Strikes strikes = state.strikes();
        int enough = view.snapshot()
                .stopped()
                .filter(sample -> !sample.complete() && strikes.total() == 0)
                .map(sample -> Math.min(view.needed(), sample.tasks().size() / 2))
                .orElse(view.needed());
        boolean failuresAreAnswered = !strikes.areUnanswered()
                || view.stoppedTasks().stream()
                        .anyMatch(task -> view.isAllowedCompletion(task)
                                && task.stoppedAt().isAfter(strikes.latestAt()));
        return strikes.completedTasks() > 0
                && failuresAreAnswered
                && strikes.completedTasks() + new ProvenTasks(view, state).count() >= enough;
    }

    private static boolean isReady(RolloutView view, RolloutState state) {
        boolean enoughAreProven = new ProvenTasks(view, state)
                .enoughAt()
                .filter(time -> !time.isAfter(view.now()))
                .isPresent();
        boolean servingIsEnough = view.settings().waitFor() == ConvergenceSettings.WaitFor.SERVING;
        return enoughAreProven && (isStable(view, state) || (servingIsEnough && isServing(view, state)));
    }

    private static boolean isStable(RolloutView view, RolloutState state) {
        boolean ecsGivesAState = view.deployment().map(TaskGroup::state).isPresent();
        boolean ecsIsStillDeploying = (ecsGivesAState && !view.ecsHasCompleted())
                || view.snapshot()
                        .serviceDeployment()
                        .filter(DeploymentStages::isOpen)
                        .isPresent();
        boolean awaitsOldTasks =
                view.oldTasks().remain() && !EarlySuccess.of(view.service()).defersCleanup();
        if (ecsIsStillDeploying || awaitsOldTasks) {
            return false;
        }
        // ECS completes a deployment only once its tasks are healthy, so the gate need not check them again.
        boolean ecsCheckedHealth = ecsGivesAState && !view.rollout().deploymentWasComplete();
        boolean launchedNoTask = view.rollout().alreadyRunning() >= view.needed()
                && state.strikes().total() == 0;
        TaskHealth health = new TaskHealth(view, state);
        return ecsCheckedHealth || launchedNoTask || (health.containersAreHealthy() && health.targetsAreHealthy());
    }

    /**
     * ECS stops an old task once a new target is healthy. With a low MinimumHealthyPercent it also stops old tasks first,
     * so only a stop that came after enough new tasks were running shows that the new targets are healthy. A stop
     * that protection has prevented shows the same.
     */
    private static boolean isServing(RolloutView view, RolloutState state) {
        Instant enoughSince = state.progress().enoughRunningSince();
        TaskHealth health = new TaskHealth(view, state);
        return view.oldTasks()
                .lastStopIn(view.rollout())
                .or(() -> Optional.ofNullable(state.progress().protectedAt()))
                .filter(stop -> health.containersAreHealthy())
                .filter(stop -> (enoughSince != null && stop.isAfter(enoughSince)) || health.targetsAreHealthy())
                .isPresent();
    }
}
