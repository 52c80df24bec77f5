package steady.ecs.provider.properties;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.LinkedHashMap;
import java.util.Map;
import software.amazon.awssdk.core.document.Document;

/** Free-form JSON, such as a hook's details, between Jackson and the SDK. */
final class Documents {
    static Document toDocument(JsonNode node) {
        if (node.isObject()) {
            Map<String, Document> members = new LinkedHashMap<>();
            node.forEachEntry((key, value) -> members.put(key, toDocument(value)));
            return Document.fromMap(members);
        } else if (node.isArray()) {
            return Document.fromList(
                    node.valueStream().map(Documents::toDocument).toList());
        } else if (node.isNumber()) {
            return Document.fromNumber(node.asText());
        } else if (node.isBoolean()) {
            return Document.fromBoolean(node.asBoolean());
        }
        return node.isNull() ? Document.fromNull() : Document.fromString(node.asText());
    }

    static JsonNode toTree(Document document) {
        if (document.isMap()) {
            ObjectNode object = Json.object();
            document.asMap().forEach((key, value) -> object.set(key, toTree(value)));
            return object;
        } else if (document.isList()) {
            ArrayNode array = Json.array();
            document.asList().forEach(item -> array.add(toTree(item)));
            return array;
        } else if (document.isNumber()) {
            return Json.parse(document.asNumber().stringValue()).orElseThrow();
        } else if (document.isBoolean()) {
            return BooleanNode.valueOf(document.asBoolean());
        }
        return document.isNull() ? NullNode.getInstance() : TextNode.valueOf(document.asString());
    }
}
