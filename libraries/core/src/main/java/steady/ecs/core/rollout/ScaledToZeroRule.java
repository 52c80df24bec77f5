package steady.ecs.core.rollout;

import java.util.Optional;

/**
 * Someone has lowered the count to zero while tasks were failing. With nothing to run the rollout would converge, and the
 * stack would record a revision that is known to fail. A rollback has no better revision to offer, so it may.
 */
final class ScaledToZeroRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        boolean isMet = view.wanted() == 0
                && state.strikes().areUnanswered()
                && !view.settings().rollback();
        return state.strikes()
                .mainCause()
                .filter(cause -> isMet)
                .map(cause -> Verdict.Failed.of(new Reason.ScaledToZero(), cause, view, state));
    }
}
