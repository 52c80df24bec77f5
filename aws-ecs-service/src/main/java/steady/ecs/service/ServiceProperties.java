package steady.ecs.service;

import static steady.ecs.provider.properties.Property.kept;
import static steady.ecs.provider.properties.Property.resetTo;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.provider.properties.Property;

/**
 * Every property of a service by what an update does with it, and the one table of reset values. UpdateService keeps
 * whatever it is not sent, so a property that leaves the template must be sent one.
 */
final class ServiceProperties {
    static final Property TASK_DEFINITION = kept("TaskDefinition");
    static final Property DESIRED_COUNT = kept("DesiredCount");
    static final Property NETWORK = kept("NetworkConfiguration");
    static final Property STRATEGY = resetTo("CapacityProviderStrategy", "[]");
    static final Property PLATFORM_VERSION = resetTo("PlatformVersion", "'LATEST'");
    static final Property VOLUMES = resetTo("VolumeConfigurations", "[]");
    static final Property GATEWAY_CONNECTORS = resetTo("GatewayConnectors", "[]");
    static final Property CONTROLLER = resetTo("DeploymentController", "{Type: 'ECS'}");
    static final Property REBALANCING = resetTo("AvailabilityZoneRebalancing", "'ENABLED'");
    static final Property MONITORING = resetTo(
            "Monitoring",
            "{MetricConfigurations: [{MetricNames: ['CPUUtilization', 'MemoryUtilization'], ResolutionSeconds: 60}]}");
    static final Property BREAKER =
            resetTo("DeploymentConfiguration.DeploymentCircuitBreaker", "{Enable: false, Rollback: false}");
    static final Property ROLLOUT_STRATEGY = resetTo("DeploymentConfiguration.Strategy", "'ROLLING'");
    static final Property BAKE_TIME = resetTo("DeploymentConfiguration.BakeTimeInMinutes", "0");
    static final Property LINEAR =
            resetTo("DeploymentConfiguration.LinearConfiguration", "{StepPercent: 10.0, StepBakeTimeInMinutes: 6}");
    static final Property CANARY =
            resetTo("DeploymentConfiguration.CanaryConfiguration", "{CanaryPercent: 5.0, CanaryBakeTimeInMinutes: 10}");
    static final Property EARLY_SUCCESS = resetTo("DeploymentConfiguration.EarlySuccessCriteria", "{Enable: false}");
    static final Property ALARMS =
            resetTo("DeploymentConfiguration.Alarms", "{AlarmNames: [], Enable: false, Rollback: false}");
    static final Property SERVICE_CONNECT = resetTo("ServiceConnectConfiguration", "{Enabled: false}");

    /** The breaker's optional members, which ECS keeps when the breaker is sent without them. */
    static final List<Property> BREAKER_OPTIONS = List.of(
            resetTo(BREAKER.path() + ".ResetOnHealthyTask", "true"),
            resetTo(BREAKER.path() + ".ThresholdConfiguration", "{Type: 'BOUNDED_PERCENT', Value: 50}"));

    /** Changing one of these replaces the tasks. */
    static final List<Property> DEPLOYING = List.of(
            TASK_DEFINITION,
            NETWORK,
            STRATEGY,
            PLATFORM_VERSION,
            VOLUMES,
            SERVICE_CONNECT,
            GATEWAY_CONNECTORS,
            resetTo("LoadBalancers", "[]"),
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
    static final List<Property> WRITE_ONLY = List.of(MONITORING, GATEWAY_CONNECTORS);

    /** UpdateService has no field for these. */
    static final List<Property> FIXED = List.of(
            resetTo("Cluster", "'default'"),
            kept("Role"),
            resetTo("SchedulingStrategy", "'REPLICA'"),
            kept("ServiceName"));

    /** The properties that CreateService does not take as they stand. */
    static final List<String> NOT_FOR_CREATE =
            List.of("ServiceArn", "Name", "Convergence", "ForceNewDeployment", "Tags");

    private ServiceProperties() {}

    /** What UpdateService can change. A daemon has no count of its own, and other default percentages. */
    static List<Property> updatable(JsonNode service) {
        boolean daemon = isDaemon(service);
        Stream<Property> percentages = Stream.of(
                resetTo("DeploymentConfiguration.MaximumPercent", daemon ? "100" : "200"),
                resetTo("DeploymentConfiguration.MinimumHealthyPercent", daemon ? "0" : "100"));
        return Stream.of(DEPLOYING.stream(), IN_PLACE.stream(), percentages)
                .flatMap(properties -> properties)
                .filter(property -> !daemon || !property.equals(DESIRED_COUNT))
                .toList();
    }

    static boolean isDaemon(JsonNode service) {
        return "DAEMON".equals(service.path("SchedulingStrategy").asText());
    }

    static String controllerOf(JsonNode service) {
        return service.path(CONTROLLER.path()).path("Type").asText("ECS");
    }
}
