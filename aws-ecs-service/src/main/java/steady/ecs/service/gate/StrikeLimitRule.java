package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.NetworkConfiguration;
import software.amazon.awssdk.services.ecs.model.Task;

/**
 * When enough has gone wrong, for long enough, that nothing still in flight could put it right. A whole wave of tasks
 * launched after the grace must have failed, so a fault that heals within the grace can never meet the rule.
 */
final class StrikeLimitRule {
    private static final int SMALLEST_WAVE = 3;
    private static final int LARGEST_WAVE = 10;

    /** How many times the strikes it takes when they are all in one zone, and tasks do run in another. */
    private static final int OTHER_ZONE_WORKS = 5;

    /** Likewise when they are all failures to start in one zone, and there is another that has not been tried. */
    private static final int OTHER_ZONE_UNTRIED = 2;

    private StrikeLimitRule() {}

    static boolean isMet(RolloutView evidence, Strikes tally, ConvergenceSettings tuning) {
        StrikesSinceProof streak = tally.streak();
        boolean liveTasksKnown = evidence.snapshot().live().isPresent() || evidence.running() + evidence.pending() == 0;
        if (streak.late() == 0 || !liveTasksKnown) {
            return false;
        }
        List<Task> live = evidence.live();
        List<Task> unprovenLive = live.stream()
                .filter(task -> !evidence.hasRun(task, tally.proofAge()))
                .toList();
        int unproven = evidence.needed() - proven(evidence, live.size(), live.size() - unprovenLive.size());
        int wave = wave(unproven, evidence.needed());
        int threshold = Math.max(
                tuning.strikes() * wave * zoneAllowance(evidence, tally), tuning.breakerThreshold(evidence.desired()));
        return unproven > 0
                && streak.count() >= threshold
                && streak.late() >= wave
                && streak.lastLaunchAt().isAfter(streak.firstStopAt())
                && unprovenLive.stream().noneMatch(task -> mayYetProveItself(task, evidence, tally));
    }

    /** The tasks that are missing, but never so few that chance could explain their failing together. */
    static int wave(int unproven, int needed) {
        return Math.min(Math.max(unproven, SMALLEST_WAVE), Math.min(LARGEST_WAVE, needed));
    }

    /** Past the size of a sample, the share that is proven stands for the whole. */
    private static int proven(RolloutView evidence, int sampled, int provenInSample) {
        boolean complete =
                evidence.snapshot().live().map(Snapshot.Sample::complete).orElse(true);
        if (complete) {
            return provenInSample;
        }
        double share = sampled == 0 ? 1 : (double) provenInSample / sampled;
        return (int) Math.min(evidence.running(), Math.ceil(share * (evidence.running() + evidence.pending())));
    }

    private static int zoneAllowance(RolloutView evidence, Strikes tally) {
        String zone = tally.streak().zone();
        if (zone == null) {
            return 1;
        }
        if (evidence.live().stream()
                .anyMatch(task -> evidence.soundRun(task).isPresent()
                        && task.availabilityZone() != null
                        && !task.availabilityZone().equals(zone))) {
            return OTHER_ZONE_WORKS;
        }
        NetworkConfiguration network = evidence.service().networkConfiguration();
        boolean severalSubnets = network != null
                && network.awsvpcConfiguration() != null
                && network.awsvpcConfiguration().subnets().size() > 1;
        return severalSubnets && tally.longestRunSeconds() == 0 ? OTHER_ZONE_UNTRIED : 1;
    }

    private static boolean mayYetProveItself(Task task, RolloutView evidence, Strikes tally) {
        if (task.healthStatus() == HealthStatus.UNHEALTHY) {
            return false;
        }
        Duration longest = Duration.ofSeconds(tally.longestRunSeconds());
        Instant waveEnd = tally.streak().waveEndAt();
        return task.createdAt() == null
                || (evidence.isOurs(task) && !task.createdAt().isAfter(waveEnd))
                || evidence.soundRun(task)
                        .filter(run -> run.compareTo(longest) > 0)
                        .isPresent();
    }
}
