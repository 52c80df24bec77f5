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
final class Events {
    private static final int KEPT = 100;
    private static final long SUPPRESSED_FOR = Duration.ofHours(6).toMillis();

    private final Deque<JsonNode> latest = new ArrayDeque<>();
    private final Map<String, Long> said = new HashMap<>();

    void add(String message, long now, SeededRandom dice) {
        if (said.containsKey(message) && now - said.get(message) < SUPPRESSED_FOR) {
            return;
        }
        said.put(message, now);
        ObjectNode event = Json.object().put("id", dice.uuid()).put("message", message);
        Json.putTime(event, "createdAt", now);
        latest.addFirst(event);
        if (latest.size() > KEPT) {
            latest.removeLast();
        }
    }

    /** Something went right, so a complaint that comes again is news. */
    void resolve() {
        said.clear();
    }

    ArrayNode view() {
        return Json.array(latest.stream());
    }
}
