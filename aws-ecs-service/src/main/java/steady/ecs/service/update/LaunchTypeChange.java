package steady.ecs.service.update;

import static steady.ecs.service.model.ServiceProperties.choosesCapacity;
import static steady.ecs.service.model.ServiceProperties.hasStrategy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;

/**
 * Changes of LaunchType. UpdateService has no such field: a service can move onto a capacity provider strategy, and
 * back to the launch type that it was created with, but no further.
 */
public record LaunchTypeChange(JsonNode previous, JsonNode desired, JsonNode live) {
    private static final String LAUNCH_TYPE = "LaunchType";

    public void check() {
        String wanted = desired.path(LAUNCH_TYPE).asText();
        if (!wanted.isEmpty() && hasStrategy(desired)) {
            throw HandlerFailure.invalid("LaunchType and CapacityProviderStrategy cannot both be set. Remove one.");
        }
        if (wanted.isEmpty() || wanted.equals(previous.path(LAUNCH_TYPE).asText())) {
            return;
        }
        boolean onFargateProviders = ServiceProperties.providersOf(live).anyMatch(Services::isFargateProvider);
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
    public JsonNode resolve(EcsReader ecs, ServiceRef ref) {
        if (choosesCapacity(desired)) {
            return desired;
        }
        if (!choosesCapacity(previous)) {
            // An empty strategy means the same as none, and must not clear the one that the service inherited.
            return desired.<ObjectNode>deepCopy().without(ServiceProperties.STRATEGY.path());
        }
        Cluster cluster = ecs.cluster(ref.cluster()).orElseThrow(() -> ServiceModel.notFound(ref));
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

    /** Whether the update returns the service from a strategy to a launch type, which no read says that it can. */
    public boolean isUnproven() {
        return desired.has(LAUNCH_TYPE) && hasStrategy(previous);
    }

    /** Whether the reply to the update shows that the service was created with another launch type, or with none. */
    public boolean isRefutedBy(JsonNode after) {
        return isUnproven() && !desired.get(LAUNCH_TYPE).equals(after.get(LAUNCH_TYPE));
    }

    public HandlerFailure refusal() {
        return cannotBecome(desired.path(LAUNCH_TYPE).asText());
    }

    private static HandlerFailure cannotBecome(String launchType) {
        return HandlerFailure.notUpdatable(
                "LaunchType cannot become " + launchType + " in place. Use a CapacityProviderStrategy,"
                        + " or let CloudFormation replace the service under a new name.");
    }
}
