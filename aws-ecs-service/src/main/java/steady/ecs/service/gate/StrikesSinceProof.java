package steady.ecs.service.gate;

import java.time.Instant;
import java.util.Objects;

/**
 * The strikes since a task last proved itself.
 *
 * @param zone the Availability Zone of every one, or null if they are in several or it is unknown
 * @param late those whose task was launched after the grace
 * @param waveEndAt the last launch among the first wave of late ones
 */
public record StrikesSinceProof(
        int count, Instant firstStopAt, Instant lastLaunchAt, String zone, int late, Instant waveEndAt) {
    static final StrikesSinceProof NONE = new StrikesSinceProof(0, null, null, null, 0, null);

    /** @param wave how many late strikes make up the first wave */
    StrikesSinceProof plus(Iterable<StoppedTask> stops, Instant graceEnd, int wave) {
        StrikesSinceProof sum = this;
        for (StoppedTask stop : stops) {
            sum = sum.plus(stop, stop.launchedAt().isAfter(graceEnd), wave);
        }
        return sum;
    }

    private StrikesSinceProof plus(StoppedTask stop, boolean isLate, int wave) {
        return new StrikesSinceProof(
                count + 1,
                Times.earliest(firstStopAt, stop.at()),
                Times.latest(lastLaunchAt, stop.launchedAt()),
                count == 0 || Objects.equals(zone, stop.zone()) ? stop.zone() : null,
                isLate ? late + 1 : late,
                isLate && late < wave ? Times.latest(waveEndAt, stop.launchedAt()) : waveEndAt);
    }
}
