package steady.ecs.provider.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.provider.properties.Json;

/** A resource schema by property path. A path is dotted, with [] for a list's items, as in LoadBalancers[].ContainerName. */
public final class Schema {
    private final JsonNode root;
    private final Map<String, ObjectNode> paths = new LinkedHashMap<>();

    public Schema(JsonNode root) {
        this.root = root;
        addMembers("", root);
    }

    /** The committed schema of "cluster" or "service". */
    public static Schema committed(String kind) throws IOException {
        Path file = Path.of(System.getProperty("steady.root"), "schemas", "steady-ecs-" + kind + ".json");
        return new Schema(Json.parse(Files.readString(file)).orElseThrow());
    }

    public JsonNode root() {
        return root;
    }

    /** Every path, parents first, with its keywords. References are resolved, and "required" is true or absent. */
    public Map<String, ObjectNode> paths() {
        return paths;
    }

    /** The paths that hold a scalar, a list of scalars or free-form JSON. */
    public List<String> leaves() {
        return paths.keySet().stream()
                .filter(path -> !path.endsWith("[]"))
                .filter(path ->
                        !paths.getOrDefault(path + "[]", paths.get(path)).has("properties"))
                .toList();
    }

    public boolean isRequired(String path) {
        return paths.get(path).has("required");
    }

    /** The paths in a list such as createOnlyProperties. */
    public List<String> listed(String keyword) {
        return Json.texts(root.path(keyword)).stream().map(Schema::pathOf).toList();
    }

    public Optional<String> transformOf(String path) {
        return root.path("propertyTransform")
                .propertyStream()
                .filter(transform -> pathOf(transform.getKey()).equals(path))
                .map(transform -> transform.getValue().asText())
                .findFirst();
    }

    public static boolean isUnder(String path, String ancestor) {
        return path.equals(ancestor) || path.startsWith(ancestor + ".") || path.startsWith(ancestor + "[]");
    }

    /** The property that holds this one, or an empty path at the top. */
    public static String parentOf(String path) {
        return path.substring(0, Math.max(path.lastIndexOf('.'), 0)).replaceFirst("\\[]$", "");
    }

    /** The value at a path, taking the first item of each list. */
    public static JsonNode at(JsonNode properties, String path) {
        return properties.at("/" + path.replace("[]", "/0").replace('.', '/'));
    }

    /** A copy with this value at a path, in the first item of each list. A missing node removes the value. */
    public static ObjectNode setting(ObjectNode properties, String path, JsonNode value) {
        ObjectNode copy = properties.deepCopy();
        int inList = path.lastIndexOf("[].");
        if (inList < 0) {
            Json.put(copy, path, value);
        } else if (at(copy, path.substring(0, inList + 2)) instanceof ObjectNode item) {
            Json.put(item, path.substring(inList + 3), value);
        }
        return copy;
    }

    private static String pathOf(String pointer) {
        return pointer.substring("/properties/".length()).replace("/*", "[]").replace('/', '.');
    }

    private void addMembers(String prefix, JsonNode holder) {
        List<String> required = Json.texts(resolved(holder).path("required"));
        resolved(holder).path("properties").forEachEntry((name, member) -> {
            add(prefix + name, member);
            if (required.contains(name)) {
                paths.get(prefix + name).put("required", true);
            }
        });
    }

    private void add(String path, JsonNode property) {
        ObjectNode keywords = resolved(property).without("required");
        paths.put(path, keywords);
        if (keywords.has("items")) {
            add(path + "[]", keywords.get("items"));
        }
        addMembers(path + ".", property);
    }

    private ObjectNode resolved(JsonNode property) {
        ObjectNode keywords = property.has("$ref")
                ? root.at(property.get("$ref").asText().substring(1)).deepCopy()
                : Json.object();
        return keywords.setAll((ObjectNode) property);
    }
}
