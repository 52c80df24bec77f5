package steady.ecs.cluster;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.provider.Digests;
import steady.ecs.provider.tags.ResourceTags;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.TagRequest;
import steady.ecs.provider.tags.UserTags;

/**
 * Tells the cluster that a delete began with from a later one of the same name. ECS gives both the same ARN and no time
 * of creation, so only tags can. It is stored in the callback context, so its names cannot change.
 */
final class ClusterIdentity {
    private static final int MOST_KEYS = 10;
    private static final int DIGEST_LENGTH = 8;

    /** Whether the cluster has this stack's steady:owner tag. */
    private boolean tagged;

    /** Otherwise, digests of some of the keys that it had. A cluster that has none of them is another. */
    private List<String> keys = List.of();

    static ClusterIdentity of(Cluster cluster, TagRequest request, ResourceTags tags) {
        ClusterIdentity identity = new ClusterIdentity();
        identity.tagged = SteadyTags.isOwnedBy(request, cluster.tags())
                || tags.writeOptional(Map.of(SteadyTags.OWNER, request.ownerDigest()));
        identity.keys =
                identity.tagged ? List.of() : keysOf(cluster).limit(MOST_KEYS).toList();
        return identity;
    }

    boolean matches(Cluster cluster, TagRequest request) {
        if (tagged) {
            return SteadyTags.isOwnedBy(request, cluster.tags());
        }
        return keys.isEmpty()
                ? keysOf(cluster).findAny().isEmpty()
                : keysOf(cluster).anyMatch(keys::contains);
    }

    private static Stream<String> keysOf(Cluster cluster) {
        return UserTags.toMap(cluster.tags()).keySet().stream()
                .filter(key -> !key.startsWith(SteadyTags.PHASE))
                .map(key -> Digests.of(key).substring(0, DIGEST_LENGTH));
    }
}
