package steady.ecs.service.stored;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.rollout.CauseCounts;
import steady.ecs.core.rollout.GraceExtension;
import steady.ecs.core.rollout.Progress;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.RolloutState;
import steady.ecs.core.rollout.Strikes;
import steady.ecs.core.rollout.StrikesSinceProof;
import steady.ecs.core.rollout.TaskReadLag;

/**
 * The gate's state in format 1 of the callback context. The names here are that format, and cannot change. A field
 * that has been added since may be absent. The gate's own types are never stored, so they can.
 */
public record StoredMemory(
        StoredRollout rollout,
        StoredTally tally,
        StoredProgress progress,
        StoredLag lag,
        Instant graceExtendedTo,
        String stackIsMaking) {
    static StoredMemory of(RolloutState state) {
        return new StoredMemory(
                StoredRollout.of(state.rollout()),
                StoredTally.of(state.strikes()),
                StoredProgress.of(state.progress()),
                state.taskReadLag().equals(TaskReadLag.UNKNOWN) ? null : StoredLag.of(state.taskReadLag()),
                state.extension().end(),
                state.extension().beingMade());
    }

    /** Empty if the context lacks a part that the gate cannot do without. */
    Optional<RolloutState> toState() {
        boolean isWhole = rollout != null
                && rollout.beganAt() != null
                && tally != null
                && tally.streak() != null
                && progress != null
                && progress.at() != null;
        TaskReadLag taskReadLag = lag == null ? TaskReadLag.UNKNOWN : lag.toLag();
        return isWhole
                ? Optional.of(new RolloutState(
                        rollout.toRollout(),
                        tally.toStrikes(),
                        progress.toProgress(),
                        taskReadLag,
                        new GraceExtension(graceExtendedTo, stackIsMaking)))
                : Optional.empty();
    }

    /** Another release may have written a cause that this one lacks. */
    private static Cause causeNamed(String name) {
        return Arrays.stream(Cause.values())
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElse(Cause.UNKNOWN);
    }

    // spotless:off
    record StoredRollout(
            String deploymentId, String taskDefinition, Instant beganAt, Instant serviceCreatedAt, int desired,
            Integer desiredBefore, int running, boolean settled, Instant resumedAt) {
        static StoredRollout of(Rollout from) {
            return new StoredRollout(
                    from.deploymentId(), from.taskDefinition(), from.beganAt(), from.serviceCreatedAt(), from.desired(),
                    from.desiredBefore(), from.alreadyRunning(), from.deploymentWasComplete(), from.resumedAt());
        }

        Rollout toRollout() {
            return new Rollout(
                    deploymentId, taskDefinition, beganAt, serviceCreatedAt, desired, desiredBefore, running, settled,
                    resumedAt);
        }
    }

    record StoredTally(
            int total, StoredFinding last, Instant firstLaunchAt, boolean fromTasks, int failedTasks, boolean anyRan,
            long longestRunSeconds, long longestExitSeconds, Instant lastProofAt, StoredStreak streak, int completed,
            List<StoredCount> causes, StoredFinding main) {
        /** The main cause's strike is usually the last one too, and is then left out. */
        static StoredTally of(Strikes from) {
            List<StoredCount> causes = from.causes().counts().stream().map(StoredCount::of).toList();
            Finding main = from.causes().main();
            return new StoredTally(
                    from.total(), from.latest() == null ? null : StoredFinding.of(from.latest()), from.firstLaunchAt(),
                    from.fromTasks(), from.ecsFailedTasks(), from.anyTaskRan(), from.longestRunSeconds(),
                    from.longestExitSeconds(), from.lastProofAt(), StoredStreak.of(from.sinceProof()),
                    from.completedTasks(), causes.isEmpty() ? null : causes,
                    main == null || main.equals(from.latest()) ? null : StoredFinding.of(main));
        }

        Strikes toStrikes() {
            Finding latest = last == null ? null : last.toFinding();
            CauseCounts counts = new CauseCounts(
                    causes == null ? List.of() : causes.stream().map(StoredCount::toCount).toList(),
                    main == null ? latest : main.toFinding());
            return new Strikes(
                    total, latest, firstLaunchAt, fromTasks, failedTasks, anyRan,
                    longestRunSeconds, longestExitSeconds, lastProofAt, streak.toStrikes(), completed, counts);
        }
    }

    record StoredStreak(
            int count, Instant firstStopAt, Instant lastLaunchAt, String zone, int late, Instant waveEndAt,
            Instant firstLateStopAt) {
        static StoredStreak of(StrikesSinceProof from) {
            return new StoredStreak(
                    from.count(), from.firstStopAt(), from.lastLaunchAt(), from.zone(), from.afterGrace(),
                    from.waveEndAt(), from.firstLateStopAt());
        }

        StrikesSinceProof toStrikes() {
            return new StrikesSinceProof(count, firstStopAt, lastLaunchAt, zone, late, waveEndAt, firstLateStopAt);
        }
    }

    record StoredCount(String causeName, String container, int count, String zone, Instant lastAt) {
        static StoredCount of(CauseCounts.Count from) {
            return new StoredCount(
                    from.key().cause().name(), from.key().container(), from.strikes(), from.zone(), from.lastAt());
        }

        CauseCounts.Count toCount() {
            return new CauseCounts.Count(new CauseCounts.Key(causeNamed(causeName), container), count, zone, lastAt);
        }
    }

    record StoredFinding(String causeName, String quote, Instant at, String taskId, String container, String image) {
        static StoredFinding of(Finding from) {
            Finding.TaskRef task = from.task().orElse(new Finding.TaskRef(null, null, null));
            return new StoredFinding(
                    from.cause().name(), from.quote(), from.at(), task.id(), task.container(), task.image());
        }

        Finding toFinding() {
            Cause cause = causeNamed(causeName);
            return new Finding(
                    cause, quote, at, Optional.ofNullable(taskId).map(id -> new Finding.TaskRef(id, container, image)));
        }
    }

    record StoredProgress(
            Instant at, int mostLaunched, int mostRunning, Integer fewestOld, Integer mostInstances, boolean held,
            boolean draining, Instant fullSince, Instant blockedSince, Instant unblockedAt, Instant convergedAt,
            Instant protectedAt) {
        static StoredProgress of(Progress from) {
            return new StoredProgress(
                    from.lastProgressAt(), from.mostLaunched(), from.mostRunning(), from.fewestOld(),
                    from.mostInstances(), from.paused(), from.draining(), from.enoughRunningSince(),
                    from.blockedSince(), from.allLaunchedAt(), from.convergedAt(), from.protectedAt());
        }

        Progress toProgress() {
            return new Progress(
                    at, mostLaunched, mostRunning, fewestOld, mostInstances, held, draining, fullSince, blockedSince,
                    unblockedAt, convergedAt, protectedAt);
        }
    }

    record StoredLag(Instant readAt, Instant changeAt, long seconds, boolean missed) {
        static StoredLag of(TaskReadLag from) {
            return new StoredLag(from.readAt(), from.latestChangeAt(), from.shortestSeconds(), from.missedAChange());
        }

        TaskReadLag toLag() {
            return new TaskReadLag(readAt, changeAt, seconds, missed);
        }
    }
    // spotless:on
}
