package steady.ecs.service.gate;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * How far a rollout has got, as high and low marks, so that tasks that come and go are not taken for progress.
 *
 * @param at when a mark last moved, or ECS was last waiting on purpose
 * @param mostLaunched the high in our running and pending tasks
 * @param fewestOld the low in the tasks that other deployments have and want
 * @param held whether ECS was waiting on purpose at the last poll
 * @param draining whether old tasks were draining when that could last be seen
 * @param fullSince since when enough tasks have been running, with no strike
 * @param blockedSince since when launches have been failing with no task to show for it, and no progress
 * @param unblockedAt when every wanted task was last seen to have been launched
 * @param convergedAt when the rollout first converged, which starts the soak
 */
public record Progress(
        Instant at,
        int mostLaunched,
        int mostRunning,
        Integer fewestOld,
        Integer mostInstances,
        boolean held,
        boolean draining,
        Instant fullSince,
        Instant blockedSince,
        Instant unblockedAt,
        Instant convergedAt) {

    static Progress atStartOf(Rollout rollout) {
        // Tasks from before the rollout are proven, so if there are enough of them there is nothing to wait out.
        Instant fullSince = rollout.running() > 0 && rollout.running() >= rollout.desired() ? Instant.EPOCH : null;
        return new Progress(
                rollout.beganAt(),
                rollout.running(),
                rollout.running(),
                null,
                null,
                false,
                false,
                fullSince,
                null,
                null,
                null);
    }

    Progress after(RolloutView evidence, Strikes before, Strikes tally) {
        int launched = evidence.running() + evidence.pending();
        int old = evidence.others().stream()
                .mapToInt(other -> other.running() + other.desired())
                .sum();
        Integer instances =
                evidence.snapshot().capacity().map(Snapshot.Capacity::instances).orElse(null);
        boolean holding = DeploymentStages.hold(evidence).isPresent();
        boolean drains = evidence.isDraining()
                || (draining && evidence.snapshot().stopped().isEmpty());
        boolean moved = holding
                || held
                || (draining && !drains)
                || launched > mostLaunched
                || evidence.running() > mostRunning
                || (fewestOld != null && old < fewestOld)
                || (mostInstances != null && instances != null && instances > mostInstances);
        Instant progressAt = Times.latest(
                moved ? evidence.now() : at,
                Times.latest(tally.lastProofAt(), evidence.lastOldStop().orElse(null)));
        Instant unblocked = launched >= evidence.needed() ? evidence.now() : unblockedAt;
        Instant blocked = blocker(evidence, tally, unblocked)
                .map(finding -> Times.latest(finding.at(), progressAt))
                .orElse(null);
        return new Progress(
                progressAt,
                Math.max(mostLaunched, launched),
                Math.max(mostRunning, evidence.running()),
                fewestOld == null ? old : Math.min(fewestOld, old),
                instances == null
                        ? mostInstances
                        : Integer.valueOf(Math.max(instances, TaskGroup.count(mostInstances))),
                holding,
                drains,
                fullSince(evidence, tally.total() > before.total()),
                progressAt.equals(at) ? Times.earliest(blockedSince, blocked) : blocked,
                unblocked,
                convergedAt);
    }

    /** A rollout that is sitting out its soak is not stalled. */
    Progress convergedAt(Instant time) {
        return new Progress(
                time,
                mostLaunched,
                mostRunning,
                fewestOld,
                mostInstances,
                held,
                draining,
                fullSince,
                blockedSince,
                unblockedAt,
                Objects.requireNonNullElse(convergedAt, time));
    }

    /** What keeps tasks from being launched at all, unless something since shows that they can be. */
    Optional<Finding> blocker(RolloutView evidence, Strikes tally) {
        return blocker(evidence, tally, unblockedAt);
    }

    private static Optional<Finding> blocker(RolloutView evidence, Strikes tally, Instant unblocked) {
        Instant lastStruckTask =
                tally.fromTasks() && tally.last() != null ? tally.last().at() : null;
        return evidence.placementTrouble()
                .or(() -> evidence.events().failedLaunches().findFirst().filter(event -> !tally.fromTasks()))
                .filter(finding -> Times.isAfter(finding.at(), Times.latest(unblocked, lastStruckTask)));
    }

    private Instant fullSince(RolloutView evidence, boolean struck) {
        boolean blind = evidence.snapshot().stopped().isEmpty();
        // Without the stopped tasks, a new start is the only sign of a task that died between two polls.
        boolean replaced = blind && Times.isAfter(evidence.events().lastStart().orElse(null), fullSince);
        Instant since = struck || replaced ? null : fullSince;
        if (evidence.isFull()) {
            return Objects.requireNonNullElse(since, evidence.now());
        }
        boolean excused = evidence.stops().stream()
                .anyMatch(stop -> stop.cause().kind() == Cause.Kind.BENIGN && Times.isAfter(stop.at(), since));
        return excused ? since : null;
    }
}
