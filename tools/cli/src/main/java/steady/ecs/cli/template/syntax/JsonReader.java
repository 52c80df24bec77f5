package steady.ecs.cli.template.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.template.syntax.Node.Entry;
import steady.ecs.cli.template.syntax.Node.Mapping;
import steady.ecs.cli.template.syntax.Node.Scalar;
import steady.ecs.cli.template.syntax.Node.Sequence;

/** Reads JSON into nodes. A YAML parser would refuse its tabs and let its trailing commas through. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class JsonReader {
    private static final JsonFactory FACTORY = new JsonFactory();

    private static final Pattern TRAILING_COMMA = Pattern.compile(",\\s*+[}\\]]\\z");

    /** These name Jackson's own options and buffers, which mean nothing to the template's author. */
    private static final String JACKSON_DETAILS =
            "( \\((start marker at|for \\w+ starting at|not recognized as one since)|: enable) .*";

    private final Source source;
    private final JsonParser parser;

    static Node read(Source source) {
        try (JsonParser parser = FACTORY.createParser(source.text().toCharArray())) {
            return new JsonReader(source, parser).document();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Node document() throws IOException {
        try {
            parser.nextToken();
            Node root = value(1);
            if (parser.nextToken() != null) {
                throw tokenStart().error("not valid JSON: more text follows the closing bracket");
            }
            return root;
        } catch (JsonProcessingException e) {
            throw source.syntaxError(parser.currentLocation().getLineNr(), "not valid JSON: " + causeOf(e));
        }
    }

    private String causeOf(JsonProcessingException e) {
        int offset = (int)
                Math.min(parser.currentLocation().getCharOffset(), source.text().length());
        boolean trailingComma =
                TRAILING_COMMA.matcher(source.text()).region(0, offset).find();
        return trailingComma
                ? "a comma before the closing bracket"
                : e.getOriginalMessage().replaceAll(JACKSON_DETAILS, "");
    }

    private Node value(int depth) throws IOException {
        Span start = tokenStart();
        Limits.checkNesting(depth, start);
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            List<Entry> entries = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                Scalar key = new Scalar(parser.currentName(), false, tokenStart());
                parser.nextToken();
                entries.add(new Entry(key, value(depth + 1)));
            }
            return Mapping.of(entries, upToHere(start));
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(depth + 1));
            }
            return new Sequence(List.copyOf(items), upToHere(start));
        }
        String text = parser.getText();
        return new Scalar(text, !parser.hasToken(JsonToken.VALUE_STRING), upToHere(start));
    }

    private Span tokenStart() {
        JsonLocation at = parser.currentTokenLocation();
        return new Span(source.name(), at.getLineNr(), (int) at.getCharOffset(), (int) at.getCharOffset());
    }

    private Span upToHere(Span start) {
        int end = (int) parser.currentLocation().getCharOffset();
        return new Span(start.file(), start.line(), start.start(), end);
    }
}
