package steady.ecs.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.CapacityProviders;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.handler.HandlerFailure;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.service.watch.ServiceRef;

/**
 * Changes of LaunchType. UpdateService has no such field: a service can move onto a capacity provider strategy, and
 * back to the launch type that it was created with, but no further.
 */
record LaunchTypeChange(JsonNode previous, JsonNode desired, JsonNode live) {
    private static final String LAUNCH_TYPE = "LaunchType";

    void check() {
        String wanted = desired.path(LAUNCH_TYPE).asText();
        if (!wanted.isEmpty() && hasStrategy(desired)) {
            throw HandlerFailure.invalid("LaunchType and CapacityProviderStrategy cannot both be set. Remove one.");
        }
        if (wanted.isEmpty() || wanted.equals(previous.path(LAUNCH_TYPE).asText())) {
            return;
        }
        boolean onFargateProviders = Json.items(live.path(ServiceProperties.STRATEGY.path()))
                .anyMatch(item -> CapacityProviders.isFargate(
                        item.path("CapacityProvider").asText()));
        boolean possible = live.has(LAUNCH_TYPE)
                ? wanted.equals(live.get(LAUNCH_TYPE).asText())
                : hasStrategy(previous) && wanted.equals(onFargateProviders ? "FARGATE" : "EC2");
        if (!possible) {
            throw cannotBecome(wanted);
        }
    }

    /**
     * The template to apply. Dropping the launch type or strategy means "use the cluster's default", which a service that
     * was created with a launch type only does when it is sent that strategy.
     */
    JsonNode resolve(AwsCalls aws, ServiceRef ref) {
        if (isMadeIn(desired)) {
            return desired;
        }
        if (!isMadeIn(previous)) {
            // An empty strategy says no more than none, and must not clear the one that the service inherited.
            return desired.<ObjectNode>deepCopy().without(ServiceProperties.STRATEGY.path());
        }
        Cluster cluster = new Clusters(aws).find(ref.cluster()).orElseThrow(() -> ServiceLocator.notFound(ref));
        if (!cluster.defaultCapacityProviderStrategy().isEmpty() && !ServiceProperties.isDaemon(live)) {
            ObjectNode resolved = desired.deepCopy();
            return resolved.set(
                    ServiceProperties.STRATEGY.path(), SdkMapping.read(cluster).get("DefaultCapacityProviderStrategy"));
        }
        if (!"EC2".equals(previous.path(LAUNCH_TYPE).asText("EC2"))) {
            throw cannotBecome("EC2, which is what omitting it means on a cluster with no default strategy,");
        }
        return desired;
    }

    /** Only ECS knows which launch type a service on a strategy was created with, and it tells by falling back to it. */
    void confirm(JsonNode after) {
        if (desired.has(LAUNCH_TYPE)
                && hasStrategy(previous)
                && !desired.get(LAUNCH_TYPE).equals(after.get(LAUNCH_TYPE))) {
            throw cannotBecome(desired.get(LAUNCH_TYPE).asText());
        }
    }

    /** Whether a template says where its tasks run, rather than leaving that to the cluster. */
    static boolean isMadeIn(JsonNode properties) {
        return properties.has(LAUNCH_TYPE) || hasStrategy(properties);
    }

    private static boolean hasStrategy(JsonNode properties) {
        return !properties.path(ServiceProperties.STRATEGY.path()).isEmpty();
    }

    private static HandlerFailure cannotBecome(String launchType) {
        return HandlerFailure.notUpdatable(
                "LaunchType cannot become " + launchType + " in place. Use a CapacityProviderStrategy,"
                        + " or let CloudFormation replace the service under a new name.");
    }
}
