package steady.ecs.provider.handler;

import java.time.Duration;
import java.util.SplittableRandom;

/** Callback delays. They are jittered so that the resources of a large stack do not call ECS in step. */
final class Delays {
    static final int SHORTEST_SECONDS = 5;
    private static final int POLL_SECONDS = 11;
    private static final int LONGEST_SECONDS = 15;

    private final SplittableRandom random;

    /** Seeded, so that an invocation delivered twice answers the same twice. */
    Delays(String seed) {
        this.random = new SplittableRandom(seed.hashCode());
    }

    int beforeNextStep() {
        return random.nextInt(SHORTEST_SECONDS, POLL_SECONDS);
    }

    int beforeRetry() {
        return random.nextInt(SHORTEST_SECONDS, LONGEST_SECONDS + 1);
    }

    /** @param due how soon something will be decided, or null */
    int beforePoll(Duration due) {
        long seconds = due == null ? Long.MAX_VALUE : due.plusMillis(999).toSeconds();
        if (seconds <= LONGEST_SECONDS) {
            return (int) Math.max(seconds, SHORTEST_SECONDS);
        }
        // Leave room for one more delay, so that the poll after this one can land on the moment.
        return (int) Math.min(random.nextInt(POLL_SECONDS, LONGEST_SECONDS + 1), seconds - SHORTEST_SECONDS);
    }
}
