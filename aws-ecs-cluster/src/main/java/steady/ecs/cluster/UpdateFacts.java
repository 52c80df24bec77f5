package steady.ecs.cluster;

import java.util.List;
import java.util.Map;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.ReadFreshness;

/** What an update or a rollback stores in the callback context, so its names cannot change. */
final class UpdateFacts {
    /** How long the reads of a rollback without Steady's tags have not shown the failed update. */
    CallbackTimer secondLook = new CallbackTimer();

    /** How long reads have not shown the write. */
    CallbackTimer unseen = new CallbackTimer();

    /** The paths that a rollback has seen at the failed update's values. A later read may be stale and lack them. */
    List<String> seen = List.of();

    /** Whether a rollback had to leave providers attached because they are in use. */
    boolean providersKept;

    /** The paths to write. If this is null, the two templates decide. */
    List<String> changed;

    /** The tags to write last, and how long they have been retried. */
    Map<String, String> history = Map.of();

    CallbackTimer recording = new CallbackTimer();

    /** How long a look-up in the stack has been retried. */
    CallbackTimer lookUp = new CallbackTimer();

    ReadFreshness reads = new ReadFreshness();
}
