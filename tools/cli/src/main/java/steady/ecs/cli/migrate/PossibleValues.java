package steady.ecs.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Values;

/**
 * What a resource's properties can be in any stack of a template. A parameter's default is not used, since the live
 * stack may have another value. What only CloudFormation can compute is a {@link POJONode}, which prints as {@code null}
 * or, for a parameter outside any {@code Fn::If}, as its {@code Ref}.
 *
 * @param parameters the template's declarations
 */
record PossibleValues(Mapping parameters) {
    private static final JsonNode UNKNOWN = new POJONode(null);

    /** Enough values for every branch of every {@code Fn::If} to be in one of them. It is not every combination. */
    List<JsonNode> of(Node node) {
        if (Branches.isChoice(node)) {
            // A condition often keeps a parameter's value, such as an empty one, away from the property.
            PossibleValues inBranch = new PossibleValues(Mapping.EMPTY);
            return Branches.of(node)
                    .flatMap(branch -> inBranch.of(branch).stream())
                    .toList();
        }
        if (node.call().isPresent() || node.find(Template.MACRO).isPresent()) {
            return List.of(parameter(node).orElse(UNKNOWN));
        }
        if (node instanceof Scalar scalar) {
            boolean isUnknown = scalar.isNull() || scalar.text().contains("{{resolve:");
            return List.of(isUnknown ? UNKNOWN : Values.text(scalar.value()));
        }
        return node instanceof Sequence list ? ofList(list) : ofMapping((Mapping) node);
    }

    private Optional<JsonNode> parameter(Node call) {
        return call.findScalar("Ref")
                .map(Scalar::text)
                .filter(name -> parameters
                        .find(name)
                        .flatMap(declaration -> declaration.findScalar("Type"))
                        .filter(type -> !type.text().contains("List"))
                        .isPresent())
                .map(name -> new POJONode(Map.of("Ref", name)));
    }

    private List<JsonNode> ofList(Sequence list) {
        List<List<JsonNode>> items =
                new ArrayList<>(list.items().stream().map(this::of).toList());
        if (list.items().stream().flatMap(Branches::of).anyMatch(Branches::isNoValue)) {
            // An unknown item keeps the list's length from being judged.
            items.add(List.of(UNKNOWN));
        }
        return combine(items, choice -> {
            ArrayNode array = Values.array();
            items.forEach(values -> array.add(pick(values, choice)));
            return array;
        });
    }

    private List<JsonNode> ofMapping(Mapping mapping) {
        Map<String, List<JsonNode>> members = new LinkedHashMap<>();
        mapping.entries().stream()
                .filter(entry -> !Branches.isNoValue(entry.value()))
                .forEach(entry -> members.put(entry.name(), of(entry.value())));
        return combine(List.copyOf(members.values()), choice -> {
            ObjectNode object = Values.object();
            members.forEach((name, values) -> object.set(name, pick(values, choice)));
            return object;
        });
    }

    private static List<JsonNode> combine(List<List<JsonNode>> parts, IntFunction<JsonNode> whole) {
        int count = parts.stream().mapToInt(List::size).max().orElse(1);
        return IntStream.range(0, count).mapToObj(whole).toList();
    }

    private static JsonNode pick(List<JsonNode> values, int choice) {
        return values.get(Math.min(choice, values.size() - 1));
    }
}
