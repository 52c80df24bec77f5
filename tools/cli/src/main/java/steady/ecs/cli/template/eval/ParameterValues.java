package steady.ecs.cli.template.eval;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.StandIn;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.standin.ContainerMatching;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Values;

/** The value of each parameter: the one given, else its default, else a stand-in. */
@RequiredArgsConstructor
final class ParameterValues {
    /** Functions that return their argument, or a whole item of it. */
    private static final Set<String> TRANSPARENT = Set.of("Fn::If", "Fn::Select", "Fn::Split");

    private final Map<String, JsonNode> values = new HashMap<>();
    private final Map<String, StandIn> invented = new HashMap<>();
    private final StandIns standIns;

    static ParameterValues resolve(Template template, StandIns standIns) {
        Map<String, String> hints = new HashMap<>();
        template.section("Resources").children().stream()
                .filter(ParameterValues::belongsToEcs)
                .forEach(resource -> findUses(resource, "", hints));
        Map<String, String> given = standIns.inputs().parameters();
        ParameterValues parameters = new ParameterValues(standIns);
        List<ParameterDeclaration> withoutValue = new ArrayList<>();
        for (Entry entry : template.section("Parameters").entries()) {
            ParameterDeclaration parameter = ParameterDeclaration.of(entry);
            parameter
                    .choose(Optional.ofNullable(given.get(entry.name())))
                    .ifPresentOrElse(items -> parameters.add(parameter, items), () -> withoutValue.add(parameter));
        }
        ContainerMatching containers = new ContainerMatching(template);
        for (ParameterDeclaration parameter : withoutValue) {
            parameters.addStandIn(parameter, containers, hints.getOrDefault(parameter.name(), ""));
        }
        return parameters;
    }

    Optional<JsonNode> find(String name) {
        Optional.ofNullable(invented.get(name)).ifPresent(standIns::use);
        return Optional.ofNullable(values.get(name));
    }

    private void add(ParameterDeclaration parameter, List<String> items) {
        values.put(parameter.name(), parameter.isList() ? Values.texts(items) : Values.text(items.get(0)));
    }

    private void addStandIn(ParameterDeclaration parameter, ContainerMatching containers, String hint) {
        String name = parameter.name();
        String what = StandIns.PARAMETER + name;
        List<String> items = standIns.parameter(
                name,
                () -> standIns.corrections(what).stream()
                        .filter(parameter::allows)
                        .findFirst()
                        .or(() -> containers.valueFor(name, values))
                        .map(List::of)
                        .orElseGet(() -> parameter.standIn(hint, standIns)));
        invented.put(name, new StandIn(what, "--parameter " + name + "=VALUE", String.join(",", items)));
        standIns.record(what, String.join(",", items));
        add(parameter, items);
    }

    private static boolean belongsToEcs(Node resource) {
        // A loop is a list, and may hold resources of any type.
        Optional<String> type = resource.findScalar("Type").map(Scalar::text);
        return !(resource instanceof Mapping) || type.orElse("").contains("::ECS::");
    }

    /** Notes the property that each parameter is the whole value of, since that says what a stand-in must look like. */
    private static void findUses(Node node, String property, Map<String, String> hints) {
        if (!(node instanceof Mapping mapping)) {
            node.children().forEach(child -> findUses(child, property, hints));
            return;
        }
        for (Entry entry : mapping.entries()) {
            if (entry.value() instanceof Scalar argument) {
                boolean whole = entry.name().equals("Ref") || argument.text().matches("\\$\\{\\w+}");
                if (whole && StandIns.knows(property)) {
                    hints.putIfAbsent(argument.text().replaceAll("[${}]", ""), property);
                }
            } else {
                findUses(entry.value(), TRANSPARENT.contains(entry.name()) ? property : entry.name(), hints);
            }
        }
    }
}
