package steady.ecs.cli.migrate;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.eval.Loops;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Values;

/**
 * Swaps the two types by editing the template's text, so that every other byte stays. It makes the same change to the
 * parsed template, and refuses unless the two agree.
 */
@RequiredArgsConstructor
final class TypeSwap {
    /**
     * The changed template.
     *
     * @param swapped the kinds of the resources that moved
     * @param nestedStacks the declarations whose own templates are not changed here
     * @param notes what else the user should know
     */
    record Result(Template template, Set<ResourceKind> swapped, List<Entry> nestedStacks, List<String> notes) {
        boolean hasChanged() {
            return !swapped.isEmpty();
        }
    }

    private static final String PRE_DEPLOY_TASK = "PreDeployTask";

    private final Direction direction;
    private final TextEdits edits;
    private final List<String> notes = new ArrayList<>();
    private final List<Entry> nestedStacks = new ArrayList<>();
    private final Set<ResourceKind> swapped = EnumSet.noneOf(ResourceKind.class);

    static Result apply(Template template, Direction direction) {
        TypeSwap swap = new TypeSwap(direction, new TextEdits(template.source().text()));
        Mapping expected = template.root().with("Resources", swap.resources(template.section("Resources")));
        Template edited = reread(template, swap.edits.result())
                .filter(result -> Values.literal(result.root()).equals(Values.literal(expected)))
                .orElseThrow(() -> new BadInputException(template.source().name()
                        + ": editing the types in place would change other values too, which happens when a YAML"
                        + " anchor shares them; write out the aliases of those resources first"));
        if (direction == Direction.TO_STEADY && template.macros().contains("AWS::CodeDeployBlueGreen")) {
            swap.notes.add(template.source().name()
                    + ": the AWS::CodeDeployBlueGreen hook only recognises the native service type");
        }
        return new Result(edited, swap.swapped, swap.nestedStacks, swap.notes);
    }

    private static Optional<Template> reread(Template template, String text) {
        try {
            return Optional.of(Template.of(template.source().withText(text)));
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }

    private Mapping resources(Mapping resources) {
        List<Entry> changed = resources.entries().stream()
                .map(entry -> new Entry(entry.key(), Loops.isLoop(entry) ? loop(entry) : resource(entry)))
                .toList();
        return Mapping.of(changed, resources.span());
    }

    private Node loop(Entry loop) {
        List<Node> parts = new ArrayList<>(loop.value().asList(loop.name()));
        if (parts.size() == 3 && parts.get(2) instanceof Mapping fragment) {
            parts.set(2, resources(fragment));
        }
        return new Sequence(parts, loop.value().span());
    }

    private Node resource(Entry entry) {
        if (entry.name().equals(Template.MACRO)) {
            notes.add(
                    entry.key().span() + ": what Fn::Transform brings in is not migrated, nor searched for references");
        }
        if (!(entry.value() instanceof Mapping body && body.find("Type").orElse(null) instanceof Scalar written)) {
            return entry.value();
        }
        if (written.text().endsWith("::MODULE")) {
            notes.add(written.span() + ": " + entry.name() + " is a module; migrate its fragment separately");
        } else if (NestedTemplates.TYPES.contains(written.text())) {
            nestedStacks.add(entry);
        }
        ResourceKind kind = direction.movable(body).orElse(null);
        if (kind == null) {
            return body;
        }
        swapped.add(kind);
        edits.replaceScalar(written, direction.to(kind));
        Mapping moved = body.with("Type", Scalar.of(direction.to(kind)));
        if (direction == Direction.TO_STEADY) {
            return moved;
        }
        refusePreDeployTask(entry);
        return withoutAddedProperty(entry.name(), moved, kind);
    }

    /** Without it, the next deployment would start new code on a database that nothing has migrated. */
    private static void refusePreDeployTask(Entry resource) {
        Optional<Entry> task = property(resource.value(), PRE_DEPLOY_TASK);
        if (task.isPresent()) {
            throw task.get()
                    .key()
                    .error(resource.name() + " has a PreDeployTask, which " + ResourceKind.SERVICE.nativeName()
                            + " cannot run. Run its command in some other way before each deployment, and remove the"
                            + " property first");
        }
    }

    private static Optional<Entry> property(Node resource, String name) {
        return Branches.propertiesOf(resource)
                .filter(property -> property.name().equals(name))
                .findFirst();
    }

    private Mapping withoutAddedProperty(String logicalId, Mapping resource, ResourceKind kind) {
        String name = kind.addedProperty();
        Entry added = property(resource, name).orElse(null);
        if (added == null) {
            return resource;
        }
        Mapping properties = resource.section("Properties");
        if (Branches.isChoice(properties)) {
            // Taking a property out of a branch may leave no branch, so that is left to the author.
            String cause = "remove %s from this branch of Fn::If, since %s has no such property";
            throw added.key().error(cause.formatted(name, kind.nativeName()));
        }
        String consequence = kind == ResourceKind.CLUSTER
                ? "a native cluster must be empty before it is deleted"
                : "a native service waits for ECS alone, so consider a DeploymentCircuitBreaker";
        notes.add("%s: removed %s from %s, since %s has no such property; %s"
                .formatted(added.key().span(), name, logicalId, kind.nativeName(), consequence));
        if (properties.entries().size() == 1) {
            edits.remove(resource.byName().get("Properties"));
            return resource.without("Properties");
        }
        edits.remove(added);
        return resource.with("Properties", properties.without(name));
    }
}
