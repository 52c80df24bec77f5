package steady.ecs.cli.migrate;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Span;

/** Changes to the text of a YAML or JSON document, gathered first and then made together. */
@RequiredArgsConstructor
final class TextEdits {
    private static final Pattern COMMA_AFTER = Pattern.compile("\\s*,\\s*");
    private static final Pattern BRACE_AFTER = Pattern.compile("\\s*}");
    private static final Pattern REST_OF_LINE = Pattern.compile(".*(\\R|\\z)");

    private record Edit(int end, String replacement) {}

    private final String text;

    /** Keyed by start offset, so that a node that two aliases refer to is edited once. */
    private final NavigableMap<Integer, Edit> edits = new TreeMap<>();

    /** Changes a scalar's value, and keeps its quotes, anchor and tag. */
    void replaceScalar(Scalar scalar, String value) {
        Span span = scalar.span();
        String written = text.substring(span.start(), span.end());
        int at = written.lastIndexOf(scalar.text());
        if (at >= 0) {
            int start = span.start() + at;
            edits.put(start, new Edit(start + scalar.text().length(), value));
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

    /** An alias shares its anchor's node, whose span is earlier in the file, so look for the alias after its key. */
    private int endOfAlias(int keyEnd) {
        Matcher alias = at(Pattern.compile("\\*[^\\s,}]+"), keyEnd);
        return alias.find() ? alias.end() : keyEnd;
    }

    private Matcher at(Pattern pattern, int offset) {
        return pattern.matcher(text).region(offset, text.length());
    }
}
