package steady.ecs.simulator.support;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** ECS's paging. A token holds the last key returned, so a page costs no more than its length. */
public final class Pages {
    private static final String PREFIX = "after:";
    private static final int MAX_RESULTS = 100;

    /** The token that leads to the first page. */
    public static String firstToken() {
        return token("");
    }

    /** The page that a request asks for, as a reply with the items under {@code field}. */
    public static <T> ObjectNode page(
            JsonNode request,
            int defaultSize,
            NavigableMap<String, T> all,
            Predicate<T> filter,
            String field,
            Function<T, JsonNode> view) {
        int size = request.path("maxResults").asInt(defaultSize);
        refuseIf(size < 1 || size > MAX_RESULTS, "maxResults must be between 1 and " + MAX_RESULTS + ".");
        ObjectNode reply = Json.object();
        ArrayNode items = reply.putArray(field);
        String last = Json.text(request, "nextToken").map(Pages::key).orElse("");
        for (Map.Entry<String, T> entry : all.tailMap(last, false).entrySet()) {
            if (filter.test(entry.getValue())) {
                if (items.size() == size) {
                    return reply.put("nextToken", token(last));
                }
                items.add(view.apply(entry.getValue()));
                last = entry.getKey();
            }
        }
        return reply;
    }

    private static String token(String key) {
        return HexFormat.of().formatHex((PREFIX + key).getBytes(StandardCharsets.UTF_8));
    }

    private static String key(String token) {
        refuseIf(!token.startsWith(firstToken()) || !token.matches("([0-9a-f]{2})+"), "Invalid token specified.");
        return new String(HexFormat.of().parseHex(token), StandardCharsets.UTF_8).substring(PREFIX.length());
    }
}
