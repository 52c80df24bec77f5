package steady.ecs.provider.tags;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.ecs.model.Tag;
import steady.ecs.core.model.PreDeployTag;
import steady.ecs.provider.Digests;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.PropertyNormaliser;

/** The steady: tags. Later releases read them, so their keys and formats are fixed. */
public final class SteadyTags {
    public static final String REQUEST = "steady:request";
    public static final String OWNER = "steady:owner";
    public static final String UPDATE = "steady:update";
    public static final String TEMPLATE = "steady:template";
    public static final String CONFIG_HASH = "steady:config-hash";
    public static final String UNDO = "steady:undo";
    public static final String ON_DELETE = "steady:on-delete";
    public static final String PRE_DEPLOY = PreDeployTag.KEY;
    public static final String PHASE = "steady:phase_";

    public static final int VALUE_LIMIT = 256;

    /** Identifiers and tags, which are no part of what the resource runs. */
    private static final List<String> NOT_CONFIGURATION =
            List.of("Arn", "ClusterName", "ServiceArn", "ServiceName", "Name", "Tags");

    static boolean isOurs(String key) {
        return key.startsWith("steady:");
    }

    /** The tags that say which operation wrote last, for which stack, and what it wrote. The most useful are first. */
    static Map<String, String> ofOperation(TagRequest request, Map<String, String> history) {
        Map<String, String> tags = new LinkedHashMap<>();
        tags.put(REQUEST, request.requestDigest());
        tags.put(OWNER, request.ownerDigest());
        tags.putAll(history);
        tags.put(CONFIG_HASH, configHash(request.properties()));
        return tags;
    }

    public static String configHash(JsonNode properties) {
        ObjectNode configuration = Json.treeOf(properties).remove(NOT_CONFIGURATION);
        return Digests.of(PropertyNormaliser.normalise("", configuration).toString());
    }

    /** Whether this operation made the resource that has these tags. */
    public static boolean wasWrittenBy(TagRequest request, List<Tag> live) {
        return request.requestDigest().equals(UserTags.toMap(live).get(REQUEST));
    }

    /** Whether the resource that has these tags is this stack's, under this logical ID. */
    public static boolean isOwnedBy(TagRequest request, List<Tag> live) {
        return request.ownerDigest().equals(UserTags.toMap(live).get(OWNER));
    }

    /** Whether another Steady operation made the resource that has these tags. */
    public static boolean wasWrittenByAnother(TagRequest request, List<Tag> live) {
        return UserTags.toMap(live).containsKey(REQUEST) && !wasWrittenBy(request, live);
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
