package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Times;

/** The rollout has made no progress for StallSeconds. */
final class StalledRule implements Rule {
    /** The longest deregistration delay that a target group allows, and the longest stop timeout after it. */
    private static final Duration LONGEST_DRAIN = Duration.ofHours(1).plusMinutes(2);

    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        boolean onlyAwaitsProof = view.ecsHasCompleted()
                && new ProvenTasks(view, state)
                        .enoughAt()
                        .filter(view.now()::isBefore)
                        .isPresent();
        return view.hasPassed(deadline(view, state)) && !onlyAwaitsProof
                ? Optional.of(failure(view, state))
                : Optional.empty();
    }

    static Instant deadline(RolloutView view, RolloutState state) {
        Duration drain = state.progress().draining() ? LONGEST_DRAIN : Duration.ZERO;
        return Times.latest(state.progress().lastProgressAt(), state.extension().endOfFinishedWork())
                .plus(view.settings().stall())
                .plus(state.startUpAllowance(view))
                .plus(drain);
    }

    private static Verdict failure(RolloutView view, RolloutState state) {
        Duration idle = view.since(state.progress().lastProgressAt());
        boolean isStuckDraining =
                view.isDraining() && view.hasEnoughRunning() && state.progress().protectedTasks(view) == 0;
        Optional<Finding> finding = isStuckDraining ? Optional.empty() : LikeliestCause.ofStall(view, state);
        if (finding.isEmpty()) {
            Cause cause = isStuckDraining ? Cause.STUCK_DRAINING : Cause.STALLED;
            return new Verdict.Failed(new Reason.Stalled(idle), cause, Optional.empty(), Status.of(view, state));
        }
        return finding.get().is(Cause.Kind.PLACEMENT)
                ? BlockedRule.failure(finding.get(), idle, view, state)
                : Verdict.Failed.of(new Reason.Stalled(idle), finding.get(), view, state);
    }
}
