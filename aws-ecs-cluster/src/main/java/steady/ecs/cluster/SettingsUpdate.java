package steady.ecs.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ListAccountSettingsRequest;
import software.amazon.awssdk.services.ecs.model.Setting;
import software.amazon.awssdk.services.ecs.model.SettingName;
import software.amazon.awssdk.services.ecs.model.UpdateClusterRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.properties.SdkMapping;

/** The part of an update that UpdateCluster makes: settings, configuration and the Service Connect default. */
record SettingsUpdate(AwsCalls aws, JsonNode desired, JsonNode live) {
    private static final String CONFIGURATION = "Configuration";

    void apply(List<Property> changed) {
        ObjectNode values = Changes.values(changed, desired)
                .remove(List.of(ClusterModel.PROVIDERS.path(), ClusterModel.STRATEGY.path()));
        if (values.isEmpty()) {
            return;
        }
        if (values.has(CONFIGURATION)) {
            keepUnchangedConfiguration(changed, values);
        }
        UpdateClusterRequest request = SdkMapping.fill(UpdateClusterRequest.builder(), values)
                .cluster(ClusterModel.nameIn(desired))
                .build();
        aws.write(request, EcsClient::updateCluster);
    }

    /** Whether the live state has caught up with the write. Someone may have changed a value again since. */
    boolean isShown(List<Property> changed, JsonNode previous) {
        return changed.stream()
                .filter(property -> !property.equals(ClusterModel.PROVIDERS) && !property.equals(ClusterModel.STRATEGY))
                .allMatch(property -> property.isLive(desired, live) || !property.isLive(previous, live));
    }

    /** ECS does not say whether it merges a configuration or replaces it, so it is sent whole. */
    private void keepUnchangedConfiguration(List<Property> changed, ObjectNode values) {
        ClusterModel.UPDATABLE.stream()
                .filter(property -> property.path().startsWith(CONFIGURATION) && !changed.contains(property))
                .forEach(property -> Json.put(values, property.path(), Json.at(live, property.path())));
    }

    /** The reset table. A template without ClusterSettings means the account's default, which is read only if it matters. */
    static List<Property> updatable(AwsCalls aws, JsonNode previous, JsonNode desired, UpdateHistory history) {
        String path = ClusterModel.SETTINGS.path();
        boolean mayHaveBeenSet =
                history.wasDeclared(ClusterModel.SETTINGS) || history.wasLeftUnfinished(ClusterModel.SETTINGS);
        boolean matters = desired.path(path).isEmpty()
                ? !previous.path(path).isEmpty() || mayHaveBeenSet
                : previous.path(path).isEmpty();
        if (!matters) {
            return ClusterModel.UPDATABLE;
        }
        JsonNode reset = ClusterModel.SETTINGS.reset().deepCopy();
        accountDefault(aws).ifPresent(value -> ((ObjectNode) reset.get(0)).put("Value", value));
        return ClusterModel.UPDATABLE.stream()
                .map(property -> property.path().equals(path) ? new Property(path, reset) : property)
                .toList();
    }

    private static Optional<String> accountDefault(AwsCalls aws) {
        ListAccountSettingsRequest request = ListAccountSettingsRequest.builder()
                .name(SettingName.CONTAINER_INSIGHTS)
                .effectiveSettings(true)
                .build();
        try {
            return aws.read(request, EcsClient::listAccountSettings).settings().stream()
                    .map(Setting::value)
                    .findFirst();
        } catch (AwsError error) {
            if (error.isTransient()) {
                throw error;
            }
            aws.log("Taking the account's default for Container Insights to be disabled: " + error.getMessage());
            return Optional.empty();
        }
    }
}
