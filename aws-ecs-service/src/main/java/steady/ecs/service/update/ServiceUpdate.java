package steady.ecs.service.update;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import software.amazon.awssdk.services.ecs.model.UpdateServiceRequest;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.provider.properties.Changes;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.properties.SdkMapping;
import steady.ecs.service.model.ServiceModel;
import steady.ecs.service.model.ServiceProperties;

/** One UpdateService call: the changed properties, and what ECS needs sent along with them. */
public final class ServiceUpdate {
    private final List<Property> changed;
    private final JsonNode from;
    private final JsonNode to;
    private final JsonNode live;
    private final ObjectNode values;

    /** Builds the call that takes the service from one template to another. */
    public ServiceUpdate(List<Property> changed, JsonNode from, JsonNode to, JsonNode live) {
        this.changed = changed;
        this.from = from;
        this.to = to;
        this.live = live;
        this.values = ServiceModel.forRequest(Changes.values(changed, to));
        resetBreakerOptions();
        fitRolloutStrategy();
        fitRebalancing();
        fitPlatformVersion();
        resendVolumes();
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public boolean changes(Property property) {
        return changed.contains(property);
    }

    public boolean replacesTasks() {
        return ServiceProperties.REPLACING_TASKS.stream().anyMatch(this::changes);
    }

    /** ECS refuses a new capacity provider strategy unless a deployment is forced. */
    public boolean needsForce() {
        return changes(ServiceProperties.STRATEGY);
    }

    public boolean hasWriteOnly() {
        return ServiceProperties.WRITE_ONLY.stream().anyMatch(this::changes);
    }

    /** Whether ECS shows all that this call would change. */
    public boolean isLiveIn(JsonNode service) {
        // After a strategy is cleared, ECS shows the launch type or the cluster's default in its place.
        return changed.stream()
                .filter(property -> property.isDeclaredIn(values) && !ServiceProperties.WRITE_ONLY.contains(property))
                .allMatch(property -> property.isLive(values, service)
                        || (property.equals(ServiceProperties.STRATEGY) && !property.isDeclaredIn(to)));
    }

    /** The properties that the service will have afterwards. */
    public ObjectNode result() {
        ObjectNode result = live.deepCopy();
        changed.forEach(property -> Json.put(result, property.path(), property.valueIn(values)));
        if (needsForce()) {
            Json.put(result, "LaunchType", to.path("LaunchType"));
        }
        return result;
    }

    UpdateServiceRequest toRequest(ServiceRef ref, boolean force) {
        return SdkMapping.fill(UpdateServiceRequest.builder(), values)
                .cluster(ref.cluster())
                .service(ref.name())
                .forceNewDeployment(force ? true : null)
                .build();
    }

    private void resetBreakerOptions() {
        if (changes(ServiceProperties.BREAKER)) {
            ServiceProperties.BREAKER_OPTIONS.stream()
                    .filter(option -> option.isDeclaredIn(from))
                    .forEach(option -> Json.put(values, option.path(), option.valueIn(to)));
        }
    }

    /** ECS refuses the settings of a strategy that is not the service's, even their defaults. */
    private void fitRolloutStrategy() {
        String strategy = ServiceProperties.ROLLOUT_STRATEGY.valueIn(result()).asText();
        dropUnless(ServiceProperties.LINEAR, strategy.equals("LINEAR"));
        dropUnless(ServiceProperties.CANARY, strategy.equals("CANARY"));
    }

    /** ECS turns rebalancing on at create where it can, and from then on refuses a change that rules it out. */
    private void fitRebalancing() {
        if (ServiceProperties.REBALANCING.isDeclaredIn(to) || values.isEmpty()) {
            return;
        }
        boolean on =
                "ENABLED".equals(live.path(ServiceProperties.REBALANCING.path()).asText());
        if (!canRebalance(result())) {
            values.remove(ServiceProperties.REBALANCING.path());
            if (on) {
                values.put(ServiceProperties.REBALANCING.path(), "DISABLED");
            }
        }
    }

    private static boolean canRebalance(JsonNode service) {
        return Json.at(service, "DeploymentConfiguration.MaximumPercent").asInt(200) > 100
                && !ServiceProperties.isDaemon(service)
                && !"EXTERNAL".equals(service.path("LaunchType").asText())
                && service.path("LoadBalancers").valueStream().noneMatch(balancer -> !balancer.has("TargetGroupArn"))
                && service.path("PlacementConstraints")
                        .valueStream()
                        .noneMatch(rule -> rule.path("Expression").asText().contains("ecs.availability-zone"));
    }

    /** ECS refuses any platform version, LATEST too, for tasks that run on instances. */
    private void fitPlatformVersion() {
        JsonNode result = result();
        dropUnless(
                ServiceProperties.PLATFORM_VERSION,
                result.path("LaunchType").asText("FARGATE").equals("FARGATE")
                        && ServiceProperties.providersOf(result).allMatch(Services::isFargateProvider));
    }

    /** A task definition with a volume that is configured at launch is refused unless the volume comes with it. */
    private void resendVolumes() {
        JsonNode volumes = ServiceProperties.VOLUMES.valueIn(ServiceProperties.VOLUMES.isDeclaredIn(to) ? to : live);
        if (changes(ServiceProperties.TASK_DEFINITION) && !changes(ServiceProperties.VOLUMES) && !volumes.isEmpty()) {
            Json.put(values, ServiceProperties.VOLUMES.path(), volumes);
        }
    }

    /** Leaves out a reset that does not apply. What the template declares is always sent, and ECS may refuse it. */
    private void dropUnless(Property property, boolean applies) {
        if (!applies && !property.isDeclaredIn(to)) {
            Json.put(values, property.path(), MissingNode.getInstance());
            if (values.path("DeploymentConfiguration").isEmpty()) {
                values.remove("DeploymentConfiguration");
            }
        }
    }
}
