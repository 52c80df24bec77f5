package steady.ecs.cli.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds what a new version of a schema refuses, or treats differently, that the released one accepted. */
final class BreakingChanges {
    /** These either say nothing about a value, or hold schemas that have paths of their own. */
    private static final Set<String> NOT_CONSTRAINTS = Set.of("description", "properties", "items");

    private static final List<String> PROPERTY_LISTS = List.of(
            "primaryIdentifier",
            "createOnlyProperties",
            "conditionalCreateOnlyProperties",
            "readOnlyProperties",
            "writeOnlyProperties");

    private BreakingChanges() {}

    /** Each as a path, and what changed there. */
    static List<String> between(JsonNode released, JsonNode current) {
        List<String> found = new ArrayList<>();
        for (String root : List.of("", "/typeConfiguration")) {
            Map<String, JsonNode> now = SchemaPaths.of(current, constraintsOf(current.at(root)));
            SchemaPaths.of(released, constraintsOf(released.at(root)))
                    .forEach((path, before) ->
                            compare(before, now.get(path)).forEach(change -> found.add(root + path + " " + change)));
        }
        for (String list : PROPERTY_LISTS) {
            List<String> before = SchemaPaths.listed(released, list);
            List<String> now = SchemaPaths.listed(current, list);
            SchemaPaths.of(released, released).keySet().stream()
                    .filter(path -> before.contains(path) != now.contains(path))
                    .forEach(path -> found.add(path + " " + list));
        }
        return found;
    }

    private static JsonNode constraintsOf(JsonNode root) {
        return ((ObjectNode) root).deepCopy().retain("properties", "required", "additionalProperties");
    }

    private static List<String> compare(JsonNode before, JsonNode now) {
        if (now == null) {
            return List.of("removed");
        }
        return now.propertyStream()
                .filter(keyword -> !NOT_CONSTRAINTS.contains(keyword.getKey()))
                .filter(keyword -> !allowsAsMuch(keyword.getKey(), before.path(keyword.getKey()), keyword.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** A keyword that is not known here must stay as it was. */
    private static boolean allowsAsMuch(String keyword, JsonNode before, JsonNode now) {
        if (before.isMissingNode()) {
            return false;
        }
        return switch (keyword) {
            case "enum", "type" -> members(now).containsAll(members(before));
            case "required" -> members(before).containsAll(members(now));
            case "minimum", "minLength", "minItems", "minProperties" -> now.asDouble() <= before.asDouble();
            case "maximum", "maxLength", "maxItems", "maxProperties" -> now.asDouble() >= before.asDouble();
            default -> now.equals(before);
        };
    }

    private static Set<JsonNode> members(JsonNode oneOrMany) {
        return oneOrMany.isArray() ? oneOrMany.valueStream().collect(Collectors.toSet()) : Set.of(oneOrMany);
    }
}
