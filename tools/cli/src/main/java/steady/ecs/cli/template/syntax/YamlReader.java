package steady.ecs.cli.template.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;

/** Builds nodes from the YAML parser's events, which lets it keep scalars as written and stop at a limit. */
final class YamlReader {
    private static final String STANDARD_TAG = "tag:yaml.org,2002:";
    private static final Set<String> UNPREFIXED = Set.of("Ref", "Condition");

    /** A node with an anchor, and the characters and levels that each alias of it adds. */
    private record Anchored(Node node, long size, int height) {}

    private final Source source;
    private final Parser parser;
    private final int[] offsets;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long size;
    private int deepest;
    private int lastEnd;

    private YamlReader(Source source) {
        this.source = source;
        this.offsets = offsetsOfCodePoints(source);
        // With the default small buffer, the time to scan one long scalar grows with its square.
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(source.text().length() + 2)
                .setCodePointLimit(Limits.FILE_BYTES + 1)
                .build();
        this.parser = new ParserImpl(settings, new StreamReader(settings, source.text()));
    }

    static Node read(Source source) {
        try {
            return new YamlReader(source).document();
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1;
            String context = e.getContextMark()
                    .filter(mark -> mark.getLine() + 1 != line)
                    .map(mark -> " (" + e.getContext() + " that starts on line " + (mark.getLine() + 1) + ")")
                    .orElse("");
            throw source.syntaxError(line, "not valid YAML: " + e.getProblem() + context);
        } catch (YamlEngineException e) {
            throw new BadInputException(source.name() + ": not valid YAML: " + e.getMessage());
        }
    }

    /** The parser counts code points where strings count chars. */
    private static int[] offsetsOfCodePoints(Source source) {
        String text = source.text();
        int[] offsets = new int[text.codePointCount(0, text.length()) + 1];
        for (int i = 1; i < offsets.length; i++) {
            int codePoint = text.codePointAt(offsets[i - 1]);
            if (!StreamReader.isPrintable(codePoint)) {
                throw Span.ofLine(source.name(), Source.lineAt(text, offsets[i - 1]))
                        .error("not valid YAML: the control character U+%04X is not allowed".formatted(codePoint));
            }
            offsets[i] = offsets[i - 1] + Character.charCount(codePoint);
        }
        return offsets;
    }

    private Node document() {
        parser.next();
        if (parser.next().getEventId() == Event.ID.StreamEnd) {
            throw Span.ofLine(source.name(), 1).error("the file is empty");
        }
        Node root = node(1);
        parser.next();
        while (parser.next().getEventId() == Event.ID.DocumentStart) {
            Node another = node(1);
            if (!(another instanceof Scalar scalar && scalar.isNull())) {
                throw another.error("a second YAML document starts here; a file holds one template");
            }
            parser.next();
        }
        return root;
    }

    private Node node(int depth) {
        NodeEvent event = (NodeEvent) parser.next();
        Limits.checkNesting(depth, spanOf(event));
        if (event instanceof AliasEvent alias) {
            return follow(alias, depth);
        }
        long sizeBefore = size++;
        int deepestBefore = deepest;
        deepest = depth;
        Node node = event instanceof ScalarEvent scalar
                ? tagged(scalar.getTag(), scalar(scalar))
                : tagged(((CollectionStartEvent) event).getTag(), collection((CollectionStartEvent) event, depth));
        Anchored anchored = new Anchored(node, size - sizeBefore, deepest - depth);
        event.getAnchor().ifPresent(name -> anchors.put(name.getValue(), anchored));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node follow(AliasEvent alias, int depth) {
        Span span = spanOf(alias);
        Anchored target = anchors.get(alias.getAlias().getValue());
        if (target == null) {
            throw span.error("the alias *" + alias.getAlias() + " has no complete anchor before it");
        }
        size += target.size();
        deepest = Math.max(deepest, depth + target.height());
        lastEnd = span.end();
        Limits.checkExpansion(size, span, "aliases");
        Limits.checkNesting(deepest, span);
        return target.node();
    }

    private Scalar scalar(ScalarEvent event) {
        Span span = spanOf(event);
        size += event.getValue().length();
        lastEnd = span.end();
        boolean string = event.getTag()
                .filter(tag -> tag.startsWith("!") || tag.equals(STANDARD_TAG + "str"))
                .isPresent();
        return new Scalar(event.getValue(), event.isPlain() && !string, span);
    }

    private Node collection(CollectionStartEvent event, int depth) {
        boolean mapping = event.getEventId() == Event.ID.MappingStart;
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(mapping ? Event.ID.MappingEnd : Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        Event end = parser.next();
        if (event.isFlow()) {
            lastEnd = spanOf(end).end();
        }
        Span start = spanOf(event);
        Span span = new Span(start.file(), start.line(), start.start(), lastEnd);
        return mapping ? mapping(items, span) : new Sequence(List.copyOf(items), span);
    }

    /** Pairs up keys and values, and applies {@code <<} merges, over which the mapping's own keys win. */
    private static Mapping mapping(List<Node> keysAndValues, Span span) {
        List<Entry> own = new ArrayList<>();
        Map<String, Entry> merged = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            if (!(keysAndValues.get(i) instanceof Scalar key)) {
                throw keysAndValues.get(i).error("a key must be text; quote a value that starts with {{");
            }
            if (key.bare() && key.text().startsWith("\u00A0")) {
                throw key.error("this line is indented with no-break spaces (U+00A0); use plain ones");
            }
            Node value = keysAndValues.get(i + 1);
            if (key.bare() && key.text().equals("<<")) {
                for (Node base : value.oneOrMany()) {
                    base.asMapping("what << merges").byName().forEach(merged::putIfAbsent);
                }
            } else {
                own.add(new Entry(key, value));
            }
        }
        merged.putAll(Mapping.of(own, span).byName());
        return Mapping.of(merged.values(), span);
    }

    private static Node tagged(Optional<String> tag, Node node) {
        return tag.filter(text -> text.startsWith("!") && text.length() > 1)
                .map(text -> text.substring(1))
                .map(name -> new Scalar(UNPREFIXED.contains(name) ? name : "Fn::" + name, false, node.span()))
                .<Node>map(key -> Mapping.of(List.of(new Entry(key, node)), node.span()))
                .orElse(node);
    }

    private Span spanOf(Event event) {
        Mark start = event.getStartMark().orElseThrow();
        Mark end = event.getEndMark().orElseThrow();
        return new Span(source.name(), start.getLine() + 1, offsets[start.getIndex()], offsets[end.getIndex()]);
    }
}
