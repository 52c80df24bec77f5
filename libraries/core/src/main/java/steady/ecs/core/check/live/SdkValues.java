package steady.ecs.core.check.live;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.model.Arns;

/** Turns AWS's replies into the documents that the checks read. */
public final class SdkValues {
    private SdkValues() {}

    public static Value of(TaskDefinition definition) {
        return of(definition, Place.inAws(Arns.nameOf(definition.taskDefinitionArn())));
    }

    /** A policy document. It is absent for null. */
    static Value ofJson(String json, Place place) {
        return json == null || json.isEmpty()
                ? Value.absent(place)
                : of(plain(JsonNode.parser().parse(json)), place);
    }

    private static Object plain(JsonNode node) {
        if (node.isObject()) {
            Map<String, Object> members = new LinkedHashMap<>();
            node.asObject().forEach((key, member) -> members.put(key, plain(member)));
            return members;
        }
        return node.isArray() ? node.asArray().stream().map(SdkValues::plain).toList() : node.text();
    }

    /** Takes an object of the SDK's model, a list, a map, a scalar or null. */
    static Value of(Object value, Place place) {
        if (value instanceof List<?> items) {
            return Value.list(items.stream().map(item -> of(item, place)).toList(), place);
        }
        Map<String, Value> members = new LinkedHashMap<>();
        if (value instanceof SdkPojo pojo) {
            pojo.sdkFields()
                    .forEach(field -> members.put(field.memberName(), of(field.getValueOrDefault(pojo), place)));
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, member) -> members.put(key.toString(), of(member, place)));
        } else if (value != null) {
            return Value.of(new Text(value.toString()), place);
        }
        members.values().removeIf(Value::isAbsent);
        return Value.mapping(members, place);
    }
}
