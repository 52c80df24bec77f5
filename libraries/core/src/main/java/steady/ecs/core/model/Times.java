package steady.ecs.core.model;

import java.time.Instant;

/** Comparisons of times, where null means that a time is unknown. */
public final class Times {
    public static Instant earliest(Instant one, Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }

    public static Instant latest(Instant one, Instant other) {
        return one == null || (other != null && other.isAfter(one)) ? other : one;
    }

    /** Whether the time is known and after the other, or the other is unknown. */
    public static boolean isAfter(Instant time, Instant other) {
        return time != null && (other == null || time.isAfter(other));
    }

    /** Whether the time is known and not before the start. */
    public static boolean isAtOrAfter(Instant time, Instant start) {
        return time != null && !time.isBefore(start);
    }
}
