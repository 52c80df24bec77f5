package steady.ecs.cli.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Span;

/**
 * Finds a misspelt or missing property, or a wrong value, before anything is created, and says on which line. The
 * handlers validate in full, but know nothing of lines.
 *
 * @param document the schema file, in which {@code $ref} is looked up
 */
public record SchemaCheck(JsonNode document) {
    private static final Map<String, String> SCALARS = Map.of(
            "integer", "[-+]?\\d{1,30}",
            "number", "[-+]?\\d{1,30}(\\.\\d{1,30})?",
            "boolean", "(?i)true|false");

    private static final Map<String, String> WANTED = Map.of(
            "object", "a mapping of keys to values",
            "array", "a list",
            "string", "text",
            "integer", "a whole number",
            "number", "a number",
            "boolean", "true or false");

    /** Checks a value that was evaluated from {@code written}. */
    public void check(JsonNode value, JsonNode schemaOrRef, Node written, String path) {
        JsonNode schema = schemaOrRef.has("$ref")
                ? document.at(schemaOrRef.get("$ref").asText().substring(1))
                : schemaOrRef;
        String type = schema.path("type").asText();
        if (WANTED.containsKey(type) && !isOfType(value, type)) {
            throw written.span().error(path + " must be " + WANTED.get(type) + butIs(value));
        }
        List<String> allowed =
                schema.path("enum").valueStream().map(JsonNode::asText).toList();
        if (!allowed.isEmpty() && !allowed.contains(value.asText())) {
            throw written.span().error(path + " must be one of " + String.join(", ", allowed) + butIs(value));
        }
        checkBounds(value, schema, written.span(), path);
        if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                Node item = written instanceof Sequence list && list.items().size() == value.size()
                        ? list.items().get(i)
                        : written;
                check(value.get(i), schema.path("items"), item, path + "[" + i + "]");
            }
        } else if (schema.has("properties")) {
            value.forEachEntry((name, member) -> checkMember(name, member, schema, written, path));
            for (JsonNode name : schema.path("required")) {
                if (!value.has(name.asText())) {
                    throw written.span().error(path + " needs the property " + name.asText());
                }
            }
        }
    }

    private static void checkBounds(JsonNode value, JsonNode schema, Span where, String path) {
        String type = schema.path("type").asText();
        if (type.equals("integer") || type.equals("number")) {
            BigDecimal number = new BigDecimal(value.asText());
            // The models hold whole numbers in 32 bits.
            String least = schema.path("minimum").asText(String.valueOf(Integer.MIN_VALUE));
            String most = schema.path("maximum").asText(String.valueOf(Integer.MAX_VALUE));
            if (number.compareTo(new BigDecimal(least)) < 0) {
                throw where.error(path + " must be at least " + least + butIs(value));
            }
            if (number.compareTo(new BigDecimal(most)) > 0) {
                throw where.error(path + " must be at most " + most + butIs(value));
            }
        }
    }

    private void checkMember(String name, JsonNode value, JsonNode schema, Node written, String path) {
        Optional<Entry> entry = find(written, name);
        JsonNode known = schema.get("properties");
        if (!known.has(name)) {
            Span where = entry.map(found -> found.key().span()).orElse(written.span());
            List<String> names = known.propertyStream().map(Map.Entry::getKey).toList();
            throw where.error(path + " has no property " + name
                    + Suggestions.advice(name, names).orElse(""));
        }
        check(value, known.get(name), entry.map(Entry::value).orElse(written), path + "." + name);
    }

    private static String butIs(JsonNode value) {
        return value.isValueNode() ? ", but is " + value : "";
    }

    private static boolean isOfType(JsonNode value, String type) {
        return switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            default -> value.isValueNode() && value.asText().matches(SCALARS.getOrDefault(type, "(?s).*"));
        };
    }

    /** The nearest entry of this name, which may lie inside a function. */
    private static Optional<Entry> find(Node node, String name) {
        if (node instanceof Mapping mapping && mapping.has(name)) {
            return Optional.of(mapping.byName().get(name));
        }
        return node.children().stream()
                .flatMap(child -> find(child, name).stream())
                .findFirst();
    }
}
