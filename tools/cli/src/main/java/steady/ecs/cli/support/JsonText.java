package steady.ecs.cli.support;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Prints JSON without an {@code ObjectMapper}, which takes longer to make than a template takes to check. */
public final class JsonText {
    private JsonText() {}

    /** The text is ASCII and has no mark that starts a command in a CI log. Readers get every string unchanged. */
    public static String of(JsonNode document) {
        return of(document, JsonGenerator::useDefaultPrettyPrinter);
    }

    public static String onOneLine(JsonNode document) {
        return of(document, UnaryOperator.identity());
    }

    private static String of(JsonNode document, UnaryOperator<JsonGenerator> layout) {
        StringWriter text = new StringWriter();
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = factory.createGenerator(text)) {
            write(document, layout.apply(json));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString().replace("##", "#\\u0023").replace("\177", "\\u007F");
    }

    private static void write(JsonNode node, JsonGenerator json) throws IOException {
        if (node.isObject()) {
            json.writeStartObject();
            for (Map.Entry<String, JsonNode> member : node.properties()) {
                json.writeFieldName(member.getKey());
                write(member.getValue(), json);
            }
            json.writeEndObject();
        } else if (node.isArray()) {
            json.writeStartArray();
            for (JsonNode item : node) {
                write(item, json);
            }
            json.writeEndArray();
        } else if (node.isTextual()) {
            json.writeString(node.asText());
        } else {
            json.writeRawValue(node.asText());
        }
    }
}
