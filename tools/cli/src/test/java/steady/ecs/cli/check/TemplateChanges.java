package steady.ecs.cli.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;
import steady.ecs.cli.template.syntax.Span;

/** Random changes to a template that leave the stack as it is, or only take knowledge of it away. */
final class TemplateChanges {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.]+)}");

    private final Random random;
    private String log = "";
    private int names;

    TemplateChanges(Random random) {
        this.random = random;
    }

    /** What the last change hid. */
    String log() {
        return log;
    }

    Mapping reorder(Mapping template) {
        List<Entry> resources = new ArrayList<>(template.section("Resources").entries());
        Collections.shuffle(resources, random);
        return template.with("Resources", Mapping.of(resources, Span.GENERATED));
    }

    Mapping rename(Mapping template) {
        Map<String, String> renamed = new HashMap<>();
        List<Entry> resources = new ArrayList<>();
        for (Entry resource : template.section("Resources").entries()) {
            String name = resource.name().contains(":") ? resource.name() : "R" + random.nextInt(1000) + "x" + names++;
            renamed.put(resource.name(), name);
            resources.add(new Entry(Scalar.of(name), resource.value()));
        }
        return (Mapping) rewrite(template.with("Resources", Mapping.of(resources, Span.GENERATED)), reference -> {
            String name = reference.split("\\.", 2)[0];
            return renamed.getOrDefault(name, name) + reference.substring(name.length());
        });
    }

    /**
     * Moves a resource out of the template, and gives a parameter for each of its values that is used. It must be one
     * that others refer to: a route, say, would simply be gone.
     */
    Mapping hideResource(Mapping template) {
        Set<String> used = new LinkedHashSet<>();
        rewrite(
                template.with(
                        "Resources", template.section("Resources").mapChildren(TemplateChanges::withoutDependsOn)),
                reference -> {
                    used.add(reference);
                    return reference;
                });
        List<String> candidates = used.stream()
                .map(reference -> reference.split("\\.", 2)[0])
                .filter(name -> template.section("Resources").has(name) && canBeOutside(template, name))
                .distinct()
                .toList();
        String hidden = candidates.get(random.nextInt(candidates.size()));
        log += " " + hidden;
        Mapping changed =
                template.with("Resources", template.section("Resources").without(hidden));
        for (String reference : used) {
            if (isTo(hidden, reference)) {
                changed = withParameter(changed, parameterFor(reference));
            }
        }
        Node resources = changed.section("Resources").mapChildren(resource -> withoutWaitingFor(hidden, resource));
        return (Mapping) rewrite(
                changed.with("Resources", resources),
                reference -> isTo(hidden, reference) ? parameterFor(reference) : reference);
    }

    /** A listener that is elsewhere could not forward to a target group that is made here. */
    private static boolean canBeOutside(Mapping template, String name) {
        return template.section("Resources").section(name).findScalar("Type").stream()
                .noneMatch(type -> type.text().endsWith("::Listener"));
    }

    /** Replaces one value in a resource's properties, at any depth, by a choice that cannot be decided. */
    Mapping hideValue(Mapping template) {
        Node resources = template.section("Resources");
        List<Node> values = resources.children().stream()
                .flatMap(resource -> resource.find("Properties").stream())
                .flatMap(TemplateChanges::valuesIn)
                .toList();
        Node hidden = values.get(random.nextInt(values.size()));
        log = "the value at " + hidden.span();
        Node choice = call(
                "Fn::If",
                new Sequence(
                        List.of(Scalar.of("Undecided"), hidden, call("Ref", Scalar.of("Outside"))), Span.GENERATED));
        return template.with("Resources", replace(resources, hidden, choice));
    }

    private static Stream<Node> valuesIn(Node node) {
        return node.call().isPresent()
                ? Stream.empty()
                : node.children().stream().flatMap(child -> Stream.concat(Stream.of(child), valuesIn(child)));
    }

    @SuppressWarnings("ReferenceEquality") // Equal values elsewhere must stay.
    private static Node replace(Node node, Node old, Node replacement) {
        return node == old ? replacement : node.mapChildren(child -> replace(child, old, replacement));
    }

    private static boolean isTo(String resource, String reference) {
        return reference.equals(resource) || reference.startsWith(resource + ".");
    }

    private static String parameterFor(String reference) {
        return "Hidden" + reference.replace(".", "");
    }

    private static Mapping withParameter(Mapping template, String name) {
        return template.with(
                "Parameters", template.section("Parameters").with(name, call("Type", Scalar.of("String"))));
    }

    private static Node withoutDependsOn(Node resource) {
        return resource instanceof Mapping mapping ? mapping.without("DependsOn") : resource;
    }

    private static Node withoutWaitingFor(String hidden, Node resource) {
        if (!(resource instanceof Mapping mapping)) {
            return resource;
        }
        List<Node> kept = mapping.oneOrMany("DependsOn").stream()
                .filter(name -> !name.asText("a name").equals(hidden))
                .toList();
        return kept.isEmpty()
                ? mapping.without("DependsOn")
                : mapping.with("DependsOn", new Sequence(kept, Span.GENERATED));
    }

    /** Changes each reference, given as {@code Name} or {@code Name.Attribute}. */
    private static Node rewrite(Node node, UnaryOperator<String> change) {
        Optional<Entry> call = node.call();
        String function = call.map(Entry::name).orElse("");
        if (function.equals("Ref") || function.equals("Fn::GetAtt")) {
            String changed = change.apply(String.join(
                    ".",
                    call.get().value().oneOrMany().stream()
                            .map(part -> part.asText("a name"))
                            .toList()));
            return call(changed.contains(".") ? "Fn::GetAtt" : "Ref", Scalar.of(changed));
        }
        if (function.equals("Fn::Sub")) {
            List<Node> parts = new ArrayList<>(call.get().value().oneOrMany());
            parts.set(
                    0,
                    Scalar.of(VARIABLE.matcher(parts.get(0).asText("text"))
                            .replaceAll(variable ->
                                    Matcher.quoteReplacement("${" + change.apply(variable.group(1)) + "}"))));
            parts.replaceAll(part -> rewrite(part, change));
            return call(function, parts.size() == 1 ? parts.get(0) : new Sequence(parts, Span.GENERATED));
        }
        Node changed = node.mapChildren(child -> rewrite(child, change));
        if (changed instanceof Mapping resource && resource.has("Type") && resource.has("DependsOn")) {
            List<Node> names = resource.oneOrMany("DependsOn").stream()
                    .<Node>map(name -> Scalar.of(change.apply(name.asText("a name"))))
                    .toList();
            return resource.with("DependsOn", new Sequence(names, Span.GENERATED));
        }
        return changed;
    }

    private static Mapping call(String key, Node value) {
        return Mapping.EMPTY.with(key, value);
    }
}
