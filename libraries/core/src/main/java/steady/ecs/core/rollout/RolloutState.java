package steady.ecs.core.rollout;

import java.time.Duration;
import java.util.Optional;
import lombok.With;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Times;

/** All that the gate remembers from one poll to the next. */
@With
public record RolloutState(Rollout rollout, Strikes strikes, Progress progress) {
    public static RolloutState atStartOf(Rollout rollout) {
        return new RolloutState(rollout, Strikes.NONE, Progress.atStartOf(rollout));
    }

    /** The later of the last strike and a placement failure that still matters. Without either, the latest failure event. */
    Optional<Finding> likeliestCause(RolloutView view) {
        return view.placementFailure()
                .filter(placement -> !view.hasEnoughRunning() && Times.isAfter(placement.at(), strikes.latestAt()))
                .or(() -> Optional.ofNullable(strikes.latest()))
                .or(() -> view.events().latest(event -> event.cause().isStrike()));
    }

    /** Time added to a deadline. New tasks may need the whole health check grace period before old ones make room. */
    Duration startUpAllowance(RolloutView view) {
        boolean newTasksAreStarting = strikes.total() == 0 && view.running() > rollout.alreadyRunning();
        return newTasksAreStarting ? view.healthCheckGrace() : Duration.ZERO;
    }
}
