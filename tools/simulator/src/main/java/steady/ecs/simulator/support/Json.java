package steady.ecs.simulator.support;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short forms for Jackson's tree model. */
public final class Json {
    public static final ObjectMapper MAPPER = new ObjectMapper();

    private static final ObjectMapper RELAXED = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ObjectNode object(String field, JsonNode value) {
        return object().set(field, value);
    }

    public static ArrayNode array(Stream<? extends JsonNode> items) {
        ArrayNode array = MAPPER.createArrayNode();
        items.forEachOrdered(array::add);
        return array;
    }

    public static ArrayNode textArray(Collection<String> items) {
        return array(items.stream().map(TextNode::valueOf));
    }

    /** A list with one entry, in the form that ECS uses for settings, attributes and details. */
    public static ArrayNode nameAndValue(String name, String value) {
        return array(Stream.of(object().put("name", name).put("value", value)));
    }

    public static JsonNode parse(String json) {
        return read(MAPPER, json);
    }

    /** An object that may have single quotes, unquoted names and trailing commas, which is easier to write in Java. */
    public static ObjectNode parseRelaxed(String json) {
        return (ObjectNode) read(RELAXED, json);
    }

    private static JsonNode read(ObjectMapper mapper, String json) {
        try {
            return mapper.readTree(json);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("Not JSON: " + e.getOriginalMessage(), e);
        }
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** A member's text, or the empty string if it is absent. */
    public static String string(JsonNode node, String field) {
        return node.path(field).asText();
    }

    /** A member's text, unless it is absent or empty. */
    public static Optional<String> text(JsonNode node, String field) {
        return Optional.of(node.path(field).asText("")).filter(text -> !text.isEmpty());
    }

    /** Every value at a dotted path, looking inside each array on the way. */
    public static List<JsonNode> at(JsonNode root, String path) {
        Stream<JsonNode> found = Stream.of(root);
        for (String field : path.split("\\.", -1)) {
            found = found.filter(node -> node.has(field))
                    .map(node -> node.get(field))
                    .flatMap(node -> node.isArray() ? node.valueStream() : Stream.of(node));
        }
        return found.toList();
    }

    /** The text of every value at a dotted path. */
    public static List<String> textsAt(JsonNode root, String path) {
        return at(root, path).stream().map(JsonNode::asText).toList();
    }

    /** Whether a dotted path leads to anything but false, zero, or an empty text, list or object. */
    public static boolean isSet(JsonNode root, String path) {
        return at(root, path).stream()
                .anyMatch(value -> value.isContainerNode()
                        ? !value.isEmpty()
                        : !List.of("", "0", "false").contains(value.asText("")));
    }

    /** The objects at a dotted path. */
    public static List<ObjectNode> objectsAt(JsonNode root, String path) {
        return at(root, path).stream()
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .toList();
    }

    /** Copies those of these members that are present. */
    public static ObjectNode copy(JsonNode from, ObjectNode to, Collection<String> fields) {
        fields.stream().filter(from::has).forEach(field -> to.set(field, from.get(field)));
        return to;
    }

    public static ObjectNode copy(JsonNode from, ObjectNode to, String... fields) {
        return copy(from, to, List.of(fields));
    }

    /** Fills in the members that a node lacks. */
    public static void defaults(ObjectNode node, JsonNode defaults) {
        defaults.properties()
                .forEach(member ->
                        node.putIfAbsent(member.getKey(), member.getValue().deepCopy()));
    }

    /** A copy in which every name starts with a capital. It turns an ECS request into a template's properties. */
    public static ObjectNode capitalised(ObjectNode request) {
        return (ObjectNode) capitaliseNames(request);
    }

    private static JsonNode capitaliseNames(JsonNode node) {
        if (!node.isObject()) {
            return node.isArray() ? array(node.valueStream().map(Json::capitaliseNames)) : node;
        }
        ObjectNode copy = object();
        node.forEachEntry((name, value) ->
                copy.set(Character.toUpperCase(name.charAt(0)) + name.substring(1), capitaliseNames(value)));
        return copy;
    }

    /** Writes a timestamp as seconds with three decimals. Zero stands for "not yet", and writes nothing. */
    public static void putTime(ObjectNode node, String field, long millis) {
        if (millis != 0) {
            node.set(field, DecimalNode.valueOf(BigDecimal.valueOf(millis, 3)));
        }
    }

    /** Removes null members at every depth, since AWS reads them as absent. */
    public static void dropNulls(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().removeIf(member -> member.getValue().isNull());
        }
        node.forEach(Json::dropNulls);
    }

    /** Puts a set-like list in one fixed order, which is seldom the one it was sent in. */
    public static void reorder(ObjectNode node, String field) {
        if (node.has(field)) {
            node.set(
                    field,
                    array(node.get(field)
                            .valueStream()
                            .sorted(Comparator.comparing(Json::sortKey).reversed())));
        }
    }

    private static String sortKey(JsonNode node) {
        return node.isObject()
                ? node.propertyStream()
                        .map(member -> member.getKey() + sortKey(member.getValue()))
                        .sorted()
                        .collect(Collectors.joining())
                : node.toString();
    }
}
