package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;

/**
 * How a launch ended.
 *
 * @param run how long the task ran, or null if it never did
 * @param zone its Availability Zone, or null
 */
public record StoppedTask(Finding finding, Instant launchedAt, Duration run, String zone) {
    /** A launch that ECS refused, which leaves an event and no task. */
    static StoppedTask refused(Finding event, Instant launchedAt) {
        return new StoppedTask(event, launchedAt, null, null);
    }

    public Cause cause() {
        return finding.cause();
    }

    Instant at() {
        return finding.at();
    }

    boolean endedInAnExit() {
        return cause() == Cause.EXITED || cause() == Cause.OUT_OF_MEMORY || cause() == Cause.COMPLETED;
    }
}
