package steady.ecs.benchmarks.lab;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Parses JSON that may have single quotes and unquoted names, which is easier to write in Java strings. */
public final class RelaxedJson {
    private static final ObjectMapper RELAXED = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    public static ObjectNode of(String text) {
        try {
            return (ObjectNode) RELAXED.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("Not JSON: " + text, e);
        }
    }

    /** A copy with these top-level fields set, or removed where they are null. */
    public static ObjectNode with(ObjectNode original, String changes) {
        ObjectNode changed = original.deepCopy();
        changed.setAll(of(changes));
        return changed.removeNulls();
    }
}
