package steady.ecs.core.rollout;

import java.util.Optional;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.TaskGroup;

/** Soon after our write, a read that lacks our deployment or has an earlier count is taken to be stale. */
final class StaleReadRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        boolean contradictsOurWrite =
                view.deployment().filter(TaskGroup::primary).isEmpty()
                        || view.rollout().mayPredateTheCall(view.desired());
        boolean isStale = contradictsOurWrite && !view.hasLasted(Consistency.AFTER_WRITE);
        return isStale ? Optional.of(Verdict.NotShown.DEPLOYMENT) : Optional.empty();
    }
}
