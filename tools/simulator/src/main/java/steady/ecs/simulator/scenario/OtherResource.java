package steady.ecs.simulator.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import steady.ecs.simulator.support.Json;

/**
 * A resource outside ECS, such as a subnet or a role, as a template would declare it. See {@code Account.putResource}.
 * The account only describes it. What it does to tasks is a {@link SurroundingsFault}.
 *
 * @param id what {@code Ref} gives, and so how other resources name it
 * @param attributes what {@code Fn::GetAtt} gives, where that is not to be made up: {@code Arn}, and a VPC's
 *     {@code DefaultSecurityGroup}
 * @param logicalId empty for a resource that no stack made
 */
public record OtherResource(
        String type, String id, JsonNode properties, Map<String, String> attributes, String logicalId) {
    /** Takes the type without its {@code AWS::}, and the properties as JSON. */
    public static OtherResource of(String type, String id, String properties) {
        return new OtherResource("AWS::" + type, id, Json.parse(properties), Map.of(), "");
    }

    /** A property's text, or the empty string. */
    public String text(String property) {
        return Json.string(properties, property);
    }

    public List<String> texts(String property) {
        return Json.texts(properties.path(property));
    }

    public String arnOr(String madeUp) {
        return attributes.getOrDefault("Arn", madeUp);
    }
}
