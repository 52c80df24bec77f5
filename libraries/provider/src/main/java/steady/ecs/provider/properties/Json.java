package steady.ecs.provider.properties;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.util.List;
import java.util.Optional;
import steady.ecs.provider.coldstart.LazyNestedBeans;

/** Resource properties and callback facts as JSON trees. Paths are dotted, as in DeploymentConfiguration.Strategy. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .addModule(LazyNestedBeans.module())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .build();

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    /** The fields of a model or record; null gives an empty object. */
    public static ObjectNode treeOf(Object bean) {
        return bean == null ? object() : MAPPER.valueToTree(bean);
    }

    /** Binds a tree, dropping what the type lacks. Throws IllegalArgumentException when a value does not fit. */
    public static <T> T bind(Object tree, Class<T> type) {
        return MAPPER.convertValue(tree, type);
    }

    /** Parses text from outside. Empty when it is not JSON. */
    public static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(MAPPER.readTree(text));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    /** A constant in our own source, where single quotes and bare names read better. */
    public static JsonNode literal(String text) {
        try {
            return MAPPER.reader()
                    .withFeatures(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
                    .readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    /** The value at a path, or a missing node. */
    public static JsonNode at(JsonNode tree, String path) {
        return tree.at("/" + path.replace('.', '/'));
    }

    public static boolean has(JsonNode tree, String path) {
        return !at(tree, path).isMissingNode();
    }

    /** Sets the value at a path, adding the objects that lead to it. A missing node removes the value. */
    public static void put(ObjectNode tree, String path, JsonNode value) {
        int dot = path.indexOf('.');
        if (dot < 0 && value.isMissingNode()) {
            tree.remove(path);
        } else if (dot < 0) {
            tree.set(path, value.deepCopy());
        } else if (!value.isMissingNode() || tree.has(path.substring(0, dot))) {
            put(tree.withObjectProperty(path.substring(0, dot)), path.substring(dot + 1), value);
        }
    }

    /** A copy without the top-level blocks that have no members. They mean nothing, and ECS refuses some of them. */
    public static ObjectNode withoutEmptyBlocks(JsonNode properties) {
        ObjectNode copy = properties.deepCopy();
        return copy.removeIf(value -> value.isObject() && value.isEmpty());
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
