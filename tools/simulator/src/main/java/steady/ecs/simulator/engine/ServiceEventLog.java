package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.SeededRandom;

/** A service's latest events, newest first. ECS leaves out a repeated message for six hours, or until resolved. */
final class ServiceEventLog {
    static final Duration SUPPRESSED_FOR = Duration.ofHours(6);
    private static final int KEPT = 100;

    private final Deque<JsonNode> latest = new ArrayDeque<>();
    private final Map<String, Long> lastAdded = new HashMap<>();

    void add(String message, long now, SeededRandom random) {
        add(message, SUPPRESSED_FOR, now, random);
    }

    void add(String message, Duration suppressedFor, long now, SeededRandom random) {
        if (lastAdded.containsKey(message) && now - lastAdded.get(message) < suppressedFor.toMillis()) {
            return;
        }
        lastAdded.put(message, now);
        ObjectNode event = Json.object().put("id", random.uuid()).put("message", message);
        Json.putTime(event, "createdAt", now);
        latest.addFirst(event);
        if (latest.size() > KEPT) {
            latest.removeLast();
        }
    }

    /** Called when a task runs or the service becomes steady. Earlier messages may then be added again. */
    void resolve() {
        lastAdded.clear();
    }

    ArrayNode view() {
        return Json.array(latest.stream());
    }
}
