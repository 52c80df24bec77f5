package steady.ecs.cli.surroundings;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.stacks.NestedTemplates;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * What the templates may do that cannot be read from them. A custom resource, a module or a stack without a local
 * template may change any resource that it is given, and an included file may hold anything.
 */
final class UnseenChanges {
    private static final Set<String> OPAQUE_TYPES = Set.of(
            "AWS::CloudFormation::CustomResource",
            "AWS::CloudFormation::StackSet",
            "AWS::ServiceCatalog::CloudFormationProvisionedProduct",
            "AWS::Serverless::Connector");

    /**
     * A resource whose effects cannot be read.
     *
     * @param texts all the text in its properties
     * @param mayBeGiven what an unknown part of that text could name
     */
    private record Opaque(DeclaredResource resource, List<String> texts, Set<DeclaredResource> mayBeGiven) {
        static Opaque of(DeclaredResource resource) {
            List<String> texts = textsIn(resource.properties()).toList();
            boolean isPartlyUnknown = texts.stream().anyMatch(text -> new Text(text).hasArbitraryPart());
            return new Opaque(
                    resource, texts, isPartlyUnknown ? resource.dependencies().collect(Collectors.toSet()) : Set.of());
        }
    }

    private final List<Opaque> opaque;
    private final Answer hasIncludes;

    UnseenChanges(List<DeclaredStack> stacks) {
        this.opaque = stacks.stream()
                .flatMap(DeclaredStack::resources)
                .filter(UnseenChanges::isOpaque)
                .map(Opaque::of)
                .toList();
        this.hasIncludes = Answer.any(stacks, stack -> {
            Template template = stack.definition().template();
            return template.section("Resources").has(Template.MACRO)
                            || template.macros().contains("AWS::Include")
                    ? Answer.unknown("the resources that a macro or a loop adds to "
                            + template.source().name())
                    : Answer.NO;
        });
    }

    /** A connector of SAM names a resource by its logical id, or is written inside it. */
    Answer mayChange(DeclaredResource resource, List<Text> names) {
        if (resource.declaration().has("Connectors")) {
            return Answer.unknown("the policies that the connectors of " + resource + " add");
        }
        return hasIncludes.or(Answer.any(opaque, other -> {
            boolean isGiven = other.mayBeGiven().contains(resource)
                    || other.texts().stream()
                            .anyMatch(text -> text.equals(resource.logicalId())
                                    || names.stream().anyMatch(name -> text.contains(name.encoded())));
            return isGiven ? Answer.unknown("what " + other.resource() + " does to " + resource) : Answer.NO;
        }));
    }

    private static boolean isOpaque(DeclaredResource resource) {
        String type = resource.type();
        return !type.startsWith("AWS::")
                || OPAQUE_TYPES.contains(type)
                || (NestedTemplates.TYPES.contains(type) && !resource.stack().hasOpened(resource));
    }

    /** All the text in a value, at any depth. */
    static Stream<String> textsIn(Value value) {
        if (!value.text().equals(Text.EMPTY)) {
            return Stream.of(value.text().encoded());
        }
        return (value.members().isEmpty() ? value.items() : value.members().values())
                .stream().flatMap(UnseenChanges::textsIn);
    }
}
