package steady.ecs.provider.tags;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.ecs.model.Tag;
import steady.ecs.provider.handler.Digests;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.PropertyNormaliser;

/** The steady: tags. Later releases read them, so their keys and formats are fixed. */
public final class SteadyTags {
    public static final String REQUEST = "steady:request";
    public static final String CONFIG_HASH = "steady:config-hash";
    public static final String UNDO = "steady:undo";
    public static final String ON_DELETE = "steady:on-delete";
    static final String PHASE = "steady:phase_";

    public static final int VALUE_LIMIT = 256;

    /** Identifiers and tags, which are no part of what the resource runs. */
    private static final List<String> NOT_CONFIGURATION =
            List.of("Arn", "ClusterName", "ServiceArn", "ServiceName", "Name", "Tags");

    private SteadyTags() {}

    static boolean isOurs(String key) {
        return key.startsWith("steady:");
    }

    static boolean isEnabled(Invocation invocation) {
        return invocation.typeConfiguration().path("BookkeepingTags").asBoolean(true);
    }

    /** Which operation wrote last, and what it wrote, the more useful first. */
    public static Map<String, String> stamp(Invocation invocation) {
        Map<String, String> tags = new LinkedHashMap<>();
        tags.put(REQUEST, invocation.requestDigest());
        tags.put(CONFIG_HASH, configHash(invocation.model()));
        return tags;
    }

    public static String configHash(JsonNode properties) {
        ObjectNode configuration = Json.treeOf(properties).remove(NOT_CONFIGURATION);
        return Digests.of(PropertyNormaliser.normalise("", configuration).toString());
    }

    /** Whether this very operation made the resource that has these tags. */
    public static boolean wasWrittenBy(Invocation invocation, List<Tag> live) {
        return invocation.requestDigest().equals(UserTags.toMap(live).get(REQUEST));
    }

    /** Whether another Steady operation made the resource that has these tags. */
    public static boolean wasWrittenByAnother(Invocation invocation, List<Tag> live) {
        return UserTags.toMap(live).containsKey(REQUEST) && !wasWrittenBy(invocation, live);
    }

    /** Values such as drain_id1_id2 that hold all the ids between them, each within ECS's limit. */
    static List<String> pack(String verb, List<String> ids) {
        List<String> values = new ArrayList<>();
        for (String id : ids) {
            int last = values.size() - 1;
            if (last >= 0 && values.get(last).length() + 1 + id.length() <= VALUE_LIMIT) {
                values.set(last, values.get(last) + "_" + id);
            } else {
                values.add(verb + "_" + id);
            }
        }
        return values;
    }
}
