package steady.ecs.core.rollout;

import java.util.Optional;
import steady.ecs.core.diagnosis.CheckFinding;

/**
 * Tasks have failed, a live check proves the same cause, and the stack is making nothing that could mend it. A task that
 * has got past that failure shows the check to be wrong or stale.
 */
final class ConfirmedCauseRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        Optional<CheckFinding> check = view.snapshot().check().filter(CheckFinding::isProved);
        return state.causeThatNoTaskGotPast()
                .filter(failure -> view.snapshot().stackIsQuiet()
                        && check.filter(found -> found.explains(failure)).isPresent())
                .map(failure -> Verdict.Failed.of(new Reason.ConfirmedByCheck(), failure, view, state));
    }
}
