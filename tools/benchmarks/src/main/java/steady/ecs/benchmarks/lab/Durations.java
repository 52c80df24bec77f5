package steady.ecs.benchmarks.lab;

import java.time.Duration;

/** Durations in tables. */
public final class Durations {
    private Durations() {}

    /** Such as 2:05, or 61:30 past the hour. */
    public static String minutesAndSeconds(Duration time) {
        return "%d:%02d".formatted(time.toMinutes(), time.toSecondsPart());
    }
}
