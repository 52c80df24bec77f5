package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.core.model.Consistency;

/**
 * How far the reads of a rollout's tasks trail. A lagging read shows a crashed task as still running, and by the clock it
 * would seem to have outlived the others. Only a lag that every poll has had counts, so that one stale or failed read
 * cannot make sound tasks look younger than they are.
 *
 * @param readAt the last poll that showed a failed task, or null
 * @param latestChangeAt the latest time in any task that such a poll has shown
 * @param shortestSeconds the least age of a poll's latest change. Reads cannot trail by more than that
 * @param missedAChange whether a poll has lacked a change that had already happened
 */
public record TaskReadLag(Instant readAt, Instant latestChangeAt, long shortestSeconds, boolean missedAChange) {
    public static final TaskReadLag UNKNOWN = new TaskReadLag(null, null, 0, false);

    /** Adds what a poll shows. Until a task has failed, running tasks are not read at every poll. */
    TaskReadLag after(RolloutView view) {
        if (view.stoppedTasks().stream().noneMatch(view::isFailure)) {
            return this;
        }
        Instant change = latestChange(view.snapshot());
        long seconds = view.since(change).toSeconds();
        if (readAt == null) {
            return new TaskReadLag(view.now(), change, seconds, false);
        }
        boolean isNew = change.isAfter(latestChangeAt);
        return new TaskReadLag(
                view.now(),
                isNew ? change : latestChangeAt,
                Math.min(seconds, shortestSeconds),
                missedAChange || (isNew && change.isBefore(readAt)));
    }

    /** Even a fresh read shows a change only at the next poll, so that much of its age is no lag. */
    Duration estimate() {
        long seconds = missedAChange ? shortestSeconds - Strikes.LONGEST_POLL_INTERVAL.toSeconds() : 0;
        return Duration.ofSeconds(Math.min(Math.max(0, seconds), Consistency.AFTER_WRITE.toSeconds()));
    }

    private static Instant latestChange(Snapshot snapshot) {
        return Stream.of(snapshot.stopped(), snapshot.live())
                .flatMap(Optional::stream)
                .flatMap(sample -> sample.tasks().stream())
                .flatMap(task -> Stream.of(
                        task.createdAt(),
                        task.startedAt(),
                        task.executionStoppedAt(),
                        task.stoppingAt(),
                        task.stoppedAt()))
                .filter(Objects::nonNull)
                .max(Instant::compareTo)
                .orElseThrow();
    }
}
