package steady.ecs.simulator.scenario;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import lombok.With;

/**
 * Seeded faults of an account's API. Each chance is per call, from 0 to 1. STS is never affected.
 *
 * @param rateLimited whether ECS's token buckets apply, on virtual time
 * @param staleness how far a stale read may trail
 * @param hangTime the virtual time that a hung call takes
 */
public record ApiFaults(
        boolean rateLimited,
        Map<Kind, Double> chances,
        @With Duration staleness,
        @With Duration hangTime) {
    /** What can go wrong with a call. */
    public enum Kind {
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

    public ApiFaults {
        chances = Map.copyOf(chances);
        chances.forEach((fault, chance) -> {
            if (!(chance >= 0 && chance <= 1)) {
                throw new IllegalArgumentException("The chance of " + fault + " must be from 0 to 1, not " + chance);
            }
        });
    }

    public static ApiFaults none() {
        return new ApiFaults(false, Map.of(), Duration.ofSeconds(20), Duration.ofSeconds(10));
    }

    /** Rate limits and every kind of fault but HELD_SOCKET, which takes real time. */
    public static ApiFaults mixed() {
        return none().withRateLimits()
                .with(Kind.THROTTLE, 0.05)
                .with(Kind.SERVER_ERROR, 0.03)
                .with(Kind.DROPPED_CONNECTION, 0.02)
                .with(Kind.LOST_REPLY, 0.1)
                .with(Kind.HUNG_CALL, 0.01)
                .with(Kind.STALE_READ, 0.2)
                .with(Kind.SHORT_PAGE, 0.3);
    }

    public ApiFaults withRateLimits() {
        return new ApiFaults(true, chances, staleness, hangTime);
    }

    public ApiFaults with(Kind fault, double chance) {
        Map<Kind, Double> changed = new HashMap<>(chances);
        changed.put(fault, chance);
        return new ApiFaults(rateLimited, changed, staleness, hangTime);
    }

    public double chanceOf(Kind fault) {
        return chances.getOrDefault(fault, 0.0);
    }
}
