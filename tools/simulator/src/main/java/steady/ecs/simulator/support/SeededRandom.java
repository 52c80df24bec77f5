package steady.ecs.simulator.support;

import java.util.HexFormat;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;

/** Seeded delays and identifiers. */
public final class SeededRandom {
    private final SplittableRandom random;

    public SeededRandom(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Milliseconds, in a range given in seconds. */
    public long seconds(int low, int high) {
        return random.nextLong(low * 1000L, high * 1000L + 1);
    }

    public String hex(int length) {
        byte[] bytes = new byte[(length + 1) / 2];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes).substring(0, length);
    }

    /** The 19 digits of a deployment id. */
    public String digits() {
        return Long.toString(random.nextLong(1_000_000_000_000_000_000L, Long.MAX_VALUE));
    }

    public String uuid() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    /** A separate generator, so that drawing from it does not change the values that this one gives. */
    public Random fork() {
        return new Random(random.nextLong());
    }
}
