package steady.ecs.core.diagnosis;

import java.time.Duration;
import java.time.Instant;

/**
 * How a launch ended. A launch that ECS refused counts as one too, although it leaves only a service event.
 *
 * @param run how long the task ran, or null if it never did
 * @param zone its Availability Zone, or null if that is unknown
 */
public record StoppedTask(Finding finding, Instant launchedAt, Duration run, String zone) {
    public static StoppedTask refusedLaunch(Finding event, Instant launchedAt) {
        return new StoppedTask(event, launchedAt, null, null);
    }

    public Cause cause() {
        return finding.cause();
    }

    public Instant stoppedAt() {
        return finding.at();
    }

    public boolean endedInAnExit() {
        return cause() == Cause.EXITED || cause() == Cause.OUT_OF_MEMORY || cause() == Cause.COMPLETED;
    }
}
