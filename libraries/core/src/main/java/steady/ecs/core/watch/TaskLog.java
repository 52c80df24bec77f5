package steady.ecs.core.watch;

import java.time.Instant;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.Snapshot;

/** Rows for the log: one for each task that a poll read and whose state has changed since the last poll. */
final class TaskLog {
    private static final int REASON_LIMIT = 300;

    /** The rows are joined into one text, since a log may make a network call for each message. */
    static String rows(Snapshot snapshot, Instant since) {
        return Stream.concat(snapshot.live().stream(), snapshot.stopped().stream())
                .flatMap(sample -> sample.tasks().stream())
                .filter(task -> changedSince(task, since))
                .map(TaskLog::row)
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    private static boolean changedSince(Task task, Instant since) {
        return Stream.of(task.createdAt(), task.startedAt(), task.stoppingAt(), task.stoppedAt())
                .anyMatch(time -> Times.isAtOrAfter(time, since));
    }

    private static String row(Task task) {
        Stream<String> exits = task.containers().stream()
                .filter(container -> container.exitCode() != null)
                .map(container -> container.name() + "=" + container.exitCode());
        Stream<String> state = Stream.of(
                "task",
                Arns.nameOf(task.taskArn()),
                task.startedBy(),
                task.lastStatus(),
                task.healthStatusAsString(),
                task.stoppedReason() == null ? null : Text.clip(task.stoppedReason(), REASON_LIMIT));
        return Stream.concat(state, exits).filter(Objects::nonNull).collect(Collectors.joining("  "));
    }
}
