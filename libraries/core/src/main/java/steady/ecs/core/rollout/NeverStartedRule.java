package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.Optional;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Times;

/**
 * No task has ever run, and the first wave that was launched after the grace has failed too. ECS backs off from tasks that
 * fail to start, so counting several waves would take up to an hour. The wave is whatever ECS launched, however few.
 */
final class NeverStartedRule implements Rule {
    /** Without subnets nothing shows whether there are other zones. ECS spreads tasks, so this many would have found one. */
    private static final int STRIKES_THAT_TRY_EVERY_ZONE = 3;

    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        Strikes strikes = state.strikes();
        StrikesSinceProof recent = strikes.sinceProof();
        boolean noTaskRan = !strikes.anyTaskRan() && view.rollout().alreadyRunning() == 0;
        // A refused launch has no time of its own, so it cannot be placed after the grace.
        if (!noTaskRan || !strikes.fromTasks() || recent.firstLateStopAt() == null) {
            return Optional.empty();
        }
        boolean isMet =
                (recent.includeAReplacement() || EarlierFailures.in(view).exist())
                        && !deployerAllowsMore(view, recent)
                        && !mayBeOneBadZone(view, strikes)
                        && waveHasEnded(view, recent.firstLateStopAt());
        return strikes.mainCause()
                .filter(cause -> isMet)
                .map(cause -> Verdict.Failed.of(new Reason.StrikeLimit(), cause, view, state));
    }

    private static boolean deployerAllowsMore(RolloutView view, StrikesSinceProof recent) {
        return view.settings().strikes() > ConvergenceSettings.DEFAULTS.strikes()
                || recent.count() < view.settings().failuresAllowedByBreaker(view.desired());
    }

    /** This goes by the latest cause alone, since an earlier one that met every zone may have healed. */
    private static boolean mayBeOneBadZone(RolloutView view, Strikes strikes) {
        int subnets = Services.subnetsOf(view.service()).size();
        return strikes.causes()
                .like(strikes.latest())
                .map(count -> count.zone() != null
                        && (subnets > 1 || (subnets == 0 && count.strikes() < STRIKES_THAT_TRY_EVERY_ZONE)))
                .orElse(true);
    }

    /** Whether every live task is known, has yet to start, and was launched only after the wave began to fail. */
    private static boolean waveHasEnded(RolloutView view, Instant firstStop) {
        return view.liveTasks().size() >= view.launched()
                && view.liveTasks().stream()
                        .allMatch(task -> task.startedAt() == null && Times.isAtOrAfter(task.createdAt(), firstStop));
    }
}
