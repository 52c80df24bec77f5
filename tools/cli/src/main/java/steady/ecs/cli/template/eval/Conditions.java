package steady.ecs.cli.template.eval;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.InventedText;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Limits;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;

/** Evaluates a template's conditions, each once. */
@RequiredArgsConstructor
final class Conditions {
    private final Mapping declared;
    private final Evaluator evaluator;
    private final Map<String, Answer> results = new HashMap<>();
    private final List<String> beingEvaluated = new ArrayList<>();
    private int depth;

    /** Whether the condition that {@code nameNode} names is true. It is unknown only if a value is. */
    Answer holds(Node nameNode) {
        String name = evaluator.text(nameNode);
        if (!declared.has(name) && declared.has(Template.MACRO)) {
            return Answer.unknown("the processed template, which has condition " + name);
        }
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

    Answer test(Node expression) {
        Limits.checkNesting(++depth, expression.span());
        Answer result =
                (expression instanceof Mapping mapping && mapping.entries().size() == 1)
                        ? apply(mapping.entries().iterator().next(), expression)
                        : asBoolean(expression);
        depth--;
        return result;
    }

    private Answer apply(Entry call, Node expression) {
        return switch (call.name()) {
            case "Condition" -> holds(call.value());
            case "Fn::Not" -> test(Evaluator.arguments(call, 1, 1).get(0)).not();
            case "Fn::And" -> Answer.all(testEach(call), Function.identity());
            case "Fn::Or" -> Answer.any(testEach(call), Function.identity());
            case "Fn::Equals" -> {
                List<Node> sides = Evaluator.arguments(call, 2, 2);
                yield areEqual(asStrings(sides.get(0)), asStrings(sides.get(1)));
            }
            default -> asBoolean(expression);
        };
    }

    /** Evaluates every operand, so that a mistake in a later operand is reported whatever the parameters are. */
    private List<Answer> testEach(Entry call) {
        return Evaluator.arguments(call, 1, 10).stream().map(this::test).toList();
    }

    private static Answer areEqual(JsonNode left, JsonNode right) {
        if (left.isTextual() && right.isTextual()) {
            return new Text(left.asText()).equalTo(new Text(right.asText()));
        }
        Text both = Evaluator.allText(Values.array().add(left).add(right));
        return both.isKnown() ? Answer.of(left.equals(right)) : Answer.unknown(both.needs());
    }

    private JsonNode asStrings(Node side) {
        return Values.mapScalars(evaluator.evaluate(side, ""), "", (property, scalar) -> Values.text(scalar.asText()));
    }

    private Answer asBoolean(Node expression) {
        JsonNode result = evaluator.evaluate(expression, "");
        String value = result.asText();
        if (!new Text(value).isKnown()) {
            return Answer.unknown(new Text(value).needs());
        }
        if (!value.equals("true") && !value.equals("false")) {
            String advice = expression instanceof Scalar ? "; to use another condition, write !Condition " + value : "";
            throw InventedText.refusal(
                    result, expression.error("a condition must be true or false" + advice), List.of("true", "false"));
        }
        return Answer.of(value.equals("true"));
    }
}
