package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.UnfitStandInException;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.simulator.support.Arns;

/**
 * A template and the values that it is evaluated with.
 *
 * @param templates those of the stacks that it is nested in, from the root's, and then its own
 * @param derived the items of each {@link PassedValue.Origin#DERIVED derived} value, by what it is passed for
 */
public record StackSource(
        List<Template> templates,
        Inputs inputs,
        Map<String, List<String>> derived,
        Function<ResourceKind, JsonNode> schemas) {
    private static final int LONGEST_NAME = 128;
    private static final int SUFFIX_LENGTH = 12;

    public static StackSource of(Template template, Inputs inputs, Function<ResourceKind, JsonNode> schemas) {
        return new StackSource(List.of(template), inputs, Map.of(), schemas);
    }

    /** Evaluates the template, again and again until its stand-ins fit. */
    public CheckedTemplate check() {
        return ConditionFitting.best(this::check);
    }

    private CheckedTemplate check(Map<String, List<String>> chosen) {
        return UnfitStandInException.untilAllFit(corrections -> {
            Map<String, List<String>> all = new HashMap<>(corrections);
            all.putAll(chosen);
            StandIns standIns = new StandIns(inputs, all, derived);
            CheckedTemplate checked = new CheckedTemplate(this, standIns);
            StandInFitting.check(checked, standIns);
            return checked;
        });
    }

    Template template() {
        return templates.get(templates.size() - 1);
    }

    /** A copy that sees other stacks' exports. A value that the user gave wins over them. */
    public StackSource importing(Map<String, PassedValue> exports) {
        Map<String, String> written = new HashMap<>(inputs.exports());
        Map<String, List<String>> allDerived = new HashMap<>(derived);
        exports.forEach((name, value) -> {
            if (value.origin() == PassedValue.Origin.WRITTEN) {
                written.putIfAbsent(name, value.text());
            } else if (value.origin() == PassedValue.Origin.DERIVED) {
                allDerived.put(StandIns.IMPORT + name, List.of(value.text()));
            }
        });
        Inputs all = new Inputs(inputs.stackName(), inputs.region(), inputs.account(), inputs.parameters(), written);
        return new StackSource(templates, all, allDerived, schemas);
    }

    /** The source of a stack that is nested in this one. */
    StackSource nested(String logicalId, Template child, Map<String, PassedValue> passed) {
        Map<String, String> written = new HashMap<>();
        Map<String, List<String>> childDerived = new HashMap<>(derived);
        childDerived.keySet().removeIf(what -> !what.startsWith(StandIns.IMPORT));
        Mapping declarations = child.section("Parameters");
        for (Entry parameter : child.section("Parameters").entries()) {
            PassedValue value = passed.get(parameter.name());
            String type = parameter.required("parameter", "Type").asText("Type");
            // What is passed for a parameter of a Parameter Store type is only the name of its value.
            if (value == null || type.startsWith("AWS::SSM::Parameter::Value")) {
                continue;
            }
            if (value.origin() == PassedValue.Origin.WRITTEN) {
                written.put(parameter.name(), value.text());
                continue;
            }
            declarations = declarations.with(
                    parameter.name(), declarations.section(parameter.name()).without("Default"));
            if (value.origin() == PassedValue.Origin.DERIVED) {
                childDerived.put(StandIns.PARAMETER + parameter.name(), items(value.text(), type));
            }
        }
        List<Template> chain = new ArrayList<>(templates);
        chain.add(new Template(child.source(), child.root().with("Parameters", declarations)));
        Inputs childInputs =
                new Inputs(nestedName(logicalId), inputs.region(), inputs.account(), written, inputs.exports());
        return new StackSource(chain, childInputs, childDerived, schemas);
    }

    private static List<String> items(String text, String parameterType) {
        return parameterType.contains("List")
                ? Stream.of(text.split(",", -1)).map(String::strip).toList()
                : List.of(text);
    }

    private String nestedName(String logicalId) {
        String start = inputs.stackName() + "-" + logicalId;
        return start.substring(0, Math.min(start.length(), LONGEST_NAME - SUFFIX_LENGTH - 1)) + "-"
                + Arns.digest(start).substring(0, SUFFIX_LENGTH).toUpperCase(Locale.ROOT);
    }
}
