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

/** A service's latest events, newest first. A repeated message is left out until resolved or for six hours. */
final class ServiceEventLog {
    private static final int KEPT = 100;
    private static final long SUPPRESSED_FOR = Duration.ofHours(6).toMillis();

    private final Deque<JsonNode> latest = new ArrayDeque<>();
    private final Map<String, Long> lastAdded = new HashMap<>();

    void add(String message, long now, SeededRandom random) {
        if (lastAdded.containsKey(message) && now - lastAdded.get(message) < SUPPRESSED_FOR) {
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

    /** Something went right, so a complaint that comes again is news. */
    void resolve() {
        lastAdded.clear();
    }

    ArrayNode view() {
        return Json.array(latest.stream());
    }
}
