package steady.ecs.core.rollout;

import java.time.Duration;
import lombok.With;

/** All that the gate remembers from one poll to the next. */
@With
public record RolloutState(Rollout rollout, Strikes strikes, Progress progress, TaskReadLag taskReadLag) {
    public static RolloutState atStartOf(Rollout rollout) {
        return new RolloutState(rollout, Strikes.NONE, Progress.atStartOf(rollout), TaskReadLag.UNKNOWN);
    }

    /** Time added to a deadline. New tasks may need the whole health check grace period before old ones make room. */
    Duration startUpAllowance(RolloutView view) {
        boolean newTasksAreStarting = strikes.total() == 0 && view.running() > rollout.alreadyRunning();
        return newTasksAreStarting ? view.healthCheckGrace() : Duration.ZERO;
    }
}
