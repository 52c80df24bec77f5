package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;

/** All that the gate remembers between polls. It is kept in the callback context. */
public record RolloutState(Rollout rollout, Strikes tally, Progress progress) {
    public static RolloutState of(Rollout rollout) {
        return new RolloutState(rollout, Strikes.NONE, Progress.atStartOf(rollout));
    }

    /** Whether a callback context held every part that the gate cannot do without. */
    public boolean isWhole() {
        return rollout != null
                && rollout.beganAt() != null
                && tally != null
                && tally.streak() != null
                && progress != null
                && progress.at() != null;
    }

    public boolean hasStrikes() {
        return tally.total() > 0;
    }

    /** Whether the rollout is standing still, which ECS may be doing on purpose. */
    public boolean isStill(Instant now, Duration duration) {
        return progress.held() || progress.at().plus(duration).isBefore(now);
    }
}
