package steady.ecs.core.aws;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;

/** Pauses between attempts. They double, and are jittered so that callers who were throttled together spread out. */
@RequiredArgsConstructor
final class Backoff {
    private static final long FIRST_MILLIS = 100;
    private static final int MOST_DOUBLINGS = 5;

    /** How much longer the next attempt can be put off. */
    private final Supplier<Duration> timeLeft;

    private final Sleeper sleeper;

    interface Sleeper {
        void sleep(long millis) throws InterruptedException;
    }

    /** Sleeps after this many failed attempts. Returns false instead if no attempt could follow the pause. */
    boolean pauseAfter(int attempts) {
        long longest = FIRST_MILLIS << Math.min(attempts - 1, MOST_DOUBLINGS);
        long millis = ThreadLocalRandom.current().nextLong(longest / 2, longest + 1);
        if (millis >= timeLeft.get().toMillis()) {
            return false;
        }
        try {
            sleeper.sleep(millis);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
