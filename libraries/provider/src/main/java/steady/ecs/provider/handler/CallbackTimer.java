package steady.ecs.provider.handler;

import java.time.Duration;
import java.time.Instant;
import steady.ecs.core.aws.AwsCalls;

/**
 * Time spent across callbacks, kept in the callback context. It reads ECS's clock. While ECS does not answer there is
 * no clock, so the count of callbacks, each at least the shortest delay apart, gives a lower bound.
 */
public final class CallbackTimer {
    private Instant since;
    private int ticks;

    /** Counts a callback, starting the timer at the first, and returns the time since that one. */
    public Duration tick(AwsCalls aws) {
        Duration counted = Duration.ofSeconds((long) ticks++ * Delays.SHORTEST_SECONDS);
        if (since == null) {
            since = aws.clock().orElse(null);
        }
        Duration clocked = aws.clock().map(now -> Duration.between(since, now)).orElse(counted);
        return clocked.compareTo(counted) > 0 ? clocked : counted;
    }

    /** Counts a callback, and says whether the limit has been reached. */
    public boolean hasPassed(Duration limit, AwsCalls aws) {
        return tick(aws).compareTo(limit) >= 0;
    }
}
