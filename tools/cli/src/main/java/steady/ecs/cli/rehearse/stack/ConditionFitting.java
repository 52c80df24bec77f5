package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckResult.Fail;
import steady.ecs.core.check.result.CheckResult.Severity;
import steady.ecs.core.check.rules.Checks;
import steady.ecs.core.check.surroundings.Surroundings;

/**
 * Chooses the stand-ins that decide conditions and mappings. If the first guesses give something that ECS would refuse,
 * it tries the other values that the template names for each parameter, and keeps those that leave fewer refusals.
 */
final class ConditionFitting {
    private static final int MOST_TRIES = 24;
    private static final Place NOWHERE = Place.inAws("");

    private ConditionFitting() {}

    /** The evaluation gets the values that are chosen so far, by what each stands in for. */
    static CheckedTemplate best(Function<Map<String, List<String>>, CheckedTemplate> evaluation) {
        Map<String, List<String>> chosen = Map.of();
        CheckedTemplate best = evaluation.apply(chosen);
        List<Map.Entry<String, String>> alternatives = alternatives(best);
        long refusals = alternatives.isEmpty() ? 0 : refusals(best);
        for (int i = 0; i < alternatives.size() && refusals > 0; i++) {
            Map<String, List<String>> tried = new HashMap<>(chosen);
            tried.put(alternatives.get(i).getKey(), List.of(alternatives.get(i).getValue()));
            Optional<CheckedTemplate> candidate = keepingResourcesOf(best, () -> evaluation.apply(tried));
            long left = candidate.map(ConditionFitting::refusals).orElse(refusals);
            if (left < refusals) {
                best = candidate.orElseThrow();
                chosen = tried;
                refusals = left;
            }
        }
        return best;
    }

    /** A value that merely leaves the refused resource out would hide its mistake. */
    private static Optional<CheckedTemplate> keepingResourcesOf(CheckedTemplate best, Supplier<CheckedTemplate> other) {
        try {
            return Optional.of(other.get())
                    .filter(candidate -> best.provisioned().stream()
                            .allMatch(resource -> candidate.provisions(resource.logicalId())));
        } catch (BadInputException e) {
            // The template cannot be evaluated with this value, so it is no better.
            return Optional.empty();
        }
    }

    private static List<Map.Entry<String, String>> alternatives(CheckedTemplate checked) {
        Template template = checked.definition().template();
        Map<String, String> guesses = checked.standIns().used();
        return template.section("Parameters").entries().stream()
                .filter(parameter -> guesses.containsKey(StandIns.PARAMETER + parameter.name()))
                .flatMap(parameter -> Stream.concat(
                                comparedWith(parameter.name(), template.section("Conditions")),
                                parameter.value().find("AllowedValues").stream()
                                        .flatMap(values -> values.children().stream()))
                        .flatMap(value -> value instanceof Scalar text ? Stream.of(text.value()) : Stream.empty())
                        .map(value -> Map.entry(StandIns.PARAMETER + parameter.name(), value)))
                .filter(alternative -> !alternative.getValue().equals(guesses.get(alternative.getKey())))
                .distinct()
                .limit(MOST_TRIES)
                .toList();
    }

    /** Both sides of each {@code Fn::Equals} that has the parameter on one side. */
    private static Stream<Node> comparedWith(String parameter, Node node) {
        List<Node> sides = node.find("Fn::Equals").map(Node::children).orElse(List.of());
        return sides.stream()
                        .anyMatch(side -> side.findScalar("Ref")
                                .filter(name -> name.text().equals(parameter))
                                .isPresent())
                ? sides.stream()
                : node.children().stream().flatMap(child -> comparedWith(parameter, child));
    }

    /** The checks see the stand-ins here, but only to compare one choice with another. */
    private static long refusals(CheckedTemplate checked) {
        Map<String, ObjectNode> definitions = checked.drafts(TaskDefinitionType.TYPE);
        List<CheckResult> results = new ArrayList<>();
        definitions.values().forEach(definition -> results.addAll(Checks.ofTaskDefinition(valueOf(definition))));
        for (ObjectNode service :
                checked.drafts(ResourceKind.SERVICE.typeName()).values()) {
            var surroundings = Surroundings.of(
                    valueOf(service),
                    new Text(checked.inputs().region()),
                    new Text(checked.inputs().account()));
            Optional.ofNullable(definitions.get(service.path("TaskDefinition").asText()))
                    .ifPresent(definition -> surroundings.taskDefinition(new Fact.Known<>(valueOf(definition))));
            results.addAll(Checks.ofService(surroundings.build()));
        }
        return results.stream()
                .filter(result -> result instanceof Fail fail && fail.severity() == Severity.ERROR)
                .count();
    }

    private static Value valueOf(JsonNode json) {
        if (json.isArray()) {
            return Value.list(json.valueStream().map(ConditionFitting::valueOf).toList(), NOWHERE);
        }
        Map<String, Value> members = new LinkedHashMap<>();
        json.forEachEntry((name, member) -> members.put(name, valueOf(member)));
        return json.isObject() ? Value.mapping(members, NOWHERE) : Value.of(new Text(json.asText()), NOWHERE);
    }
}
