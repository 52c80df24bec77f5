package steady.ecs.cli.template.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;

/** Makes the JSON values that expressions evaluate to. */
public final class Values {
    /** Text that CloudFormation takes for a number. */
    public static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,30}(\\.\\d{1,30})?");

    /** A document as written, with no function evaluated. */
    public static JsonNode literal(Node node) {
        if (node instanceof Mapping mapping) {
            ObjectNode object = object();
            mapping.entries().forEach(entry -> object.set(entry.name(), literal(entry.value())));
            return object;
        }
        if (node instanceof Sequence sequence) {
            return array().addAll(sequence.items().stream().map(Values::literal).toList());
        }
        Scalar scalar = (Scalar) node;
        if (scalar.isNull()) {
            return JsonNodeFactory.instance.nullNode();
        }
        if (scalar.isBoolean()) {
            return BooleanNode.valueOf(Boolean.parseBoolean(scalar.value()));
        }
        // A number that would not print as it was written, such as an account id with a leading zero, stays text.
        boolean number = scalar.bare()
                && NUMBER.matcher(scalar.text()).matches()
                && new BigDecimal(scalar.text()).toString().equals(scalar.text());
        return number ? DecimalNode.valueOf(new BigDecimal(scalar.text())) : text(scalar.text());
    }

    /** Replaces every scalar, by a function of the nearest property's name and the scalar. */
    public static JsonNode mapScalars(JsonNode value, String property, BiFunction<String, JsonNode, JsonNode> change) {
        if (value.isObject()) {
            ObjectNode object = object();
            value.properties().forEach(e -> object.set(e.getKey(), mapScalars(e.getValue(), e.getKey(), change)));
            return object;
        }
        if (value.isArray()) {
            ArrayNode array = array();
            value.forEach(item -> array.add(mapScalars(item, property, change)));
            return array;
        }
        return change.apply(property, value);
    }

    public static JsonNode text(String text) {
        return TextNode.valueOf(text);
    }

    public static ArrayNode texts(List<String> texts) {
        ArrayNode array = array();
        texts.forEach(array::add);
        return array;
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
