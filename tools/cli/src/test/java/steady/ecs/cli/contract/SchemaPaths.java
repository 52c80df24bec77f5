package steady.ecs.cli.contract;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Paths of properties, such as {@code /LoadBalancers/*}{@code /ContainerName}, in a schema and in a value. */
final class SchemaPaths {
    private SchemaPaths() {}

    /** The schema at each path under {@code root}, whose own path is empty. */
    static SortedMap<String, JsonNode> of(JsonNode document, JsonNode root) {
        SortedMap<String, JsonNode> schemas = new TreeMap<>();
        collect(document, root, "", schemas);
        return schemas;
    }

    /** A type's paths, apart from those at or under a property in one of the schema's lists. */
    static List<String> without(JsonNode document, String listName) {
        List<String> listed = listed(document, listName);
        return of(document, document).keySet().stream()
                .filter(path -> listed.stream().noneMatch(left -> (path + "/").startsWith(left + "/")))
                .toList();
    }

    /** The paths in a list such as {@code readOnlyProperties}. */
    static List<String> listed(JsonNode document, String listName) {
        return document.path(listName)
                .valueStream()
                .map(pointer -> pointer.asText().substring("/properties".length()))
                .toList();
    }

    static Stream<String> in(JsonNode value) {
        Stream<String> below = value.isArray()
                ? value.valueStream().flatMap(SchemaPaths::in).map(path -> "/*" + path)
                : value.propertyStream()
                        .flatMap(member -> in(member.getValue()).map(path -> "/" + member.getKey() + path));
        return Stream.concat(Stream.of(""), below);
    }

    private static void collect(JsonNode document, JsonNode written, String path, Map<String, JsonNode> into) {
        JsonNode schema = written.has("$ref")
                ? document.requiredAt(written.get("$ref").asText().substring(1))
                : written;
        into.put(path, schema);
        if (schema.has("items")) {
            collect(document, schema.get("items"), path + "/*", into);
        }
        schema.path("properties")
                .forEachEntry((name, property) -> collect(document, property, path + "/" + name, into));
    }
}
