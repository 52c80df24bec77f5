package steady.ecs.cli.surroundings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.cli.template.standin.UnknownValues;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/** A stack with its nested stacks, evaluated with every missing value left unknown. */
public final class DeclaredStack implements StackDefinition.Provisioned {
    private static final String OUTPUTS = "Outputs.";

    /** Tells it from every other stack: the root's number, then the logical ids that lead here, joined by slashes. */
    @Getter
    private final String key;

    @Getter
    private final Inputs inputs;

    @Getter
    private final StackDefinition definition;

    /** The resource of the parent stack that this stack is. */
    @Getter
    private final Optional<DeclaredResource> nestedAs;

    /** The root stacks that this stack's root imports from. */
    @Getter
    private final List<DeclaredStack> exporters;

    private final Map<String, DeclaredResource> resources = new LinkedHashMap<>();
    private final Map<String, DeclaredStack> children = new LinkedHashMap<>();
    private Map<String, String> outputs;

    DeclaredStack(String key, Template template, Inputs inputs, List<DeclaredStack> exporters) {
        this(key, List.of(template), inputs, exporters, Optional.empty(), new AtomicInteger());
    }

    private DeclaredStack(
            String key,
            List<Template> templates,
            Inputs inputs,
            List<DeclaredStack> exporters,
            Optional<DeclaredResource> nestedAs,
            AtomicInteger nestedStacks) {
        this.key = key;
        this.inputs = inputs;
        this.exporters = exporters;
        this.nestedAs = nestedAs;
        this.definition = new StackDefinition(
                templates.get(templates.size() - 1), new UnknownValues(inputs, key, nestedAs.isEmpty()));
        for (Resource resource : definition.resources()) {
            DeclaredResource declared = new DeclaredResource(this, resource);
            resources.put(resource.logicalId(), declared);
            NestedTemplates.open(templates, definition.declaration(resource))
                    .ifPresent(child -> addChild(declared, templates, child, nestedStacks));
        }
    }

    private void addChild(DeclaredResource resource, List<Template> ancestors, Template child, AtomicInteger count) {
        NestedTemplates.checkResourceCount(
                count.addAndGet(1 + child.section("Resources").entries().size()), resource::error);
        String childKey = key + "/" + resource.logicalId();
        String name = inputs.stackName() + "-" + resource.logicalId() + "-"
                + Text.generated(childKey, "").encoded();
        Inputs childInputs =
                new Inputs(name, inputs.region(), inputs.account(), parametersFor(child, resource), inputs.exports());
        List<Template> templates = new ArrayList<>(ancestors);
        templates.add(child);
        children.put(
                resource.logicalId(),
                new DeclaredStack(childKey, templates, childInputs, exporters, Optional.of(resource), count));
    }

    /** What is passed for a parameter of a Parameter Store type is only the name of its value. */
    private static Map<String, String> parametersFor(Template child, DeclaredResource resource) {
        Map<String, String> values = new HashMap<>();
        child.section("Parameters").entries().forEach(parameter -> {
            Value passed = resource.properties().get("Parameters");
            boolean isPassed = passed.isUnknown() || passed.members().containsKey(parameter.name());
            boolean isLookedUp = parameter.value().findScalar("Type").stream()
                    .anyMatch(type -> type.text().startsWith("AWS::SSM::Parameter::Value"));
            if (isPassed && !isLookedUp) {
                values.put(
                        parameter.name(),
                        passed.get(parameter.name()).items().stream()
                                .map(item -> item.text().encoded())
                                .collect(Collectors.joining(",")));
            }
        });
        return values;
    }

    @Override
    public Optional<String> valueOf(Reference reference) {
        return Optional.ofNullable(children.get(reference.name()))
                .filter(child -> reference.attribute().startsWith(OUTPUTS))
                .map(child -> child.outputs().get(reference.attribute().substring(OUTPUTS.length())));
    }

    private Map<String, String> outputs() {
        if (outputs == null) {
            outputs = definition.outputs(this);
        }
        return outputs;
    }

    /** This stack, and the stacks nested in it at any depth. */
    public Stream<DeclaredStack> withNested() {
        return Stream.concat(Stream.of(this), children.values().stream().flatMap(DeclaredStack::withNested));
    }

    /** Its own resources, without those of nested stacks. */
    public Stream<DeclaredResource> resources() {
        return resources.values().stream();
    }

    public DeclaredResource resource(String logicalId) {
        return resources.get(logicalId);
    }

    /** The resources of a nested stack, at any depth. Any other resource has none. */
    Stream<DeclaredResource> resourcesNestedIn(DeclaredResource resource) {
        return Stream.ofNullable(children.get(resource.logicalId()))
                .flatMap(DeclaredStack::withNested)
                .flatMap(DeclaredStack::resources);
    }

    boolean hasOpened(DeclaredResource resource) {
        return children.containsKey(resource.logicalId());
    }

    /** The values that it and its nested stacks export, by name. */
    Map<String, String> exports() {
        Map<String, String> exports = new LinkedHashMap<>();
        withNested()
                .forEach(stack -> stack.definition
                        .exports(stack)
                        .forEach((name, output) ->
                                exports.put(name, stack.outputs().get(output))));
        return exports;
    }

    Set<String> imports() {
        return withNested()
                .flatMap(stack -> stack.definition.imports(stack).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
