package steady.ecs.cli.template;

import java.util.List;
import java.util.function.Function;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Span;

/**
 * A use of a parameter or resource by {@code Ref}, {@code Fn::GetAtt} or a variable of {@code Fn::Sub}.
 *
 * @param attribute empty for {@code Ref}
 */
public record Reference(String name, String attribute, Span span) {
    /** Reads {@code Name} or {@code Name.Attribute}. */
    public static Reference parse(String text, Span span) {
        int dot = text.indexOf('.');
        return dot < 0
                ? new Reference(text, "", span)
                : new Reference(text.substring(0, dot), text.substring(dot + 1), span);
    }

    public static boolean isReference(Entry call) {
        return call.name().equals("Ref") || call.name().equals("Fn::GetAtt");
    }

    /**
     * Reads a call of {@code Ref} or {@code Fn::GetAtt}.
     *
     * @param text evaluates a name, which the language extensions allow to be computed
     */
    public static Reference of(Entry call, Function<Node, String> text) {
        Node argument = call.value();
        if (call.name().equals("Ref")) {
            return new Reference(text.apply(argument), "", argument.span());
        }
        List<Node> parts = argument.oneOrMany();
        Reference reference = parse(String.join(".", parts.stream().map(text).toList()), argument.span());
        if (reference.attribute().isEmpty()) {
            throw argument.error("Fn::GetAtt takes a resource and an attribute, such as Service.Name");
        }
        return reference;
    }

    /** An error that names this reference's file and line. */
    public BadInputException error(String cause) {
        return span.error(cause);
    }

    /** Refuses an attribute that the resource's type does not have. */
    public void requireAttributeAmong(List<String> attributes) {
        if (!attribute.isEmpty() && !attributes.contains(attribute)) {
            String others = attributes.isEmpty() ? "" : ", only " + String.join(" and ", attributes);
            throw error(name + " has no attribute " + attribute + others);
        }
    }

    @Override
    public String toString() {
        return attribute.isEmpty() ? name : name + "." + attribute;
    }
}
