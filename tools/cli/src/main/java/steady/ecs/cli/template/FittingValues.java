package steady.ecs.cli.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The values that a stand-in can take to satisfy a property's schema. */
final class FittingValues {
    /** The choices that ask least of a service's other properties. A daemon, for one, cannot run on Fargate. */
    private static final Set<String> USUAL = Set.of("REPLICA", "ECS", "STABLE", "FARGATE", "spread", "memberOf");

    /** The best first. Empty if no single value can be told from the schema. */
    static List<String> of(JsonNode schema) {
        String byDefault = schema.path("default").asText();
        if (schema.has("enum")) {
            return schema.get("enum")
                    .valueStream()
                    .map(JsonNode::asText)
                    .sorted(Comparator.comparing(value -> !value.equals(byDefault) && !USUAL.contains(value)))
                    .toList();
        }
        if (schema.has("default")) {
            return List.of(byDefault);
        }
        return switch (schema.path("type").asText()) {
            case "boolean" -> List.of("true", "false");
            case "integer", "number" ->
                List.of(BigDecimal.ONE
                        .max(schema.path("minimum").decimalValue())
                        .toPlainString());
            default -> List.of();
        };
    }
}
