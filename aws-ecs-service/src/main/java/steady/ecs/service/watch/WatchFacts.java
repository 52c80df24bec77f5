package steady.ecs.service.watch;

import java.time.Instant;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.service.gate.Rollout;
import steady.ecs.service.gate.RolloutState;

/** What a watch keeps in the callback context: the gate's memory, and where its look-ups left off. */
public final class WatchFacts {
    RolloutState memory;

    /** Our deployment in the service deployment API, once found. */
    String recordArn;

    /** Where the next poll goes on listing stopped tasks, so that successive polls sample different ones. */
    String stoppedCursor;

    /** How far the tasks' changes have been logged. */
    Instant loggedTo;

    /** How long a failure has been held back for want of its cause. */
    CallbackTimer seekingCause = new CallbackTimer();

    public static WatchFacts of(Rollout rollout) {
        WatchFacts facts = new WatchFacts();
        facts.memory = RolloutState.of(rollout);
        return facts;
    }
}
