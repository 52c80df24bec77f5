package steady.ecs.provider.properties;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.document.Document;
import software.amazon.awssdk.core.protocol.MarshallingType;
import software.amazon.awssdk.core.traits.ListTrait;
import software.amazon.awssdk.core.traits.MapTrait;
import software.amazon.awssdk.core.util.SdkAutoConstructList;
import software.amazon.awssdk.core.util.SdkAutoConstructMap;
import software.amazon.awssdk.utils.builder.Buildable;

/**
 * Maps resource properties to SDK objects and back by the SDK's own field metadata. A property has its field's name
 * with a capital first letter, but for two renames.
 */
public final class SdkMapping {
    private static final Map<String, String> RENAMED =
            Map.of("placementStrategy", "PlacementStrategies", "settings", "ClusterSettings");

    /** Sets every property on the builder. An empty list is set too, since ECS reads it as "clear". */
    public static <B extends SdkPojo> B fill(B builder, JsonNode properties) {
        for (Map.Entry<String, JsonNode> property : properties.properties()) {
            SdkField<?> field = builder.sdkFields().stream()
                    .filter(candidate -> propertyName(candidate).equals(property.getKey()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("ECS has no field for " + property.getKey()));
            field.set(builder, toSdk(field, property.getValue()));
        }
        return builder;
    }

    /** The fields that ECS set, under their property names. Timestamps are left out, since no property is one. */
    public static ObjectNode read(SdkPojo pojo) {
        ObjectNode tree = Json.object();
        for (SdkField<?> field : pojo.sdkFields()) {
            Json.put(tree, propertyName(field), toTree(field.getValueOrDefault(pojo)));
        }
        return tree;
    }

    private static String propertyName(SdkField<?> field) {
        String name = field.memberName();
        return RENAMED.getOrDefault(name, Character.toUpperCase(name.charAt(0)) + name.substring(1));
    }

    private static Object toSdk(SdkField<?> field, JsonNode value) {
        MarshallingType<?> type = field.marshallingType();
        if (value.isNull()) {
            return null;
        } else if (type == MarshallingType.SDK_POJO) {
            return ((Buildable) fill(field.constructor().get(), value)).build();
        } else if (type == MarshallingType.LIST) {
            SdkField<?> member = field.getTrait(ListTrait.class).memberFieldInfo();
            return value.valueStream().map(item -> toSdk(member, item)).toList();
        } else if (type == MarshallingType.MAP) {
            SdkField<?> member = field.getTrait(MapTrait.class).valueFieldInfo();
            Map<String, Object> map = new LinkedHashMap<>();
            value.forEachEntry((key, item) -> map.put(key, toSdk(member, item)));
            return map;
        } else if (type == MarshallingType.DOCUMENT) {
            return Documents.toDocument(value);
        }
        return Json.bind(value, type.getTargetClass());
    }

    private static JsonNode toTree(Object value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof SdkAutoConstructList<?> || value instanceof SdkAutoConstructMap<?, ?>) {
            return MissingNode.getInstance();
        } else if (value instanceof SdkPojo pojo) {
            return read(pojo);
        } else if (value instanceof Iterable<?> items) {
            ArrayNode array = nodes.arrayNode();
            items.forEach(item -> array.add(toTree(item)));
            return array;
        } else if (value instanceof Map<?, ?> map) {
            ObjectNode object = nodes.objectNode();
            map.forEach((key, item) -> object.set(key.toString(), toTree(item)));
            return object;
        } else if (value instanceof Document document) {
            return Documents.toTree(document);
        } else if (value instanceof String || value instanceof Number || value instanceof Boolean) {
            return Json.bind(value, JsonNode.class);
        }
        return MissingNode.getInstance();
    }
}
