package steady.ecs.simulator.scenario;

import java.time.Duration;
import java.util.Random;

/**
 * An attempt to launch a task, as a {@link Behaviour} sees it. Counts and times start when the behaviour is set.
 *
 * @param ordinal how many tasks of this revision were created before this one
 * @param sinceFirstLaunch the time since the first attempt, whether or not that made a task
 * @param image the image of the first essential container
 * @param random seeded from the account
 */
public record Launch(int ordinal, String zone, Duration sinceFirstLaunch, String image, Random random) {
    /** Whether less than this much time has passed since the first attempt. */
    public boolean within(Duration duration) {
        return sinceFirstLaunch.compareTo(duration) < 0;
    }

    /** A seeded duration in this range. */
    public Duration secondsBetween(int low, int high) {
        return Duration.ofMillis(random.nextLong(low * 1000L, high * 1000L + 1));
    }
}
