package steady.ecs.provider.handler;

import java.time.Duration;
import java.util.SplittableRandom;

/** Callback delays. They are jittered so that the resources of a large stack do not all call ECS at once. */
final class Delays {
    static final int SHORTEST_SECONDS = 5;
    private static final int POLL_SECONDS = 11;
    private static final int LONGEST_SECONDS = 15;

    private final SplittableRandom random;

    /** The jitter is seeded, so that both deliveries of an invocation give the same reply. */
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
        // Leave room for one more delay, so that the poll after the next comes just when the decision is due.
        return (int) Math.min(random.nextInt(POLL_SECONDS, LONGEST_SECONDS + 1), seconds - SHORTEST_SECONDS);
    }
}
