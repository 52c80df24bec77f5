package steady.ecs.core.rollout;

import java.util.Optional;

/** One row of the gate's table. It gives a verdict, or leaves the rollout to the next rule. */
interface Rule {
    Optional<Verdict> apply(RolloutView view, RolloutState state);
}
