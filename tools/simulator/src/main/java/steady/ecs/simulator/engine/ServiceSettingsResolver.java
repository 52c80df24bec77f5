package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Works out a service's settings from a request: ECS's defaults, and its rules for merging and clearing. */
@RequiredArgsConstructor
final class ServiceSettingsResolver {
    private static final String STRATEGY = "capacityProviderStrategy";
    private static final String CONFIGURATION = "deploymentConfiguration";
    private static final String BREAKER = "deploymentCircuitBreaker";
    private static final String REBALANCING = "availabilityZoneRebalancing";
    private static final String CONNECT = "serviceConnectConfiguration";

    /** The members that a request replaces whole. */
    private static final List<String> REPLACED = List.of(
            "taskDefinition",
            "platformVersion",
            "loadBalancers",
            "serviceRegistries",
            CONNECT,
            "volumeConfigurations",
            "vpcLatticeConfigurations",
            "gatewayConnectors",
            "monitoring",
            "placementConstraints",
            "placementStrategy",
            "healthCheckGracePeriodSeconds",
            "propagateTags",
            "enableECSManagedTags",
            "enableExecuteCommand",
            REBALANCING,
            "deploymentController");

    private static final JsonNode DEFAULTS = Json.parse("""
            {"schedulingStrategy": "REPLICA", "deploymentController": {"type": "ECS"}, "healthCheckGracePeriodSeconds": 0,
             "propagateTags": "NONE", "enableECSManagedTags": false, "enableExecuteCommand": false,
             "loadBalancers": [], "serviceRegistries": [], "placementConstraints": [], "placementStrategy": [],
             "volumeConfigurations": [], "vpcLatticeConfigurations": [],
             "deploymentConfiguration": {
               "maximumPercent": 200, "minimumHealthyPercent": 100, "strategy": "ROLLING", "bakeTimeInMinutes": 0,
               "deploymentCircuitBreaker": {"enable": false, "rollback": false, "resetOnHealthyTask": true,
                                            "thresholdConfiguration": {"type": "BOUNDED_PERCENT", "value": 50}}}}""");
    private static final JsonNode NESTED_DEFAULTS = Json.parse("""
            {"networkConfiguration.awsvpcConfiguration": {"assignPublicIp": "DISABLED"},
             "volumeConfigurations.managedEBSVolume": {"filesystemType": "xfs"},
             "deploymentConfiguration.lifecycleHooks": {"targetType": "AWS_LAMBDA"},
             "deploymentConfiguration.linearConfiguration": {"stepPercent": 10.0, "stepBakeTimeInMinutes": 6},
             "deploymentConfiguration.canaryConfiguration": {"canaryPercent": 5.0, "canaryBakeTimeInMinutes": 10}}""");
    private static final Map<String, String> PLACEMENT_SPELLINGS =
            Map.of("cpu", "CPU", "memory", "MEMORY", "host", "instanceId");
    private static final String DEFAULT_SECURITY_GROUP = "sg-0defa0170defa0170";

    private final AccountState state;

    /** The settings of a new service, or of a standalone task. */
    ServiceSettings created(Cluster cluster, JsonNode request) {
        ObjectNode json = Json.copy(request, DEFAULTS.deepCopy(), "schedulingStrategy");
        ServiceSettings settings = new ServiceSettings(json);
        if (settings.isDaemon()) {
            json.withObjectProperty(CONFIGURATION).put("maximumPercent", 100).put("minimumHealthyPercent", 0);
        }
        Json.text(request, "role").ifPresent(role -> json.put("roleArn", Arns.role(role)));
        chooseCapacity(cluster, settings, request);
        merge(cluster, settings, request);
        if (!json.has(REBALANCING)) {
            json.put(REBALANCING, ServiceRules.rebalancingObstacle(settings).isEmpty() ? "ENABLED" : "DISABLED");
        }
        return settings;
    }

    ServiceSettings updated(Service service, JsonNode request) {
        ServiceSettings settings = new ServiceSettings(service.settings.json().deepCopy());
        if (request.has(STRATEGY)) {
            changeCapacity(service, settings, request);
        }
        merge(service.cluster, settings, request);
        return settings;
    }

    /** A task set's settings: its service's, overridden by those in the request. */
    ServiceSettings ofTaskSet(Service service, JsonNode request) {
        ServiceSettings settings = new ServiceSettings(service.settings.json().deepCopy());
        if (request.has("launchType") || request.has(STRATEGY)) {
            settings.json().remove(List.of("launchType", STRATEGY));
            chooseCapacity(service.cluster, settings, request);
        }
        merge(service.cluster, settings, request);
        return settings;
    }

    private void chooseCapacity(Cluster cluster, ServiceSettings settings, JsonNode request) {
        JsonNode strategy = request.path(STRATEGY);
        refuseIf(
                request.has("launchType") && !strategy.isEmpty(),
                "Specifying both a launch type and capacity provider strategy is not supported. Remove one and try again.");
        if (strategy.isEmpty() && !request.has("launchType") && !settings.isDaemon()) {
            strategy = cluster.defaultStrategy;
        }
        if (strategy.isEmpty()) {
            settings.json().put("launchType", request.path("launchType").asText("EC2"));
        } else {
            setStrategy(cluster, settings, strategy, request);
        }
    }

    private void changeCapacity(Service service, ServiceSettings settings, JsonNode request) {
        JsonNode sent = request.get(STRATEGY);
        if (sent.isEmpty() && service.settings.providerStrategy().isEmpty()) {
            return;
        }
        settings.json().remove(List.of("launchType", STRATEGY));
        if (sent.isEmpty() && !service.firstLaunchType.isEmpty()) {
            settings.json().put("launchType", service.firstLaunchType);
        } else {
            JsonNode strategy = sent.isEmpty() ? service.cluster.defaultStrategy : sent;
            refuseIf(
                    strategy.isEmpty(),
                    "No launch type to fall back to for empty capacity provider strategy. Your service was not created with a launch type.");
            setStrategy(service.cluster, settings, strategy, request);
        }
        refuseIf(
                (sent.isEmpty() || !settings.providerStrategy().equals(service.settings.providerStrategy()))
                        && !request.path("forceNewDeployment").asBoolean(),
                "When switching from launch type to capacity provider strategy on an existing service, or making a change to a capacity provider strategy on a service that is already using one, you must force a new deployment.");
    }

    private void setStrategy(Cluster cluster, ServiceSettings settings, JsonNode strategy, JsonNode request) {
        String taskDefinition = request.path("taskDefinition").asText(settings.text("taskDefinition"));
        settings.json().set(STRATEGY, state.providers.launchStrategy(cluster, strategy, taskDefinition));
    }

    private void merge(Cluster cluster, ServiceSettings settings, JsonNode sent) {
        JsonNode request = sent.deepCopy();
        ObjectNode json = Json.copy(request, settings.json(), REPLACED);
        // There is no way to take a network configuration away: an empty one changes nothing.
        if (!request.path("networkConfiguration").isEmpty()) {
            Json.copy(request, json, "networkConfiguration");
        }
        if (request.get(CONFIGURATION) instanceof ObjectNode configuration) {
            mergeConfiguration(json.withObjectProperty(CONFIGURATION), configuration);
        }
        if (request.has("taskDefinition")) {
            json.put("taskDefinition", state.definitions.toLaunch(json).arn);
        }
        if (settings.onFargate()) {
            json.put("platformVersion", Json.text(json, "platformVersion").orElse("LATEST"));
        } else {
            refuseIf(
                    !request.path("platformVersion").asText("LATEST").equals("LATEST"),
                    "The platform version must be null when specifying an EC2 launch type.");
            json.remove("platformVersion");
        }
        if (json.path("monitoring").path("metricConfigurations").isEmpty()) {
            json.remove("monitoring");
        }
        fillIn(cluster, json);
        if (request.path(CONNECT).path("enabled").asBoolean()) {
            cluster.attachments.requireNamespaceReady(Json.string(json.path(CONNECT), "namespace"));
        }
    }

    /** Top-level members merge. Within the breaker, only an omitted {@code rollback} is reset. */
    private static void mergeConfiguration(ObjectNode live, ObjectNode sent) {
        if (sent.remove(BREAKER) instanceof ObjectNode breaker) {
            live.withObjectProperty(BREAKER).put("rollback", false).setAll(breaker);
        }
        live.setAll(sent);
        keepOnlyUnder("Linear", live, sent);
        keepOnlyUnder("Canary", live, sent);
    }

    private static void keepOnlyUnder(String strategy, ObjectNode live, JsonNode sent) {
        String block = strategy.toLowerCase(Locale.ROOT) + "Configuration";
        if (Json.string(live, "strategy").equalsIgnoreCase(strategy)) {
            live.withObjectProperty(block);
        } else {
            refuseIf(
                    sent.has(block),
                    strategy + " configuration can only be present with " + strategy.toUpperCase(Locale.ROOT)
                            + " deployment strategy");
            live.remove(block);
        }
    }

    private void fillIn(Cluster cluster, ObjectNode json) {
        NESTED_DEFAULTS
                .properties()
                .forEach(entry ->
                        Json.objectsAt(json, entry.getKey()).forEach(block -> Json.defaults(block, entry.getValue())));
        for (ObjectNode vpc : Json.objectsAt(json, "networkConfiguration.awsvpcConfiguration")) {
            if (vpc.path("securityGroups").isEmpty()) {
                vpc.putArray("securityGroups").add(DEFAULT_SECURITY_GROUP);
            }
            Json.reorder(vpc, "subnets");
            Json.reorder(vpc, "securityGroups");
        }
        Json.objectsAt(json, "placementStrategy").forEach(ServiceSettingsResolver::respellField);
        Json.reorder(json, "loadBalancers");
        Json.reorder(json, "placementConstraints");
        Json.objectsAt(json, CONFIGURATION + ".alarms").forEach(alarms -> Json.reorder(alarms, "alarmNames"));
        if (json.get(CONNECT) instanceof ObjectNode connect
                && connect.path("enabled").asBoolean()) {
            Optional<String> namespace = Json.text(connect, "namespace").or(() -> cluster.namespace);
            refuseIf(
                    namespace.isEmpty() && !state.external.assumed,
                    "Namespace is missing. Specify a namespace for Service Connect, or give the cluster a default namespace.");
            connect.put("namespace", namespace.orElseGet(() -> Arns.namespace(cluster.name)));
            Json.objectsAt(connect, "services")
                    .forEach(service -> service.putIfAbsent("discoveryName", service.get("portName")));
        }
    }

    private static void respellField(ObjectNode strategy) {
        Json.text(strategy, "field")
                .map(field -> PLACEMENT_SPELLINGS.get(field.toLowerCase(Locale.ROOT)))
                .ifPresent(spelling -> strategy.put("field", spelling));
    }
}
