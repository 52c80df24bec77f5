package steady.ecs.core.rollout;

import java.util.Optional;
import steady.ecs.core.model.Consistency;

/** Soon after our write, a read that has no deployment of ours, an earlier state of it, or an earlier count is taken to be stale. */
final class StaleReadRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        boolean contradictsOurWrite = view.deployment()
                        .filter(ours -> ours.primary() && !view.rollout().isResumedAfter(ours))
                        .isEmpty()
                || view.rollout().mayPredateTheCall(view.desired());
        boolean isStale = contradictsOurWrite && !view.hasLasted(Consistency.AFTER_WRITE);
        return isStale ? Optional.of(Verdict.NotShown.DEPLOYMENT) : Optional.empty();
    }
}
