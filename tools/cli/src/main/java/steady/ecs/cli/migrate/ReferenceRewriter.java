package steady.ecs.cli.migrate;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Reference;
import steady.ecs.cli.template.Substitution;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;

/**
 * Turns each reference to a moving resource into a parameter, so that the template is valid without that resource. If
 * the parameter gets the same value, no other resource or export changes, and neither do the stacks that import one.
 */
@RequiredArgsConstructor
final class ReferenceRewriter {
    private final Template template;
    private final Map<String, ResourceKind> moving;
    private final Set<String> reserved = new HashSet<>();

    /** The name of the parameter that stands for each reference met so far, such as {@code Service.Name}. */
    @Getter
    private final Map<String, String> parameters = new LinkedHashMap<>();

    /** Rewrites a resource that stays, and drops the moving ones from its {@code DependsOn}. */
    Node resource(Node resource) {
        Mapping body = rewrite(resource).asMapping("a resource");
        List<Node> before = body.oneOrMany("DependsOn");
        List<Node> after = before.stream()
                .filter(name -> !moving.containsKey(plainName(name)))
                .toList();
        if (after.size() == before.size()) {
            return body;
        }
        return after.isEmpty() ? body.without("DependsOn") : body.with("DependsOn", new Sequence(after, body.span()));
    }

    Node rewrite(Node node) {
        Entry call = node.call().orElse(null);
        if (call != null && Reference.isReference(call)) {
            return parameterFor(Reference.of(call, ReferenceRewriter::plainName))
                    .<Node>map(name -> Mapping.EMPTY.with("Ref", Scalar.of(name)))
                    .orElse(node);
        }
        if (call != null && call.name().equals("Fn::Sub")) {
            return Mapping.EMPTY.with("Fn::Sub", substitution(Substitution.of(call.value())));
        }
        return node.mapChildren(this::rewrite);
    }

    private Node substitution(Substitution sub) {
        Node text = Scalar.of(sub.replaceVariables(variable -> {
            Optional<String> parameter = sub.variables().has(variable)
                    ? Optional.empty()
                    : parameterFor(Reference.parse(variable, sub.span()));
            return "${" + parameter.orElse(variable) + "}";
        }));
        return sub.variables().entries().isEmpty()
                ? text
                : new Sequence(List.of(text, sub.variables().mapChildren(this::rewrite)), sub.span());
    }

    private Optional<String> parameterFor(Reference reference) {
        return Optional.ofNullable(moving.get(reference.name())).map(kind -> {
            reference.requireAttributeAmong(kind.attributes());
            return addParameter(reference);
        });
    }

    /** The name of the parameter that stands for a reference. */
    String addParameter(Reference reference) {
        return parameters.computeIfAbsent(
                reference.toString(), key -> unusedName("Moved" + reference.name() + reference.attribute()));
    }

    /** Reserves a logical id that nothing in the template has. */
    String unusedName(String wanted) {
        String name = wanted;
        for (int n = 2; isDeclared(name) || !reserved.add(name); n++) {
            name = wanted + n;
        }
        return name;
    }

    private boolean isDeclared(String name) {
        return Stream.of("Parameters", "Resources", "Outputs")
                .anyMatch(section -> template.section(section).has(name));
    }

    private static String plainName(Node name) {
        if (name instanceof Scalar scalar) {
            return scalar.text();
        }
        throw name.error("this name is computed, so the plan cannot tell whether it means a resource that moves;"
                + " write it out");
    }
}
