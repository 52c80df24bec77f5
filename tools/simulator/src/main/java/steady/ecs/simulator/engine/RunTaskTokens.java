package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** The client tokens that RunTask has accepted in one cluster, and what each call gave. */
final class RunTaskTokens {
    private static final long LONGEST_LIFE = Duration.ofHours(24).toMillis();

    private static final long LIFE_AFTER_THE_TASKS = Duration.ofHours(1).toMillis();

    private record FirstCall(JsonNode request, List<Task> tasks, JsonNode failures, long time) {
        boolean isForgottenAt(long now) {
            long lastStop = tasks.stream()
                    .mapToLong(task -> task.stoppedAt == 0 ? now : task.stoppedAt)
                    .max()
                    .orElse(time);
            return now >= Math.min(time + LONGEST_LIFE, lastStop + LIFE_AFTER_THE_TASKS);
        }
    }

    private final Map<String, FirstCall> byToken = new HashMap<>();

    void remember(JsonNode request, List<Task> tasks, JsonNode failures, long now) {
        Json.text(request, "clientToken")
                .ifPresent(token -> byToken.put(token, new FirstCall(request, tasks, failures, now)));
    }

    /** The result of the first call with the request's token, unless there was none or it is forgotten. */
    Optional<JsonNode> replay(JsonNode request, long now) {
        return Json.text(request, "clientToken")
                .map(byToken::get)
                .filter(first -> !first.isForgottenAt(now))
                .map(first -> replay(first, request));
    }

    private static JsonNode replay(FirstCall first, JsonNode request) {
        if (!first.request().equals(request)) {
            // No source shows this wording.
            throw ApiException.conflict(
                    "The clientToken is already in use for a request with other parameters.",
                    first.tasks().stream().map(Task::arn).toList());
        }
        Stream<JsonNode> tasks = first.tasks().stream()
                .map(task -> task.stoppedAt == 0
                        ? TaskViews.task(task)
                        : TaskViews.task(task).retain("taskArn", "lastStatus", "desiredStatus"));
        return Json.object("tasks", Json.array(tasks)).set("failures", first.failures());
    }
}
