package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** A resource's tags, and ECS's rules for them. */
final class Tags {
    private static final int LIMIT = 50;
    private static final Pattern ALLOWED = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+\\-@]*");

    private final NavigableMap<String, String> values = new TreeMap<>();

    /** Merges in a request's tags: all of them, or none if a rule is broken. */
    void add(JsonNode tags) {
        Map<String, String> added = new HashMap<>();
        for (JsonNode tag : tags) {
            String key = checked("key", Json.string(tag, "key"), 1, 128);
            String value = checked("value", Json.string(tag, "value"), 0, 256);
            refuseIf(added.put(key, value) != null, "Multiple tags contain the same key.");
        }
        long count = Stream.concat(values.keySet().stream(), added.keySet().stream())
                .distinct()
                .filter(key -> !isReserved(key))
                .count();
        refuseIf(count > LIMIT, "The maximum number of tags per resource is " + LIMIT + ".");
        values.putAll(added);
    }

    void remove(List<String> keys) {
        keys.forEach(key -> checked("key", key, 1, 128));
        keys.forEach(values::remove);
    }

    void putUnchecked(String key, String value) {
        values.put(key, value);
    }

    void inherit(Tags other) {
        other.values.forEach((key, value) -> {
            if (!isReserved(key)) {
                values.put(key, value);
            }
        });
    }

    ArrayNode view() {
        return Json.array(values.descendingMap().entrySet().stream()
                .map(tag -> Json.object().put("key", tag.getKey()).put("value", tag.getValue())));
    }

    private static String checked(String part, String text, int min, int max) {
        int length = text.codePointCount(0, text.length());
        refuseIf(
                length < min || length > max,
                "Tag " + part + "s must be between " + min + " and " + max + " characters long.");
        refuseIf(
                !ALLOWED.matcher(text).matches(),
                "Some tags contain invalid characters. Valid characters: UTF-8 letters, spaces, numbers and _ . / = + - : @.");
        refuseIf(isReserved(text), "Tag " + part + "s cannot start with the reserved prefix 'aws:'.");
        return text;
    }

    private static boolean isReserved(String text) {
        return text.regionMatches(true, 0, "aws:", 0, 4);
    }
}
