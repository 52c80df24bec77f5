package steady.ecs.cli.rehearse.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.UnfitStandInException;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.eval.StackDefinition.Provisioned;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Node.Mapping;

/** Opens the nested stacks of one template. */
@RequiredArgsConstructor
final class NestedStacks {
    private static final String OUTPUTS = "Outputs.";

    private final StackSource source;
    private final StackDefinition definition;
    private final StandIns standIns;
    private final Map<String, Optional<Template>> templates = new HashMap<>();

    /** What keeps a nested stack from being rehearsed as it is written. */
    @Getter
    private final Set<String> notes = new LinkedHashSet<>();

    /** The stack that a resource is, with the parameters that it gets. Empty unless it has a local template. */
    Optional<CheckedTemplate> open(Resource resource, Provisioned provisioned) {
        return templates
                .computeIfAbsent(resource.logicalId(), id -> read(resource))
                .map(child -> {
                    Map<String, PassedValue> passed =
                            new PassedValues(definition, standIns).parameters(resource, provisioned);
                    noteMismatches(resource, child, passed.keySet());
                    try {
                        return source.nested(resource.logicalId(), child, passed)
                                .check();
                    } catch (UnfitStandInException e) {
                        // The stand-in is the nested stack's, so the parent must not correct its own of the same name.
                        throw new BadInputException(e.getMessage(), e);
                    }
                });
    }

    /** What {@code Ref} or {@code Fn::GetAtt} gives for a nested stack. Empty where a stand-in is to be invented. */
    Optional<String> valueOf(Reference reference, CheckedTemplate child, Map<String, PassedValue> outputs) {
        if (!reference.attribute().startsWith(OUTPUTS)) {
            return Optional.of(child.inputs().stackId());
        }
        String name = reference.attribute().substring(OUTPUTS.length());
        PassedValue output = outputs.get(name);
        Template template = child.definition().template();
        // A macro may add the output, and a condition that a stand-in decided may have left it out.
        if (!template.section("Outputs").has(name)
                && template.macros().isEmpty()
                && !template.section("Outputs").has(Template.MACRO)) {
            throw reference.error(child.file() + " has no output named " + name);
        }
        if (output != null && output.origin() == PassedValue.Origin.DERIVED) {
            standIns.countUse();
        }
        return Optional.ofNullable(output)
                .filter(value -> value.origin() != PassedValue.Origin.STAND_IN)
                .map(PassedValue::text);
    }

    private Optional<Template> read(Resource resource) {
        if (!NestedTemplates.TYPES.contains(resource.type())) {
            return Optional.empty();
        }
        Mapping declaration = definition.declaration(resource);
        Optional<Path> file = NestedTemplates.fileOf(source.template(), declaration);
        if (file.filter(Files::isRegularFile).isPresent()) {
            return NestedTemplates.open(source.templates(), declaration);
        }
        notes.add(resource.span() + ": the nested stack " + resource.logicalId() + " is a placeholder, since "
                + file.map(path -> path + " is not a file").orElse("its template is not a local file"));
        return Optional.empty();
    }

    private void noteMismatches(Resource resource, Template child, Set<String> passed) {
        String start = resource.span() + ": CloudFormation would refuse " + resource.logicalId() + ", which passes ";
        Mapping declared = child.section("Parameters");
        passed.stream()
                .filter(name -> !declared.has(name))
                .forEach(name -> notes.add(start + "the undeclared parameter " + name));
        declared.entries().stream()
                .filter(entry -> !passed.contains(entry.name())
                        && entry.value().find("Default").isEmpty())
                .forEach(entry -> notes.add(start + "no value for the parameter " + entry.name()));
    }
}
