package steady.ecs.cli.migrate;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Span;

/** Changes to the text of a YAML or JSON document, gathered first and then made together. */
final class TextEdits {
    private static final Pattern COMMA_AFTER = Pattern.compile("\\s*,\\s*");
    private static final Pattern BRACE_AFTER = Pattern.compile("\\s*}");
    private static final Pattern REST_OF_LINE = Pattern.compile(".*(\\R|\\z)");

    private record Edit(int end, String replacement) {}

    private final String text;

    /** By where each starts, so that a node that aliases reach twice is edited once. */
    private final NavigableMap<Integer, Edit> edits = new TreeMap<>();

    TextEdits(String text) {
        this.text = text;
    }

    /** Changes a scalar's value, and keeps its quotes, anchor and tag. */
    void replaceScalar(Scalar scalar, String value) {
        Span span = scalar.span();
        String written = text.substring(span.start(), span.end());
        int at = written.lastIndexOf(scalar.text());
        if (at >= 0) {
            edits.put(
                    span.start() + at,
                    new Edit(span.start() + at + scalar.text().length(), value));
        } else {
            // It was spelt with escapes, and so in double quotes.
            edits.put(span.start() + Math.max(0, written.indexOf('"')), new Edit(span.end(), '"' + value + '"'));
        }
    }

    /** Removes one of several entries of a mapping: with its comma between braces, otherwise with its lines. */
    void remove(Entry entry) {
        int start = entry.key().span().start();
        int end = entry.value().span().end();
        if (end < start) {
            end = endOfAlias(entry.key().span().end());
        }
        Matcher comma = at(COMMA_AFTER, end);
        if (comma.lookingAt()) {
            edits.put(start, new Edit(comma.end(), ""));
        } else if (at(BRACE_AFTER, end).lookingAt()) {
            edits.put(text.lastIndexOf(',', start), new Edit(end, ""));
        } else {
            Matcher rest = at(REST_OF_LINE, end - 1);
            int lineStart = Math.max(text.lastIndexOf('\n', start), text.lastIndexOf('\r', start)) + 1;
            edits.put(lineStart, new Edit(rest.lookingAt() ? rest.end() : end, ""));
        }
    }

    String result() {
        StringBuilder result = new StringBuilder(text);
        edits.descendingMap().forEach((start, edit) -> result.replace(start, edit.end(), edit.replacement()));
        return result.toString();
    }

    /** An alias's node is its anchor's, and has that earlier place, so find the alias itself after its key. */
    private int endOfAlias(int keyEnd) {
        Matcher alias = at(Pattern.compile("\\*[^\\s,}]+"), keyEnd);
        return alias.find() ? alias.end() : keyEnd;
    }

    private Matcher at(Pattern pattern, int offset) {
        return pattern.matcher(text).region(offset, text.length());
    }
}
