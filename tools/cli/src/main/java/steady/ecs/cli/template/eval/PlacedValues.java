package steady.ecs.cli.template.eval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Source;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * Evaluates a node to a value that keeps its lines. What a function computes has the line of the call.
 *
 * @param asSent makes the text that a resource receives, from a property's name and a scalar
 */
record PlacedValues(Evaluator evaluator, BiFunction<String, JsonNode, JsonNode> asSent) {
    private static final Pattern POLICY_KEY = Pattern.compile("Policy(Document|Text)?$");

    Value of(Node node, Place place) {
        if (node instanceof Sequence sequence) {
            return list(
                    sequence.items().stream()
                            .map(item -> of(item, at(item, place)))
                            .toList(),
                    place);
        }
        if (node instanceof Mapping mapping && mapping.call().isEmpty() && !hasFunctionKey(mapping)) {
            Map<String, Value> members = new LinkedHashMap<>();
            mapping.entries()
                    .forEach(entry -> members.put(
                            entry.name(), parsedIfPolicy(entry.name(), of(entry.value(), at(entry.key(), place)))));
            return mapping(members, place);
        }
        List<Node> branches = node.call()
                .filter(call -> call.name().equals("Fn::If"))
                .map(evaluator::branches)
                .orElse(List.of());
        return branches.size() == 1 ? of(branches.get(0), place) : computed(evaluator.evaluate(node, ""), place);
    }

    /** CloudFormation takes a policy as a mapping, or as JSON in a string. One that cannot be parsed stays text. */
    private Value parsedIfPolicy(String key, Value value) {
        String text = value.text().encoded();
        if (!text.stripLeading().startsWith("{") || !POLICY_KEY.matcher(key).find()) {
            return value;
        }
        try {
            return computed(Values.literal(new Source(key, text, UTF_8, false).parse()), value.place());
        } catch (BadInputException notJson) {
            return value;
        }
    }

    private Value computed(JsonNode value, Place place) {
        if (value.isArray()) {
            return list(value.valueStream().map(item -> computed(item, place)).toList(), place);
        }
        if (value.isObject()) {
            Map<String, Value> members = new LinkedHashMap<>();
            value.properties().forEach(member -> members.put(member.getKey(), computed(member.getValue(), place)));
            return mapping(members, place);
        }
        return Value.of(new Text(asSent.apply("", value).asText()), place);
    }

    private static Value list(List<Value> items, Place place) {
        return Value.list(items.stream().filter(item -> !item.isAbsent()).toList(), place);
    }

    private static Value mapping(Map<String, Value> members, Place place) {
        members.values().removeIf(Value::isAbsent);
        return Value.mapping(members, place);
    }

    private static boolean hasFunctionKey(Mapping mapping) {
        return mapping.entries().stream().map(Entry::name).anyMatch(name -> name.startsWith("Fn::"));
    }

    private static Place at(Node node, Place place) {
        return place.withLine(node.span().line());
    }
}
