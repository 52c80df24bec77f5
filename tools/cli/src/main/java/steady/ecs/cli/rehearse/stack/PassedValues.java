package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.InventedText;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.eval.StackDefinition.Provisioned;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Mapping;

/** Evaluates what a stack gives to other stacks, and tells how much of each value is invented. */
@RequiredArgsConstructor
final class PassedValues {
    private final StackDefinition definition;
    private final StandIns standIns;

    /** The parameters that a resource passes to its nested stack. */
    Map<String, PassedValue> parameters(Resource stack, Provisioned provisioned) {
        Node written = stack.properties().find("Parameters").orElse(Mapping.EMPTY);
        Map<String, PassedValue> values = new LinkedHashMap<>();
        if (written instanceof Mapping mapping && mapping.call().isEmpty()) {
            // One at a time, so that an invented value does not make the others look invented.
            mapping.entries()
                    .forEach(entry -> values.putAll(
                            evaluate(Mapping.of(List.of(entry), entry.key().span()), provisioned)));
        } else {
            values.putAll(evaluate(written, provisioned));
        }
        return values;
    }

    /** The stack's outputs, without those whose condition is false. */
    Map<String, PassedValue> outputs(Provisioned provisioned) {
        Mapping declared = definition.template().section("Outputs");
        Map<String, PassedValue> values = new LinkedHashMap<>();
        for (String name : definition.outputs(provisioned).keySet()) {
            Node value = declared.byName().get(name).required("output", "Value");
            values.putAll(evaluate(Mapping.EMPTY.with(name, value), provisioned));
        }
        return values;
    }

    private Map<String, PassedValue> evaluate(Node mapping, Provisioned provisioned) {
        Resource holder = new Resource("", "", mapping, Set.of(), "", "", mapping.span());
        int uses = standIns.uses();
        ObjectNode evaluated = definition.properties(holder, provisioned);
        boolean isInvented = standIns.uses() != uses;
        Map<String, PassedValue> values = new LinkedHashMap<>();
        evaluated.forEachEntry((name, value) -> {
            String text = value.isArray()
                    ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                    : value.asText();
            boolean isStandIn = InventedText.originsOf(value)
                    .anyMatch(origin -> origin.value().equals(text) && !standIns.isDerived(origin.what()));
            PassedValue.Origin partly = isInvented ? PassedValue.Origin.DERIVED : PassedValue.Origin.WRITTEN;
            values.put(name, new PassedValue(text, isStandIn ? PassedValue.Origin.STAND_IN : partly));
        });
        return values;
    }
}
