package steady.ecs.core.rollout;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Times;

/**
 * Enough tasks have failed, and no live task could still show that the fault has gone. A whole wave of tasks launched
 * after the grace must be among the failed ones, so a fault that heals within the grace never meets this rule.
 */
final class StrikeLimitRule implements Rule {
    private static final int SMALLEST_WAVE = 3;
    private static final int LARGEST_WAVE = 10;

    /** Multiplies the limit when all strikes are in one zone and a task runs in another. */
    private static final int OTHER_ZONE_WORKS = 5;

    /** Multiplies the limit when all strikes are failures to start in one zone, and the service has other subnets. */
    private static final int OTHER_ZONE_UNTRIED = 2;

    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        Strikes strikes = state.strikes();
        return isMet(view, strikes)
                ? Optional.of(Verdict.Failed.of(
                        new Reason.StrikeLimit(), strikes.mainCause().orElseThrow(), view, state))
                : Optional.empty();
    }

    /** A wave is the unproven tasks. It has a lower bound, because one or two tasks can fail together by chance. */
    static int wave(int unproven, int wanted) {
        return Math.min(Math.max(unproven, SMALLEST_WAVE), Math.min(LARGEST_WAVE, wanted));
    }

    private static boolean isMet(RolloutView view, Strikes strikes) {
        StrikesSinceProof recent = strikes.sinceProof();
        boolean liveTasksAreKnown = view.liveSample().isPresent() || view.launched() == 0;
        if (recent.afterGrace() == 0 || !liveTasksAreKnown) {
            return false;
        }
        Duration proofAge = Strikes.proofAge(strikes.longestRunSeconds());
        List<Task> unprovenLive = view.liveTasks().stream()
                .filter(task -> !view.isProven(task, proofAge))
                .toList();
        int proven = estimateProven(view, view.liveTasks().size() - unprovenLive.size());
        int wave = wave(view.wanted() - proven, view.wanted());
        return proven < view.needed()
                && recent.count() >= limit(view, strikes, wave)
                && recent.afterGrace() >= wave
                && recent.includeAReplacement()
                && unprovenLive.stream().noneMatch(task -> mayStillBecomeProven(task, view, strikes));
    }

    /** A deployer who allows the circuit breaker more failures than Strikes would is allowed as many here. */
    private static int limit(RolloutView view, Strikes strikes, int wave) {
        int ofBreaker = view.settings().failuresAllowedByBreaker(view.desired());
        return Math.max(view.settings().strikes() * wave * zoneFactor(view, strikes), ofBreaker);
    }

    /** If only a sample of the live tasks was read, the same share of all tasks is taken to be proven. */
    private static int estimateProven(RolloutView view, int provenInSample) {
        if (view.liveSample().map(Snapshot.Sample::complete).orElse(true)) {
            return provenInSample;
        }
        double share = view.liveTasks().isEmpty()
                ? 1
                : (double) provenInSample / view.liveTasks().size();
        return (int) Math.min(view.running(), Math.ceil(share * view.launched()));
    }

    private static int zoneFactor(RolloutView view, Strikes strikes) {
        // Until a task has run, this goes by the latest cause alone, since an earlier one that met every zone may
        // have healed.
        String zone = strikes.causes()
                .like(strikes.latest())
                .filter(count -> !strikes.anyTaskRan())
                .map(CauseCounts.Count::zone)
                .orElse(strikes.sinceProof().zone());
        if (zone == null) {
            return 1;
        }
        boolean runsInAnotherZone = view.liveTasks().stream()
                .filter(task -> view.healthyRun(task).isPresent())
                .anyMatch(task -> task.availabilityZone() != null
                        && !task.availabilityZone().equals(zone));
        if (runsInAnotherZone) {
            return OTHER_ZONE_WORKS;
        }
        boolean hasSeveralSubnets = Services.subnetsOf(view.service()).size() > 1;
        return hasSeveralSubnets && strikes.longestRunSeconds() == 0 ? OTHER_ZONE_UNTRIED : 1;
    }

    /** A task may be sound if it is as old as the failed wave, or has run for longer than every failed task. */
    private static boolean mayStillBecomeProven(Task task, RolloutView view, Strikes strikes) {
        Duration longestFailedRun = Duration.ofSeconds(strikes.longestRunSeconds());
        boolean isAsOldAsTheWave = task.createdAt() == null
                || (view.isOurs(task)
                        && !Times.isAfter(task.createdAt(), strikes.sinceProof().waveEndAt()));
        return !Tasks.isUnhealthy(task)
                && (isAsOldAsTheWave
                        || view.healthyRun(task)
                                .filter(run -> run.compareTo(longestFailedRun) > 0)
                                .isPresent());
    }
}
