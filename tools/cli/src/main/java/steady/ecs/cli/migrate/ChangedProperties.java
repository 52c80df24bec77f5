package steady.ecs.cli.migrate;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Substitution;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Values;

/**
 * The properties, as {@code Resource.Property}, that the change sets of steps 2 and 4 may list although they keep their
 * values.
 *
 * @param rewritten those in which a parameter stands for a reference to a moving resource
 * @param dependent those that refer to a resource with a property of either kind, as a scaling policy does to its target
 */
record ChangedProperties(Set<String> rewritten, Set<String> dependent) {
    /**
     * @param resources those of the deployed template
     * @param staying those that do not move, as they are rewritten
     */
    static ChangedProperties between(Mapping resources, Mapping staying) {
        ChangedProperties changed = new ChangedProperties(new LinkedHashSet<>(), new LinkedHashSet<>());
        Set<String> changedResources = new HashSet<>();
        for (Entry resource : resources.entries()) {
            Node rewritten = staying.find(resource.name()).orElse(resource.value());
            if (!isSame(resource.value(), rewritten)) {
                changedResources.add(resource.name());
                Branches.propertiesOf(resource.value())
                        .filter(old -> Branches.propertiesOf(rewritten)
                                .noneMatch(now -> now.name().equals(old.name()) && isSame(now.value(), old.value())))
                        .forEach(property -> changed.rewritten.add(resource.name() + "." + property.name()));
            }
        }
        for (int known = 0; known < changedResources.size(); ) {
            known = changedResources.size();
            resources.entries().forEach(resource -> changed.addDependent(resource, changedResources));
        }
        changed.dependent.removeAll(changed.rewritten);
        return changed;
    }

    private void addDependent(Entry resource, Set<String> changedResources) {
        Branches.propertiesOf(resource.value()).forEach(property -> {
            if (namesIn(property.value()).anyMatch(changedResources::contains)) {
                dependent.add(resource.name() + "." + property.name());
                changedResources.add(resource.name());
            }
        });
    }

    private static boolean isSame(Node one, Node other) {
        return Values.literal(one).equals(Values.literal(other));
    }

    /** The parameters and resources that are referred to, in every branch. */
    private static Stream<String> namesIn(Node node) {
        Stream<Reference> own = node.call().stream().flatMap(call -> {
            if (Reference.isReference(call)) {
                return Stream.of(Reference.of(call, name -> name instanceof Scalar text ? text.text() : "(computed)"));
            }
            return call.name().equals("Fn::Sub") ? Substitution.of(call.value()).references().stream() : Stream.empty();
        });
        return Stream.concat(own.map(Reference::name), node.children().stream().flatMap(ChangedProperties::namesIn));
    }
}
