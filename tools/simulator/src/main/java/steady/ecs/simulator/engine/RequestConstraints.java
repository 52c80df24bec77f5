package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** The API model's constraints on single request members: required members, enumerations, ranges and sizes. */
final class RequestConstraints {
    private static final String CONFIGURATION = "deploymentConfiguration.";
    private static final String BREAKER = CONFIGURATION + "deploymentCircuitBreaker";
    private static final String EARLY_SUCCESS = CONFIGURATION + "earlySuccessCriteria";
    private static final String HOOKS = CONFIGURATION + "lifecycleHooks";
    private static final String VPC = "networkConfiguration.awsvpcConfiguration";
    private static final String CONNECT = "serviceConnectConfiguration";
    private static final String ALIASES = CONNECT + ".services.clientAliases";
    private static final String EBS = "volumeConfigurations.managedEBSVolume";
    private static final String METRICS = "monitoring.metricConfigurations";

    private static final Map<String, List<String>> REQUIRED = Map.ofEntries(
            Map.entry("UpdateCluster", List.of("cluster")),
            Map.entry("UpdateClusterSettings", List.of("cluster", "settings")),
            Map.entry(
                    "PutClusterCapacityProviders",
                    List.of("cluster", "capacityProviders", "defaultCapacityProviderStrategy")),
            Map.entry("DeleteCluster", List.of("cluster")),
            Map.entry("CreateService", List.of("serviceName")),
            Map.entry("UpdateService", List.of("service")),
            Map.entry("DeleteService", List.of("service")),
            Map.entry("ListServiceDeployments", List.of("service")),
            Map.entry("CreateTaskSet", List.of("cluster", "service", "taskDefinition")),
            Map.entry("RunTask", List.of("taskDefinition")),
            Map.entry("GetTaskProtection", List.of("cluster")),
            Map.entry("UpdateTaskProtection", List.of("cluster", "tasks", "protectionEnabled")),
            Map.entry("UpdateContainerInstancesState", List.of("status")));

    /** A rule for every value at a dotted path. It is skipped if the request lacks the path's first segment. */
    private record Rule(String root, Consumer<JsonNode> check) {
        static Rule at(String path, Consumer<JsonNode> check) {
            return new Rule(
                    path.split("\\.", 2)[0], request -> Json.at(request, path).forEach(check));
        }
    }

    private static final List<Rule> RULES = List.of(
            oneOf("launchType", "EC2", "FARGATE", "EXTERNAL", "MANAGED_INSTANCES"),
            oneOf("schedulingStrategy", "REPLICA", "DAEMON"),
            oneOf("propagateTags", "TASK_DEFINITION", "SERVICE", "NONE"),
            oneOf("availabilityZoneRebalancing", "ENABLED", "DISABLED"),
            oneOf("desiredStatus", "RUNNING", "PENDING", "STOPPED"),
            oneOf("networkMode", "bridge", "host", "awsvpc", "none"),
            oneOf("action", "ROLLBACK", "CONTINUE"),
            oneOf("settings.name", "containerInsights"),
            needs("settings", "name", "value"),
            oneOf("configuration.executeCommandConfiguration.logging", "NONE", "DEFAULT", "OVERRIDE"),
            needs("serviceConnectDefaults", "namespace"),
            range("desiredCount", 0, 5000),
            range("count", 1, 10),
            range("expiresInMinutes", 1, 2880),
            range("scale.value", 0, 100),
            range("healthCheckGracePeriodSeconds", 0, Integer.MAX_VALUE),
            needs("deploymentController", "type"),
            oneOf("deploymentController.type", "ECS", "CODE_DEPLOY", "EXTERNAL"),
            needs("capacityProviderStrategy", "capacityProvider"),
            range("capacityProviderStrategy.weight", 0, 1000),
            range("capacityProviderStrategy.base", 0, 100_000),
            needs("defaultCapacityProviderStrategy", "capacityProvider"),
            range("defaultCapacityProviderStrategy.weight", 0, 1000),
            range("defaultCapacityProviderStrategy.base", 0, 100_000),
            range(CONFIGURATION + "minimumHealthyPercent", 0, 100),
            range(CONFIGURATION + "maximumPercent", 100, Integer.MAX_VALUE),
            oneOf(CONFIGURATION + "strategy", "ROLLING", "BLUE_GREEN", "LINEAR", "CANARY"),
            range(CONFIGURATION + "bakeTimeInMinutes", 0, 1440),
            range(CONFIGURATION + "linearConfiguration.stepPercent", 3, 100),
            range(CONFIGURATION + "linearConfiguration.stepBakeTimeInMinutes", 0, 1440),
            range(CONFIGURATION + "canaryConfiguration.canaryPercent", 0.1, 100),
            range(CONFIGURATION + "canaryConfiguration.canaryBakeTimeInMinutes", 0, 1440),
            needs(EARLY_SUCCESS, "enable"),
            range(EARLY_SUCCESS + ".healthyPercent", 0, 100),
            oneOf(EARLY_SUCCESS + ".sourceServiceRevisionCleanup", "BLOCKING", "DEFERRED"),
            needs(CONFIGURATION + "alarms", "alarmNames", "enable", "rollback"),
            needs(BREAKER, "enable"),
            needs(BREAKER + ".thresholdConfiguration", "type", "value"),
            oneOf(BREAKER + ".thresholdConfiguration.type", "COUNT", "BOUNDED_PERCENT", "UNBOUNDED_PERCENT"),
            range(BREAKER + ".thresholdConfiguration.value", 1, Integer.MAX_VALUE),
            needs(HOOKS, "lifecycleStages"),
            oneOf(HOOKS + ".targetType", "AWS_LAMBDA", "PAUSE"),
            oneOf(
                    HOOKS + ".lifecycleStages",
                    "RECONCILE_SERVICE",
                    "PRE_SCALE_UP",
                    "POST_SCALE_UP",
                    "TEST_TRAFFIC_SHIFT",
                    "POST_TEST_TRAFFIC_SHIFT",
                    "PRE_PRODUCTION_TRAFFIC_SHIFT",
                    "PRODUCTION_TRAFFIC_SHIFT",
                    "POST_PRODUCTION_TRAFFIC_SHIFT"),
            range(HOOKS + ".timeoutConfiguration.timeoutInMinutes", 1, 20_160),
            oneOf(HOOKS + ".timeoutConfiguration.action", "ROLLBACK", "CONTINUE"),
            Rule.at(VPC, vpc -> refuseIf(vpc.path("subnets").isEmpty(), "subnets can not be empty.")),
            atMost(VPC + ".subnets", 16),
            atMost(VPC + ".securityGroups", 5),
            oneOf(VPC + ".assignPublicIp", "ENABLED", "DISABLED"),
            atMost("placementConstraints", 10),
            needs("placementConstraints", "type"),
            oneOf("placementConstraints.type", "distinctInstance", "memberOf"),
            atMost("placementStrategy", 5),
            needs("placementStrategy", "type"),
            oneOf("placementStrategy.type", "random", "spread", "binpack"),
            atMost("serviceRegistries", 1),
            atMost("loadBalancers", 5),
            needs(CONNECT, "enabled"),
            needs(CONNECT + ".services", "portName"),
            range(CONNECT + ".services.ingressPortOverride", 0, 65_535),
            needs(CONNECT + ".services.tls", "issuerCertificateAuthority"),
            needs(ALIASES, "port"),
            range(ALIASES + ".port", 0, 65_535),
            needs(ALIASES + ".testTrafficRules", "header"),
            needs(ALIASES + ".testTrafficRules.header", "name"),
            needs(CONNECT + ".logConfiguration", "logDriver"),
            needs(CONNECT + ".logConfiguration.secretOptions", "name", "valueFrom"),
            needs(CONNECT + ".accessLogConfiguration", "format"),
            oneOf(CONNECT + ".accessLogConfiguration.format", "TEXT", "JSON"),
            needs("volumeConfigurations", "name"),
            needs(EBS, "roleArn"),
            oneOf(EBS + ".filesystemType", "ext3", "ext4", "xfs", "ntfs"),
            needs(EBS + ".tagSpecifications", "resourceType"),
            oneOf(EBS + ".tagSpecifications.resourceType", "volume"),
            needs("vpcLatticeConfigurations", "roleArn", "targetGroupArn", "portName"),
            needs(METRICS, "metricNames", "resolutionSeconds"),
            oneOf(METRICS + ".metricNames", "CPUUtilization", "MemoryUtilization"),
            oneOf(METRICS + ".resolutionSeconds", "20", "60"));

    static void check(String operation, JsonNode request) {
        REQUIRED.getOrDefault(operation, List.of())
                .forEach(field -> refuseIf(!request.has(field), field + " is required."));
        RULES.stream()
                .filter(rule -> request.has(rule.root()))
                .forEach(rule -> rule.check().accept(request));
    }

    private static Rule needs(String path, String... members) {
        return Rule.at(
                path,
                value -> Stream.of(members)
                        .forEach(member -> refuseIf(!value.has(member), path + "." + member + " is required.")));
    }

    private static Rule oneOf(String path, String... values) {
        List<String> allowed = List.of(values);
        return Rule.at(
                path,
                value -> refuseIf(
                        !allowed.contains(value.asText()),
                        path + " should be one of " + allowed + ", not '" + value.asText() + "'."));
    }

    private static Rule range(String path, double min, int max) {
        String low = BigDecimal.valueOf(min).stripTrailingZeros().toPlainString();
        String message = path
                + (max == Integer.MAX_VALUE ? " must be at least " + low : " must be between " + low + " and " + max)
                + ".";
        return Rule.at(
                path,
                value -> refuseIf(!value.isNumber() || value.asDouble() < min || value.asDouble() > max, message));
    }

    private static Rule atMost(String path, int limit) {
        return new Rule(
                path.split("\\.", 2)[0],
                request -> refuseIf(
                        Json.at(request, path).size() > limit, path + " can have at most " + limit + " items."));
    }
}
