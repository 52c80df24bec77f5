package steady.ecs.cli.template.syntax;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import steady.ecs.cli.support.BadInputException;

/** A piece of a YAML or JSON document that knows where it was written. {@code !Ref X} reads as {@code {Ref: X}}. */
public sealed interface Node {
    Span span();

    /** An error that names this node's file and line. */
    default BadInputException error(String cause) {
        return span().error(cause);
    }

    /** The value under a key, if this is a mapping that has the key. */
    default Optional<Node> find(String name) {
        return Optional.empty();
    }

    /** The function's name and argument, if this is a call of an intrinsic function. */
    default Optional<Entry> call() {
        return Optional.empty();
    }

    /** The value under a key, if that is a scalar. */
    default Optional<Scalar> findScalar(String name) {
        return find(name).filter(Scalar.class::isInstance).map(Scalar.class::cast);
    }

    /** This node as a mapping, or an error that calls it {@code what}. */
    default Mapping asMapping(String what) {
        if (this instanceof Mapping mapping) {
            return mapping;
        }
        throw error(what + " must be a mapping of keys to values");
    }

    /** This node's items, or an error that calls it {@code what}. */
    default List<Node> asList(String what) {
        if (this instanceof Sequence sequence) {
            return sequence.items();
        }
        throw error(what + " must be a list");
    }

    /** This node's text, or an error that calls it {@code what}. */
    default String asText(String what) {
        if (this instanceof Scalar scalar && !scalar.isNull()) {
            return scalar.value();
        }
        throw error(what + " must be text");
    }

    /** The items of a list, or else this node alone, as {@code DependsOn} and {@code Transform} allow. */
    default List<Node> oneOrMany() {
        return this instanceof Sequence sequence ? sequence.items() : List.of(this);
    }

    /** A copy with {@code change} applied to each item or value. */
    default Node mapChildren(UnaryOperator<Node> change) {
        if (this instanceof Sequence sequence) {
            return new Sequence(sequence.items().stream().map(change).toList(), span());
        }
        if (this instanceof Mapping mapping) {
            List<Entry> changed = mapping.entries().stream()
                    .map(entry -> new Entry(entry.key(), change.apply(entry.value())))
                    .toList();
            return Mapping.of(changed, span());
        }
        return this;
    }

    default List<Node> children() {
        if (this instanceof Mapping mapping) {
            return mapping.entries().stream().map(Entry::value).toList();
        }
        return this instanceof Sequence sequence ? sequence.items() : List.of();
    }

    /**
     * Text, a number, a boolean or null.
     *
     * @param text as written, so that {@code 1.10}, {@code 012345678901} and {@code 2010-09-09} lose nothing
     * @param bare written without quotes, and so perhaps not a string
     */
    record Scalar(String text, boolean bare, Span span) implements Node {
        // CloudFormation reads YAML 1.1, which has these spellings.
        private static final Set<String> TRUE = Set.of("true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON");
        private static final Set<String> FALSE =
                Set.of("false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF");
        private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");

        public static Scalar of(String text) {
            return new Scalar(text, false, Span.GENERATED);
        }

        public boolean isNull() {
            return bare && NULL.contains(text);
        }

        public boolean isBoolean() {
            return bare && (TRUE.contains(text) || FALSE.contains(text));
        }

        /** The string that a resource receives. */
        public String value() {
            return isBoolean() ? String.valueOf(TRUE.contains(text)) : text;
        }
    }

    /** A list. */
    record Sequence(List<Node> items, Span span) implements Node {}

    /** One key of a mapping, with its value. */
    record Entry(Scalar key, Node value) {
        public String name() {
            return key.text();
        }

        /** A key that this declaration must have. Errors call the declaration {@code noun} and its name. */
        public Node required(String noun, String member) {
            String what = noun + " " + name();
            return value.asMapping(what).find(member).orElseThrow(() -> key.error(what + " has no " + member));
        }
    }

    /** Keys and values in the order written. */
    record Mapping(Map<String, Entry> byName, Span span) implements Node {
        public static final Mapping EMPTY = new Mapping(Map.of(), Span.GENERATED);

        /** Refuses a repeated key, since one of the two values would be silently lost. */
        public static Mapping of(Collection<Entry> entries, Span span) {
            Map<String, Entry> byName = new LinkedHashMap<>();
            for (Entry entry : entries) {
                Entry first = byName.putIfAbsent(entry.name(), entry);
                if (first != null) {
                    int firstLine = first.key().span().line();
                    throw entry.key().error("duplicate key " + entry.name() + ", first given on line " + firstLine);
                }
            }
            return new Mapping(Collections.unmodifiableMap(byName), span);
        }

        public Collection<Entry> entries() {
            return byName.values();
        }

        public boolean has(String name) {
            return byName.containsKey(name);
        }

        @Override
        public Optional<Node> find(String name) {
            return Optional.ofNullable(byName.get(name)).map(Entry::value);
        }

        /** The items of the list under a key, or the one value there; empty when the key is absent. */
        public List<Node> oneOrMany(String name) {
            return find(name).map(Node::oneOrMany).orElse(List.of());
        }

        /** The mapping under a key; empty when the key is absent. */
        public Mapping section(String name) {
            return find(name).map(node -> node.asMapping(name)).orElse(EMPTY);
        }

        @Override
        public Optional<Entry> call() {
            Entry only = byName.size() == 1 ? entries().iterator().next() : null;
            return Optional.ofNullable(only)
                    .filter(entry -> entry.name().equals("Ref") || entry.name().startsWith("Fn::"));
        }

        /** A copy with a key set; a key that was there keeps its place. */
        public Mapping with(String name, Node value) {
            Map<String, Entry> copy = new LinkedHashMap<>(byName);
            copy.put(name, new Entry(has(name) ? byName.get(name).key() : Scalar.of(name), value));
            return of(copy.values(), span);
        }

        public Mapping without(String name) {
            return of(entries().stream().filter(e -> !e.name().equals(name)).toList(), span);
        }
    }
}
