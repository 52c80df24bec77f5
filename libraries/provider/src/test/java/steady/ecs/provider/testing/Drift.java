package steady.ecs.provider.testing;

import com.dashjoin.jsonata.Jsonata;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.provider.properties.Json;

/**
 * Compares a template with a read as drift detection does, from the schema alone: only declared values count, lists are
 * ordered unless insertionOrder says otherwise, a default stands in for a missing value, and a property transform gives
 * further patterns that the live value may match.
 */
public record Drift(Schema schema) {
    /** One line for each declared value that does not read back. */
    public List<String> between(ObjectNode template, JsonNode read) {
        return members("", template.deepCopy().without(schema.listed("writeOnlyProperties")), read);
    }

    private List<String> members(String prefix, JsonNode declared, JsonNode live) {
        return declared.propertyStream()
                .filter(member -> !isTransformed(prefix + member.getKey(), declared, live.path(member.getKey())))
                .flatMap(member ->
                        compare(prefix + member.getKey(), member.getValue(), live.path(member.getKey())).stream())
                .toList();
    }

    private List<String> compare(String path, JsonNode declared, JsonNode read) {
        JsonNode keywords = schema.paths().getOrDefault(path, Json.object());
        JsonNode live = read.isMissingNode() ? keywords.path("default") : read;
        if (declared.isObject() && (live.isObject() || live.isMissingNode())) {
            return members(path + ".", declared, live);
        }
        boolean same = declared.isArray()
                ? live.isArray()
                        && isSameList(
                                path,
                                declared,
                                live,
                                keywords.path("insertionOrder").asBoolean(true))
                : live.isValueNode() && isSameScalar(declared, live);
        return same ? List.of() : List.of(path + ": declared " + declared + ", read " + live);
    }

    private boolean isSameList(String path, JsonNode declared, JsonNode live, boolean ordered) {
        List<JsonNode> unmatched = new ArrayList<>(live.valueStream().toList());
        for (JsonNode item : declared) {
            Optional<JsonNode> match = unmatched.stream()
                    .limit(ordered ? 1 : unmatched.size())
                    .filter(candidate -> compare(path + "[]", item, candidate).isEmpty())
                    .findFirst();
            if (match.isEmpty()) {
                return false;
            }
            unmatched.remove(match.get());
        }
        return unmatched.isEmpty();
    }

    private static boolean isSameScalar(JsonNode declared, JsonNode live) {
        return live.isNumber()
                ? declared.asDouble(Double.NaN) == live.asDouble()
                : declared.asText().equals(live.asText());
    }

    /** A transform is JSONata, evaluated on the object that holds the property, with $OR between alternatives. */
    private boolean isTransformed(String path, JsonNode holder, JsonNode live) {
        return schema.transformOf(path).stream()
                .flatMap(transform -> Stream.of(transform.split(" \\$OR ")))
                .map(expression -> Jsonata.jsonata(expression).evaluate(Json.bind(holder, Map.class)))
                .anyMatch(pattern -> live.asText().matches(String.valueOf(pattern)));
    }
}
