package steady.ecs.core.rollout;

import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;

/** Explains a deployment that has ended in failure, from what is left of it, however long ago that was. */
public final class Postmortem {
    private Postmortem() {}

    /**
     * An alarm or a hook is a cause in itself. For any other ending, what the tasks or events show is the cause.
     *
     * @param snapshot of the service as the deployment had it, with the events of that time
     */
    public static Verdict.Failed of(Finding ending, Snapshot snapshot, Rollout rollout, ConvergenceSettings settings) {
        RolloutState state =
                Gate.judge(snapshot, RolloutState.atStartOf(rollout), settings).state();
        RolloutView view = new RolloutView(snapshot, rollout, settings);
        Optional<Finding> cause = ending.cause() == Cause.ALARM_TRIGGERED || ending.cause() == Cause.HOOK_FAILED
                ? Optional.empty()
                : LikeliestCause.ofTrippedBreaker(view, state);
        return Verdict.Failed.of(new Reason.EndedByEcs(ending), cause.orElse(ending), view, state);
    }
}
