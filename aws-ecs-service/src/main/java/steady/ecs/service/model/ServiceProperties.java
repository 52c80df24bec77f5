package steady.ecs.service.model;

import static steady.ecs.provider.properties.Property.kept;
import static steady.ecs.provider.properties.Property.resetTo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.TemplateChange;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.Property;

/**
 * Every property of a service by what an update does with it, and the one table of reset values. UpdateService keeps
 * whatever it is not sent, so a property that leaves the template must be sent its reset value.
 */
public final class ServiceProperties {
    public static final Property TASK_DEFINITION = kept("TaskDefinition");
    public static final Property DESIRED_COUNT = kept("DesiredCount");
    public static final Property NETWORK = kept("NetworkConfiguration");
    public static final Property LOAD_BALANCERS = resetTo("LoadBalancers", "[]");
    public static final Property STRATEGY = resetTo("CapacityProviderStrategy", "[]");
    public static final Property PLATFORM_VERSION = resetTo("PlatformVersion", "'LATEST'")
            // Under CodeDeploy, ECS shows the version that LATEST stood for.
            .alsoLiveWhen((value, live) ->
                    value.asText().equals("LATEST") && controllerOf(live).equals("CODE_DEPLOY"));
    public static final Property FORCE = kept("ForceNewDeployment");
    public static final Property PRE_DEPLOY_TASK = kept("PreDeployTask");
    public static final Property PRE_DEPLOY_DEFINITION = kept("PreDeployTask.TaskDefinition");
    public static final Property VOLUMES = resetTo("VolumeConfigurations", "[]");
    public static final Property GATEWAY_CONNECTORS = resetTo("GatewayConnectors", "[]");
    public static final Property CONTROLLER = resetTo("DeploymentController", "{Type: 'ECS'}");
    public static final Property REBALANCING = resetTo("AvailabilityZoneRebalancing", "'ENABLED'");
    public static final Property MONITORING = resetTo(
            "Monitoring",
            "{MetricConfigurations: [{MetricNames: ['CPUUtilization', 'MemoryUtilization'], ResolutionSeconds: 60}]}");
    public static final Property BREAKER =
            resetTo("DeploymentConfiguration.DeploymentCircuitBreaker", "{Enable: false, Rollback: false}");
    public static final Property ROLLOUT_STRATEGY = resetTo("DeploymentConfiguration.Strategy", "'ROLLING'");
    public static final Property BAKE_TIME = resetTo("DeploymentConfiguration.BakeTimeInMinutes", "0");
    public static final Property LINEAR =
            resetTo("DeploymentConfiguration.LinearConfiguration", "{StepPercent: 10.0, StepBakeTimeInMinutes: 6}");
    public static final Property CANARY =
            resetTo("DeploymentConfiguration.CanaryConfiguration", "{CanaryPercent: 5.0, CanaryBakeTimeInMinutes: 10}");
    public static final Property EARLY_SUCCESS =
            resetTo("DeploymentConfiguration.EarlySuccessCriteria", "{Enable: false}");
    public static final Property ALARMS =
            resetTo("DeploymentConfiguration.Alarms", "{AlarmNames: [], Enable: false, Rollback: false}");
    public static final Property SERVICE_CONNECT = resetTo("ServiceConnectConfiguration", "{Enabled: false}");

    /** The breaker's optional members, which ECS keeps when the breaker is sent without them. */
    public static final List<Property> BREAKER_OPTIONS = List.of(
            resetTo(BREAKER.path() + ".ResetOnHealthyTask", "true"),
            resetTo(BREAKER.path() + ".ThresholdConfiguration", "{Type: 'BOUNDED_PERCENT', Value: 50}"));

    /** Changing one of these replaces the tasks. */
    public static final List<Property> REPLACING_TASKS = List.of(
            TASK_DEFINITION,
            NETWORK,
            STRATEGY,
            PLATFORM_VERSION,
            VOLUMES,
            SERVICE_CONNECT,
            GATEWAY_CONNECTORS,
            LOAD_BALANCERS,
            resetTo("ServiceRegistries", "[]"),
            resetTo("VpcLatticeConfigurations", "[]"));

    private static final List<Property> IN_PLACE = List.of(
            DESIRED_COUNT,
            CONTROLLER,
            REBALANCING,
            MONITORING,
            BREAKER,
            ALARMS,
            ROLLOUT_STRATEGY,
            BAKE_TIME,
            LINEAR,
            CANARY,
            EARLY_SUCCESS,
            resetTo("DeploymentConfiguration.LifecycleHooks", "[]"),
            resetTo("PlacementConstraints", "[]"),
            resetTo("PlacementStrategies", "[]"),
            resetTo("HealthCheckGracePeriodSeconds", "0"),
            resetTo("PropagateTags", "'NONE'"),
            resetTo("EnableECSManagedTags", "false"),
            resetTo("EnableExecuteCommand", "false"));

    /** DescribeServices does not return these, so their live values are unknown. */
    public static final List<Property> WRITE_ONLY = List.of(MONITORING, GATEWAY_CONNECTORS);

    /** UpdateService has no field for these. */
    public static final List<Property> FIXED = List.of(
            resetTo("Cluster", "'default'"),
            kept("Role"),
            resetTo("SchedulingStrategy", "'REPLICA'"),
            kept("ServiceName"));

    /** The properties that CreateService does not take as they stand. */
    public static final List<String> NOT_FOR_CREATE =
            List.of("ServiceArn", "Name", "Convergence", "ForceNewDeployment", "PreDeployTask", "Tags");

    /** What UpdateService can change. A daemon has no count of its own, and has other default percentages. */
    public static List<Property> updatable(JsonNode service) {
        boolean daemon = isDaemon(service);
        Stream<Property> percentages = Stream.of(
                resetTo("DeploymentConfiguration.MaximumPercent", daemon ? "100" : "200"),
                resetTo("DeploymentConfiguration.MinimumHealthyPercent", daemon ? "0" : "100"));
        return Stream.of(REPLACING_TASKS.stream(), IN_PLACE.stream(), percentages)
                .flatMap(properties -> properties)
                .filter(property -> !daemon || !property.equals(DESIRED_COUNT))
                .toList();
    }

    /** What the tags record of a template. */
    public static List<Property> tracked() {
        return Stream.concat(
                        updatable(Json.object()).stream(),
                        Stream.of(FORCE, PRE_DEPLOY_DEFINITION, kept("LaunchType"), TemplateChange.TAGS))
                .toList();
    }

    public static PreviousSource sourceOf(JsonNode previous, boolean inStack) {
        return PreviousSource.of(
                previous,
                List.of("ServiceArn", "Name", "ServiceName", "Cluster"),
                List.of(
                        "Name",
                        "SchedulingStrategy",
                        CONTROLLER.path(),
                        BREAKER.path(),
                        "EnableExecuteCommand",
                        "PlacementConstraints"),
                inStack);
    }

    public static boolean isDaemon(JsonNode service) {
        return "DAEMON".equals(service.path("SchedulingStrategy").asText());
    }

    /** Whether a template says where its tasks run, or leaves that to the cluster's default strategy. */
    public static boolean choosesCapacity(JsonNode service) {
        return service.has("LaunchType") || hasStrategy(service);
    }

    public static boolean hasStrategy(JsonNode service) {
        return !service.path(STRATEGY.path()).isEmpty();
    }

    public static Stream<String> providersOf(JsonNode service) {
        return service.path(STRATEGY.path())
                .valueStream()
                .map(item -> item.path("CapacityProvider").asText());
    }

    /** A new nonce forces a deployment, and so does turning EnableForceNewDeployment on. */
    public static boolean forcesDeployment(JsonNode previous, JsonNode desired) {
        JsonNode force = desired.path("ForceNewDeployment");
        return force.path("EnableForceNewDeployment").asBoolean() && !force.equals(previous.path("ForceNewDeployment"));
    }

    /** A copy with the count that a new service starts with, if the template leaves that open. */
    public static ObjectNode withFirstCount(JsonNode template) {
        ObjectNode counted = template.deepCopy();
        return counted.has(DESIRED_COUNT.path()) ? counted : counted.put(DESIRED_COUNT.path(), 1);
    }

    /** The updatable properties that have these paths. */
    public static List<Property> withPaths(List<String> paths, JsonNode service) {
        return updatable(service).stream()
                .filter(property -> paths.contains(property.path()))
                .toList();
    }

    public static String controllerOf(JsonNode service) {
        return service.path(CONTROLLER.path()).path("Type").asText("ECS");
    }
}
