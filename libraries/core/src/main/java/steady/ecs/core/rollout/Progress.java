package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import lombok.With;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Times;

/**
 * How far a rollout has got. Only a new high or low is progress, so tasks that start and fail over and over make none.
 *
 * @param lastProgressAt when there was last progress, or when ECS was last seen to pause on purpose
 * @param mostLaunched the highest count of our running and pending tasks, up to the desired count
 * @param fewestOld the lowest sum of the running and desired counts of the other deployments
 * @param paused whether ECS was pausing on purpose at the last poll
 * @param draining whether old tasks were draining when that could last be seen
 * @param enoughRunningSince since when enough tasks have been running, with no strike
 * @param blockedSince since when launches have been failing without leaving a task, with no progress
 * @param allLaunchedAt when every needed task was last seen to have been launched
 * @param convergedAt when the rollout first converged, which starts the soak
 * @param protectedAt when ECS first said that old tasks are protected from scale-in. It need not say so again
 */
@With
public record Progress(
        Instant lastProgressAt,
        int mostLaunched,
        int mostRunning,
        Integer fewestOld,
        Integer mostInstances,
        boolean paused,
        boolean draining,
        Instant enoughRunningSince,
        Instant blockedSince,
        Instant allLaunchedAt,
        Instant convergedAt,
        Instant protectedAt) {

    static Progress atStartOf(Rollout rollout) {
        int running = rollout.alreadyRunning();
        Instant enoughSince = running > 0 && running >= rollout.desired() ? rollout.beganAt() : null;
        return new Progress(
                rollout.beganAt(), running, running, null, null, false, false, enoughSince, null, null, null, null);
    }

    /** Adds what a poll shows, given the strikes before and after that poll. */
    Progress after(RolloutView view, Strikes before, Strikes strikes) {
        Progress read = withReadings(view, strikes.total() > before.total());
        Progress next = read.withPaused(read.paused || read.isHeldByProtection(view, strikes));
        Instant lastTaskProgress = Times.latest(
                strikes.lastProofAt(),
                view.oldTasks().lastStopIn(view.rollout()).orElse(null));
        Instant progressAt = Times.latest(next.isAheadOf(this) ? view.now() : lastProgressAt, lastTaskProgress);
        Instant blockedAt = next.blocker(view, strikes)
                .map(finding -> Times.latest(finding.at(), progressAt))
                .orElse(null);
        return next.withLastProgressAt(progressAt)
                .withBlockedSince(
                        progressAt.equals(lastProgressAt) ? Times.earliest(blockedSince, blockedAt) : blockedAt);
    }

    /** Whether any poll has shown the rollout. */
    public boolean wasShown() {
        return fewestOld != null;
    }

    /** How many old tasks protection keeps. ECS does not say when it ends, so it lasts until they are told to stop. */
    int protectedTasks(RolloutView view) {
        return protectedAt == null ? 0 : view.oldTasks().notToldToStop();
    }

    /** Records a poll at which the rollout had converged. That counts as progress, so that a soak is no stall. */
    Progress afterConverging(Instant now) {
        return withLastProgressAt(now).withConvergedAt(Objects.requireNonNullElse(convergedAt, now));
    }

    /** What keeps tasks from being launched at all, unless a later launch shows that they can be. */
    Optional<Finding> blocker(RolloutView view, Strikes strikes) {
        Instant lastFailedTaskAt = strikes.fromTasks() ? strikes.latestAt() : null;
        return view.placementFailure()
                .or(() -> view.events().failedLaunches().findFirst().filter(event -> !strikes.fromTasks()))
                .filter(finding -> Times.isAfter(finding.at(), Times.latest(allLaunchedAt, lastFailedTaskAt)));
    }

    /**
     * Protected tasks can take up the room that new ones need, but do not make them fail. If ECS reported them only before
     * the rollout, they explain a wait only while nothing else does.
     */
    private boolean isHeldByProtection(RolloutView view, Strikes strikes) {
        boolean newTasksAreInTrouble = !view.hasEnoughRunning()
                && (view.pending() > 0
                        || strikes.areUnanswered()
                        || view.placementFailure().isPresent());
        return protectedTasks(view) > 0
                && !strikes.sinceProof().includeAReplacement()
                && (view.rollout().covers(protectedAt) || !newTasksAreInTrouble);
    }

    private Progress withReadings(RolloutView view, boolean hasNewStrike) {
        int old = view.others().stream()
                .mapToInt(other -> other.running() + other.desired())
                .sum();
        Optional<Integer> instances = view.snapshot().capacity().map(Snapshot.Capacity::instances);
        return new Progress(
                lastProgressAt,
                Math.max(mostLaunched, Math.min(view.launched(), view.desired())),
                Math.max(mostRunning, Math.min(view.running(), view.desired())),
                fewestOld == null ? old : Math.min(fewestOld, old),
                instances
                        .map(count -> Math.max(count, Services.orZero(mostInstances)))
                        .orElse(mostInstances),
                DeploymentStages.pause(view).isPresent(),
                view.isDraining() || (draining && view.snapshot().stopped().isEmpty()),
                enoughRunningSince(view, hasNewStrike),
                blockedSince,
                view.launched() >= view.needed() ? view.now() : allLaunchedAt,
                convergedAt,
                protectedAt == null
                        ? view.events().taskProtection().map(Finding::at).orElse(null)
                        : protectedAt);
    }

    /** The first reading of the old tasks or of the instances has nothing to be compared with, so it is no progress. */
    private boolean isAheadOf(Progress before) {
        return paused
                || before.paused
                || (before.draining && !draining)
                || mostLaunched > before.mostLaunched
                || mostRunning > before.mostRunning
                || (before.fewestOld != null && fewestOld < before.fewestOld)
                || (before.mostInstances != null && mostInstances > before.mostInstances);
    }

    private Instant enoughRunningSince(RolloutView view, boolean hasNewStrike) {
        // If the stopped tasks cannot be read, a new start is the only sign that a task failed between two polls.
        boolean taskWasReplaced = view.snapshot().stopped().isEmpty()
                && Times.isAfter(view.events().lastTaskStartAt().orElse(null), enoughRunningSince);
        Instant since = hasNewStrike || taskWasReplaced ? null : enoughRunningSince;
        if (view.hasEnoughRunning()) {
            return Objects.requireNonNullElse(since, view.now());
        }
        // A task that was lost to Spot or to scale-in does not restart the time.
        boolean lostHarmlessly = view.stoppedTasks().stream()
                .anyMatch(task -> task.finding().is(Cause.Kind.BENIGN) && Times.isAfter(task.stoppedAt(), since));
        return lostHarmlessly ? since : null;
    }
}
