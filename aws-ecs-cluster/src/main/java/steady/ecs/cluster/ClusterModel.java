package steady.ecs.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.UpdateClusterRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Services;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.provider.tags.SteadyTags;
import steady.ecs.provider.tags.UserTags;

/** A cluster's properties: which can change, what resets each, and how ECS's record reads as them. */
final class ClusterModel {
    static final Property PROVIDERS = Property.resetTo("CapacityProviders", "[]");
    static final Property STRATEGY = Property.resetTo("DefaultCapacityProviderStrategy", "[]");

    /** ECS cannot remove a setting. The account's default replaces this value where it can be read. */
    static final Property SETTINGS =
            Property.resetTo("ClusterSettings", "[{Name: 'containerInsights', Value: 'disabled'}]");

    static final Property NAMESPACE = Property.resetTo("ServiceConnectDefaults", "{Namespace: ''}");
    static final Property EXEC = Property.resetTo("Configuration.ExecuteCommandConfiguration", "{Logging: 'DEFAULT'}");
    static final Property STORAGE_KEY = Property.resetTo("Configuration.ManagedStorageConfiguration.KmsKeyId", "''");
    static final Property FARGATE_KEY =
            Property.resetTo("Configuration.ManagedStorageConfiguration.FargateEphemeralStorageKmsKeyId", "''");

    static final List<Property> UPDATABLE =
            List.of(PROVIDERS, STRATEGY, SETTINGS, NAMESPACE, EXEC, STORAGE_KEY, FARGATE_KEY);

    /** What the tags record of a template. */
    static final List<Property> TRACKED =
            Stream.concat(UPDATABLE.stream(), Stream.of(TemplateChange.TAGS)).toList();

    /** The properties that CreateCluster does not take as they stand. */
    static final List<String> NOT_FOR_CREATE = List.of("Arn", "OnDelete", "Tags");

    private static final String WAIT = "WAIT";

    static String nameIn(JsonNode properties) {
        String name = properties.path("ClusterName").asText("");
        if (name.isEmpty()) {
            // Given no name, ECS would pick the cluster called default.
            throw HandlerFailure.notFound("The request names no cluster.");
        }
        return name;
    }

    static HandlerFailure notFound(String name) {
        return HandlerFailure.notFound("Cluster " + name + " does not exist.");
    }

    /** The live properties. What ECS leaves out is filled in, so that a template that spells it out shows no drift. */
    static ObjectNode of(Cluster cluster) {
        ObjectNode all = SdkMapping.read(cluster);
        all.put("Arn", cluster.clusterArn());
        all.set("Tags", UserTags.visible(cluster.tags()));
        all.put("OnDelete", onDelete(cluster));
        all.withArrayProperty(PROVIDERS.path());
        all.withArrayProperty(STRATEGY.path());
        Json.put(all, EXEC.path(), EXEC.valueIn(all));
        if (all.path(NAMESPACE.path()).path("Namespace").asText().isEmpty()) {
            all.remove(NAMESPACE.path());
        }
        return Json.treeOf(Json.bind(all, ResourceModel.class));
    }

    static PreviousSource sourceOf(JsonNode previous, boolean inStack) {
        return PreviousSource.of(
                previous,
                List.of("ClusterName", "Arn"),
                List.of("Arn", "OnDelete", PROVIDERS.path(), STRATEGY.path(), EXEC.path()),
                inStack);
    }

    /** Whether the cluster is empty and has these properties, as it would just after a create from them. */
    static boolean isAsCreatedFrom(JsonNode properties, Cluster cluster) {
        ObjectNode live = of(cluster);
        boolean isEmpty = Stream.of(
                        cluster.activeServicesCount(), cluster.runningTasksCount(), cluster.pendingTasksCount())
                .allMatch(count -> Services.orZero(count) == 0);
        // A namespace is attached later, and a reply may leave the settings and the configuration out.
        return isEmpty
                && onDelete(cluster).equals(properties.path("OnDelete").asText(onDelete(cluster)))
                && Stream.of(PROVIDERS, STRATEGY)
                        .filter(property -> property.isDeclaredIn(properties))
                        .allMatch(property -> property.isLive(properties, live));
    }

    static boolean existsNow(AwsCalls aws, String name) {
        return current(aws, name).isPresent();
    }

    /** The cluster, if ECS has it. An empty update changes nothing and, unlike a read, its reply is never stale. */
    static Optional<Cluster> current(AwsCalls aws, String name) {
        try {
            Cluster cluster = aws.write(
                            UpdateClusterRequest.builder().cluster(name).build(), EcsClient::updateCluster)
                    .cluster();
            return Optional.of(cluster).filter(found -> !"INACTIVE".equals(found.status()));
        } catch (AwsError error) {
            if (error.is("ClusterNotFoundException") || error.says("was not ACTIVE")) {
                return Optional.empty();
            }
            throw error;
        }
    }

    static boolean isBeingDeleted(Cluster cluster) {
        return "DEPROVISIONING".equals(cluster.status());
    }

    static String onDelete(Cluster cluster) {
        return "DRAIN".equals(UserTags.toMap(cluster.tags()).get(SteadyTags.ON_DELETE)) ? "DRAIN" : WAIT;
    }

    /** The tag that lets a read or delete know OnDelete from the identifier alone. */
    static Map<String, String> onDeleteTag(JsonNode properties) {
        String policy = properties.path("OnDelete").asText(WAIT);
        return policy.equals(WAIT) ? Map.of() : Map.of(SteadyTags.ON_DELETE, policy);
    }
}
