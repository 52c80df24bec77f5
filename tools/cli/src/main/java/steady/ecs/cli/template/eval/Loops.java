package steady.ecs.cli.template.eval;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.Inputs;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.standin.StandIns;
import steady.ecs.cli.template.syntax.Limits;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Span;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.fact.Text;

/** Expands every {@code Fn::ForEach}. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Loops {
    private static final String PREFIX = "Fn::ForEach::";
    private static final Pattern IDENTIFIER = Pattern.compile("([$&])\\{(\\w+)}");

    private final Template template;
    private final Function<Node, List<String>> collections;
    private long size;

    public static boolean isLoop(Entry entry) {
        return entry.name().startsWith(PREFIX);
    }

    /** Expands with given parameter values only: a default may not be what a live stack was deployed with. */
    public static Template expandExactly(Template template, Inputs inputs) {
        Map<String, String> given = inputs.parameters();
        ParameterValues parameters = ParameterValues.resolve(template, new StandIns(inputs));
        Evaluator evaluator = new Evaluator(template, new StandIns(inputs), (reference, hint) -> {
            if (!given.containsKey(reference.name())) {
                throw reference.error("a loop depends on " + reference
                        + "; give the live stack's value with --parameter " + reference + "=VALUE");
            }
            return parameters.find(reference.name()).orElseGet(() -> Values.text(given.get(reference.name())));
        });
        return expand(template, evaluator);
    }

    static Template expand(Template template, Evaluator evaluator) {
        Loops loops = new Loops(template, evaluator::texts);
        Mapping root = template.root();
        for (String section : List.of("Conditions", "Resources", "Outputs")) {
            if (root.has(section)) {
                root = root.with(section, loops.expand(root.section(section), Map.of()));
            }
        }
        return new Template(template.source(), root);
    }

    private Node expand(Node node, Map<String, String> bound) {
        if (!bound.isEmpty()) {
            countCharacters(1, node.span());
        }
        if (node instanceof Scalar scalar) {
            return bind(scalar, bound);
        }
        if (!(node instanceof Mapping mapping)) {
            return node.mapChildren(child -> expand(child, bound));
        }
        String item = argument(mapping, "Ref").map(bound::get).orElse(null);
        if (item != null) {
            countCharacters(item.length(), node.span());
            return new Scalar(item, false, node.span());
        }
        List<Entry> entries = new ArrayList<>();
        addEntries(mapping.entries(), bound, entries);
        Mapping expanded = Mapping.of(entries, node.span());
        // A name built only from identifiers becomes plain text, which Ref, DependsOn and Condition can use.
        return argument(expanded, "Fn::Sub")
                .filter(text -> !bound.isEmpty() && !text.contains("${"))
                .<Node>map(text -> new Scalar(text, false, node.span()))
                .orElse(expanded);
    }

    private void addEntries(Collection<Entry> entries, Map<String, String> bound, List<Entry> into) {
        for (Entry entry : entries) {
            if (isLoop(entry)) {
                addLoop(entry, bound, into);
            } else {
                into.add(new Entry(bind(entry.key(), bound), expand(entry.value(), bound)));
            }
        }
    }

    private void addLoop(Entry loop, Map<String, String> bound, List<Entry> into) {
        Span where = loop.key().span();
        template.requireLanguageExtensions("Fn::ForEach", where);
        List<Node> parts = loop.value().asList(loop.name());
        if (parts.size() != 3) {
            throw where.error(loop.name() + " takes an identifier, a collection and a fragment to repeat");
        }
        String identifier = parts.get(0).asText("a loop's identifier");
        // Published templates put a key with no value before a nested loop. It declares nothing.
        List<Entry> fragment = parts.get(2).asMapping("a loop's fragment").entries().stream()
                .filter(entry -> !(entry.value() instanceof Scalar value && value.isNull()))
                .toList();
        Map<String, String> inner = new HashMap<>(bound);
        List<String> items = collections.apply(expand(parts.get(1), bound));
        if (!items.stream().allMatch(item -> new Text(item).isKnown())) {
            // What the loop makes is as unknown as what a macro makes.
            into.removeIf(entry -> entry.name().equals(Template.MACRO));
            into.add(new Entry(new Scalar(Template.MACRO, false, where), Mapping.EMPTY));
            return;
        }
        for (String item : items) {
            countCharacters(1, where);
            inner.put(identifier, item);
            addEntries(fragment, inner, into);
        }
    }

    private Scalar bind(Scalar scalar, Map<String, String> bound) {
        if (bound.isEmpty()) {
            return scalar;
        }
        countCharacters(scalar.text().length(), scalar.span());
        String text = IDENTIFIER.matcher(scalar.text()).replaceAll(match -> {
            String item = bound.get(match.group(2));
            if (item == null) {
                return Matcher.quoteReplacement(match.group());
            }
            countCharacters(item.length(), scalar.span());
            return Matcher.quoteReplacement(match.group(1).equals("&") ? item.replaceAll("[^A-Za-z0-9]", "") : item);
        });
        return text.equals(scalar.text()) ? scalar : new Scalar(text, false, scalar.span());
    }

    private static Optional<String> argument(Mapping mapping, String function) {
        return mapping.call().flatMap(call -> mapping.findScalar(function)).map(Scalar::text);
    }

    private void countCharacters(int characters, Span where) {
        size += characters;
        Limits.checkExpansion(size, where, "Fn::ForEach");
    }
}
