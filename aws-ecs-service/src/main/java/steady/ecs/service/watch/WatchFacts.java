package steady.ecs.service.watch;

import java.time.Instant;
import steady.ecs.provider.handler.Timer;
import steady.ecs.service.gate.Memory;
import steady.ecs.service.gate.Rollout;

/** What a watch keeps in the callback context: the gate's memory, and where its look-ups left off. */
public final class WatchFacts {
    Memory memory;

    /** Our deployment in the service deployment API, once found. */
    String recordArn;

    /** Where the next poll goes on listing stopped tasks, so that successive polls sample different ones. */
    String stoppedCursor;

    /** How far the tasks' changes have been logged. */
    Instant loggedTo;

    /** How long a failure has been held back for want of its cause. */
    Timer seekingCause = new Timer();

    public static WatchFacts of(Rollout rollout) {
        WatchFacts facts = new WatchFacts();
        facts.memory = Memory.of(rollout);
        return facts;
    }
}
