package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;

/** What is kept of a service with real containers from one deployment to the next. */
@RequiredArgsConstructor
final class RealService {
    private final Consumer<String> messages;
    private final Runnable onNewEvidence;

    Duration soak = Duration.ZERO;

    /** Of the latest failed task, unless a task has proved itself or a deployment has begun since. */
    List<String> evidence = List.of();

    void taskFailed(List<String> lines) {
        boolean isNew = !lines.stream().findFirst().equals(evidence.stream().findFirst());
        evidence = lines;
        if (isNew) {
            onNewEvidence.run();
        }
    }

    void say(String message) {
        messages.accept(message);
    }
}
