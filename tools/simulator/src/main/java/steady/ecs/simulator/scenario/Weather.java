package steady.ecs.simulator.scenario;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Seeded trouble with an account's API. Each chance is per call, from 0 to 1. STS is spared.
 *
 * @param rateLimited whether ECS's token buckets apply, on virtual time
 * @param staleness how far a stale read may trail
 * @param hangTime the virtual time that a hung call takes
 */
public record Weather(boolean rateLimited, Map<Trouble, Double> chances, Duration staleness, Duration hangTime) {
    /** What can befall a call. */
    public enum Trouble {
        THROTTLE,
        SERVER_ERROR,
        /** The connection closes before the call takes effect. */
        DROPPED_CONNECTION,
        /** A write takes effect, and then the connection closes. */
        LOST_REPLY,
        /** Virtual time passes, and then the connection closes. */
        HUNG_CALL,
        /** The socket stays open and silent, in real time, until the client gives up. */
        HELD_SOCKET,
        STALE_READ,
        /** A page has fewer items than asked for, perhaps none, and a next token. */
        SHORT_PAGE
    }

    public Weather {
        chances = Map.copyOf(chances);
        chances.forEach((trouble, chance) -> {
            if (!(chance >= 0 && chance <= 1)) {
                throw new IllegalArgumentException("The chance of " + trouble + " must be from 0 to 1, not " + chance);
            }
        });
    }

    public static Weather calm() {
        return new Weather(false, Map.of(), Duration.ofSeconds(20), Duration.ofSeconds(10));
    }

    /** Some of everything that costs no real time. */
    public static Weather badDay() {
        return calm().withRateLimits()
                .with(Trouble.THROTTLE, 0.05)
                .with(Trouble.SERVER_ERROR, 0.03)
                .with(Trouble.DROPPED_CONNECTION, 0.02)
                .with(Trouble.LOST_REPLY, 0.1)
                .with(Trouble.HUNG_CALL, 0.01)
                .with(Trouble.STALE_READ, 0.2)
                .with(Trouble.SHORT_PAGE, 0.3);
    }

    public Weather withRateLimits() {
        return new Weather(true, chances, staleness, hangTime);
    }

    public Weather with(Trouble trouble, double chance) {
        Map<Trouble, Double> changed = new HashMap<>(chances);
        changed.put(trouble, chance);
        return new Weather(rateLimited, changed, staleness, hangTime);
    }

    public Weather withStaleness(Duration bound) {
        return new Weather(rateLimited, chances, bound, hangTime);
    }

    public Weather withHangTime(Duration duration) {
        return new Weather(rateLimited, chances, staleness, duration);
    }

    public double chanceOf(Trouble trouble) {
        return chances.getOrDefault(trouble, 0.0);
    }
}
