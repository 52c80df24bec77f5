package steady.ecs.cli.template.eval;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.InventedText;
import steady.ecs.cli.template.syntax.Limits;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Values;

/** Evaluates a template's conditions, each once. */
@RequiredArgsConstructor
final class Conditions {
    private final Mapping declared;
    private final Evaluator evaluator;
    private final Map<String, Boolean> results = new HashMap<>();
    private final List<String> beingEvaluated = new ArrayList<>();
    private int depth;

    /** Whether the condition that {@code nameNode} names is true. */
    boolean holds(Node nameNode) {
        String name = evaluator.text(nameNode);
        if (!results.containsKey(name)) {
            Node expression =
                    declared.find(name).orElseThrow(() -> nameNode.error("there is no condition named " + name));
            if (beingEvaluated.contains(name)) {
                String cycle = String.join(
                        " -> ", beingEvaluated.subList(beingEvaluated.indexOf(name), beingEvaluated.size()));
                throw nameNode.error("circular conditions: " + cycle + " -> " + name);
            }
            beingEvaluated.add(name);
            results.put(name, test(expression));
            beingEvaluated.remove(name);
        }
        return results.get(name);
    }

    boolean test(Node expression) {
        Limits.checkNesting(++depth, expression.span());
        boolean result =
                (expression instanceof Mapping mapping && mapping.entries().size() == 1)
                        ? apply(mapping.entries().iterator().next(), expression)
                        : asBoolean(expression);
        depth--;
        return result;
    }

    private boolean apply(Entry call, Node expression) {
        return switch (call.name()) {
            case "Condition" -> holds(call.value());
            case "Fn::Not" -> !test(Evaluator.arguments(call, 1, 1).get(0));
            case "Fn::And" -> !testEach(call).contains(false);
            case "Fn::Or" -> testEach(call).contains(true);
            case "Fn::Equals" -> {
                List<Node> sides = Evaluator.arguments(call, 2, 2);
                yield asStrings(sides.get(0)).equals(asStrings(sides.get(1)));
            }
            default -> asBoolean(expression);
        };
    }

    /** Evaluates every operand, so that a mistake in a later operand is reported whatever the parameters are. */
    private List<Boolean> testEach(Entry call) {
        return Evaluator.arguments(call, 1, 10).stream().map(this::test).toList();
    }

    private JsonNode asStrings(Node side) {
        return Values.mapScalars(evaluator.evaluate(side, ""), "", (property, scalar) -> Values.text(scalar.asText()));
    }

    private boolean asBoolean(Node expression) {
        JsonNode result = evaluator.evaluate(expression, "");
        String value = result.asText();
        if (!value.equals("true") && !value.equals("false")) {
            String advice = expression instanceof Scalar ? "; to use another condition, write !Condition " + value : "";
            throw InventedText.refusal(
                    result, expression.error("a condition must be true or false" + advice), List.of("true", "false"));
        }
        return value.equals("true");
    }
}
