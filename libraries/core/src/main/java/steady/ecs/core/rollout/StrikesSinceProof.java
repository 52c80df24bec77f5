package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import steady.ecs.core.diagnosis.StoppedTask;
import steady.ecs.core.model.Times;

/**
 * The strikes since a task of the rollout last became proven.
 *
 * @param zone the Availability Zone of all of them, or null if they are in several or it is unknown
 * @param afterGrace how many of their tasks were launched after the grace
 * @param waveEndAt the last launch in the first wave of those tasks
 * @param firstLateStopAt the first stop of one of those tasks
 */
public record StrikesSinceProof(
        int count,
        Instant firstStopAt,
        Instant lastLaunchAt,
        String zone,
        int afterGrace,
        Instant waveEndAt,
        Instant firstLateStopAt) {
    static final StrikesSinceProof NONE = new StrikesSinceProof(0, null, null, null, 0, null, null);

    /** Whether one of the tasks was launched after another had stopped. */
    boolean includeAReplacement() {
        return count > 0 && lastLaunchAt.isAfter(firstStopAt);
    }

    /** The same strikes, for a grace that now ends later than was thought. */
    StrikesSinceProof allWithinGrace() {
        return new StrikesSinceProof(count, firstStopAt, lastLaunchAt, zone, 0, null, null);
    }

    /** @param wave how many tasks make up the first wave after the grace */
    StrikesSinceProof plus(List<StoppedTask> strikes, Instant graceEnd, int wave) {
        StrikesSinceProof sum = this;
        for (StoppedTask strike : strikes) {
            sum = sum.plus(strike, strike.launchedAt().isAfter(graceEnd), wave);
        }
        return sum;
    }

    private StrikesSinceProof plus(StoppedTask strike, boolean isAfterGrace, int wave) {
        return new StrikesSinceProof(
                count + 1,
                Times.earliest(firstStopAt, strike.stoppedAt()),
                Times.latest(lastLaunchAt, strike.launchedAt()),
                count == 0 || Objects.equals(zone, strike.zone()) ? strike.zone() : null,
                isAfterGrace ? afterGrace + 1 : afterGrace,
                isAfterGrace && afterGrace < wave ? Times.latest(waveEndAt, strike.launchedAt()) : waveEndAt,
                isAfterGrace ? Times.earliest(firstLateStopAt, strike.stoppedAt()) : firstLateStopAt);
    }
}
