package steady.ecs.provider.testing;

import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.Call;

/** ECS's own JSON, read without the mapping that is under test. */
public final class EcsJson {
    private EcsJson() {}

    /** A property path in ECS's names. */
    public static String pathOf(String path) {
        return Pattern.compile("(?<=^|\\.)[A-Z]")
                .matcher(
                        path.replace("PlacementStrategies", "PlacementStrategy").replace("ClusterSettings", "Settings"))
                .replaceAll(initial -> initial.group().toLowerCase(Locale.ROOT));
    }

    /** A resource's tags, Steady's included. */
    public static Map<String, String> tagsOf(JsonNode resource) {
        Map<String, String> tags = new TreeMap<>();
        resource.path("tags")
                .forEach(tag ->
                        tags.put(tag.get("key").asText(), tag.path("value").asText()));
        return tags;
    }

    public static ArrayNode usersTagsOf(JsonNode resource) {
        return Json.array()
                .addAll(resource.path("tags")
                        .valueStream()
                        .filter(tag -> !tag.get("key").asText().startsWith("steady:"))
                        .toList());
    }

    public static List<Call> calls(Account ecs, String operation) {
        return ecs.calls().stream()
                .filter(call -> call.operation().equals(operation))
                .toList();
    }

    /** The operations that the handlers wrote with, in order. */
    public static List<String> writes(Account ecs) {
        return ecs.calls().stream().filter(Call::isWrite).map(Call::operation).toList();
    }

    /** Every model of a listing, page after page. */
    public static List<JsonNode> listAll(ResourceDriver resource) {
        List<JsonNode> models = new ArrayList<>();
        String token = null;
        do {
            Reply page = succeeded(resource.list(token));
            models.addAll(page.models());
            token = page.nextToken();
        } while (token != null);
        return models;
    }
}
