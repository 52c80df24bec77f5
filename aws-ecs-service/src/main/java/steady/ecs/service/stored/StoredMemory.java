package steady.ecs.service.stored;

import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.rollout.Progress;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.RolloutState;
import steady.ecs.core.rollout.Strikes;
import steady.ecs.core.rollout.StrikesSinceProof;

/**
 * The gate's state in format 1 of the callback context. The names here are that format, and cannot change. The gate's own
 * types are never stored, so they can.
 */
public record StoredMemory(StoredRollout rollout, StoredTally tally, StoredProgress progress) {
    static StoredMemory of(RolloutState state) {
        return new StoredMemory(
                StoredRollout.of(state.rollout()),
                StoredTally.of(state.strikes()),
                StoredProgress.of(state.progress()));
    }

    /** Empty if the context lacks a part that the gate cannot do without. */
    Optional<RolloutState> toState() {
        boolean isWhole = rollout != null
                && rollout.beganAt() != null
                && tally != null
                && tally.streak() != null
                && progress != null
                && progress.at() != null;
        return isWhole
                ? Optional.of(new RolloutState(rollout.toRollout(), tally.toStrikes(), progress.toProgress()))
                : Optional.empty();
    }

    // spotless:off
    record StoredRollout(
            String deploymentId, String taskDefinition, Instant beganAt, Instant serviceCreatedAt, int desired,
            Integer desiredBefore, int running, boolean settled) {
        static StoredRollout of(Rollout from) {
            return new StoredRollout(
                    from.deploymentId(), from.taskDefinition(), from.beganAt(), from.serviceCreatedAt(), from.desired(),
                    from.desiredBefore(), from.alreadyRunning(), from.deploymentWasComplete());
        }

        Rollout toRollout() {
            return new Rollout(
                    deploymentId, taskDefinition, beganAt, serviceCreatedAt, desired, desiredBefore, running, settled);
        }
    }

    record StoredTally(
            int total, StoredFinding last, Instant firstLaunchAt, boolean fromTasks, int failedTasks, boolean anyRan,
            long longestRunSeconds, long longestExitSeconds, Instant lastProofAt, StoredStreak streak, int completed) {
        static StoredTally of(Strikes from) {
            return new StoredTally(
                    from.total(), from.latest() == null ? null : StoredFinding.of(from.latest()), from.firstLaunchAt(),
                    from.fromTasks(), from.ecsFailedTasks(), from.anyTaskRan(), from.longestRunSeconds(),
                    from.longestExitSeconds(), from.lastProofAt(), StoredStreak.of(from.sinceProof()),
                    from.completedTasks());
        }

        Strikes toStrikes() {
            return new Strikes(
                    total, last == null ? null : last.toFinding(), firstLaunchAt, fromTasks, failedTasks, anyRan,
                    longestRunSeconds, longestExitSeconds, lastProofAt, streak.toStrikes(), completed);
        }
    }

    record StoredStreak(
            int count, Instant firstStopAt, Instant lastLaunchAt, String zone, int late, Instant waveEndAt) {
        static StoredStreak of(StrikesSinceProof from) {
            return new StoredStreak(
                    from.count(), from.firstStopAt(), from.lastLaunchAt(), from.zone(), from.afterGrace(),
                    from.waveEndAt());
        }

        StrikesSinceProof toStrikes() {
            return new StrikesSinceProof(count, firstStopAt, lastLaunchAt, zone, late, waveEndAt);
        }
    }

    record StoredFinding(String causeName, String quote, Instant at, String taskId, String container, String image) {
        static StoredFinding of(Finding from) {
            Finding.TaskRef task = from.task().orElse(new Finding.TaskRef(null, null, null));
            return new StoredFinding(
                    from.cause().name(), from.quote(), from.at(), task.id(), task.container(), task.image());
        }

        /** Another release may have written a cause that this one lacks. */
        Finding toFinding() {
            Cause cause = Arrays.stream(Cause.values())
                    .filter(known -> known.name().equals(causeName))
                    .findFirst()
                    .orElse(Cause.UNKNOWN);
            return new Finding(
                    cause, quote, at, Optional.ofNullable(taskId).map(id -> new Finding.TaskRef(id, container, image)));
        }
    }

    record StoredProgress(
            Instant at, int mostLaunched, int mostRunning, Integer fewestOld, Integer mostInstances, boolean held,
            boolean draining, Instant fullSince, Instant blockedSince, Instant unblockedAt, Instant convergedAt) {
        static StoredProgress of(Progress from) {
            return new StoredProgress(
                    from.lastProgressAt(), from.mostLaunched(), from.mostRunning(), from.fewestOld(),
                    from.mostInstances(), from.paused(), from.draining(), from.enoughRunningSince(),
                    from.blockedSince(), from.allLaunchedAt(), from.convergedAt());
        }

        Progress toProgress() {
            return new Progress(
                    at, mostLaunched, mostRunning, fewestOld, mostInstances, held, draining, fullSince, blockedSince,
                    unblockedAt, convergedAt);
        }
    }
    // spotless:on
}
