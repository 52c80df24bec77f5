package steady.ecs.cli.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.keyword.AbstractKeywordValidator;
import com.networknt.schema.keyword.Keyword;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import steady.ecs.cli.template.syntax.Values;

/**
 * JSON Schema's {@code type}, and a number's bounds and step, for values whose scalars may all be strings. The library's own
 * loose typing differs: it takes a scalar for a list and 1e3 for a number, and refuses TRUE.
 */
final class LooseTypeKeyword implements Keyword {
    private static final Map<String, String> SCALARS = Map.of(
            "integer", "[-+]?\\d{1,30}",
            "number", Values.NUMBER.pattern(),
            "boolean", "(?i)true|false");
    private static final Map<String, String> WANTED = Map.of(
            "object", "a mapping of keys to values",
            "array", "a list",
            "string", "text",
            "integer", "a whole number",
            "number", "a number",
            "boolean", "true or false");

    @Override
    public String getValue() {
        return "type";
    }

    @Override
    public KeywordValidator newValidator(SchemaLocation location, JsonNode type, Schema parent, SchemaContext context) {
        return new AbstractKeywordValidator(this, type, location) {
            @Override
            public void validate(ExecutionContext execution, JsonNode value, JsonNode root, NodePath path) {
                unmetRequirement(value, type, parent.getSchemaNode())
                        .ifPresent(wanted -> execution.addError(Error.builder()
                                .keyword("type")
                                .schemaLocation(location)
                                .instanceLocation(path)
                                .instanceNode(value)
                                .arguments(wanted)
                                .build()));
            }
        };
    }

    /** What the value must be and is not, in words that follow "must be". */
    private static Optional<String> unmetRequirement(JsonNode value, JsonNode type, JsonNode schema) {
        List<String> types =
                type.isArray() ? type.valueStream().map(JsonNode::asText).toList() : List.of(type.asText());
        if (types.stream().noneMatch(each -> isOfType(value, each))) {
            return Optional.of(types.stream().map(WANTED::get).collect(Collectors.joining(" or ")));
        }
        boolean numeric = type.asText().equals("integer") || type.asText().equals("number");
        return numeric && !schema.has("enum") ? unmetLimit(new BigDecimal(value.asText()), schema) : Optional.empty();
    }

    private static Optional<String> unmetLimit(BigDecimal number, JsonNode schema) {
        // The handlers' models hold whole numbers in 32 bits.
        String least = schema.path("minimum").asText(String.valueOf(Integer.MIN_VALUE));
        String most = schema.path("maximum").asText(String.valueOf(Integer.MAX_VALUE));
        if (number.compareTo(new BigDecimal(least)) < 0) {
            return Optional.of("at least " + least);
        }
        if (number.compareTo(new BigDecimal(most)) > 0) {
            return Optional.of("at most " + most);
        }
        return Optional.ofNullable(schema.get("multipleOf"))
                .filter(step -> number.remainder(step.decimalValue()).signum() != 0)
                .map(step -> "a multiple of " + step);
    }

    private static boolean isOfType(JsonNode value, String type) {
        return switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            default -> value.isValueNode() && value.asText().matches(SCALARS.getOrDefault(type, "(?s).*"));
        };
    }
}
