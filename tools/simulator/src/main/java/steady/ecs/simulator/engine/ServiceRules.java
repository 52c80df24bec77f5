package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** What ECS refuses in a service's settings taken together. */
@RequiredArgsConstructor
final class ServiceRules {
    private static final String NO_DAEMON = "The daemon scheduling strategy does not support ";
    private static final Set<String> ALWAYS_UPDATABLE = Set.of(
            "cluster",
            "service",
            "desiredCount",
            "healthCheckGracePeriodSeconds",
            "placementConstraints",
            "placementStrategy",
            "enableECSManagedTags",
            "propagateTags",
            "deploymentController",
            "forceNewDeployment");
    private static final Map<String, String> NAMES_IN_MESSAGES = Map.ofEntries(
            Map.entry("taskDefinition", "task definition"),
            Map.entry("networkConfiguration", "network parameters"),
            Map.entry("platformVersion", "platform version"),
            Map.entry("loadBalancers", "load balancers"));

    private final AccountState state;

    void checkCreate(ServiceSettings settings, JsonNode request) {
        refuseIf(!settings.isDaemon() && !request.has("desiredCount"), "DesiredCount is missing");
        check(settings, request, "created");
        if (settings.json().has("roleArn") && !settings.text("roleArn").contains("AWSServiceRoleForECS")) {
            refuseIf(
                    settings.get("loadBalancers").isEmpty(),
                    "IAM roles are only valid for services configured to use load balancers.");
            refuseIf(
                    settings.json().has("networkConfiguration"),
                    "You cannot specify an IAM role for services that require a service linked role.");
        }
        checkDiscoveryNames(settings, Optional.empty());
    }

    void checkUpdate(Service service, ServiceSettings settings, JsonNode request) {
        check(settings, request, "updated");
        // ECS requires the volume configurations in every update that names a task definition.
        refuseIf(
                request.has("taskDefinition")
                        && !request.has("volumeConfigurations")
                        && settings.has("volumeConfigurations"),
                TaskDefinitionRules.NO_VOLUME_CONFIGURATION);
        checkDiscoveryNames(settings, Optional.of(service));
    }

    /** Under the other controllers, ECS refuses most members of an update even if their values are unchanged. */
    static void checkControllerAllows(Service service, JsonNode request) {
        String controller = request.path("deploymentController").path("type").asText(service.settings.controller());
        if (controller.equals("ECS")) {
            return;
        }
        boolean codeDeploy = controller.equals("CODE_DEPLOY");
        String ending = codeDeploy
                ? " on services with a CODE_DEPLOY deployment controller. Use AWS CodeDeploy to trigger a new deployment."
                : " on services with an EXTERNAL deployment controller. Create a new task set instead.";
        request.fieldNames()
                .forEachRemaining(field -> refuseIf(
                        !ALWAYS_UPDATABLE.contains(field) && !(codeDeploy && field.equals("deploymentConfiguration")),
                        "Unable to update " + NAMES_IN_MESSAGES.getOrDefault(field, field) + ending));
        refuseIf(request.path("forceNewDeployment").asBoolean(), "Cannot force a new deployment" + ending);
    }

    /** What keeps a service from Availability Zone rebalancing. */
    static Optional<String> rebalancingObstacle(ServiceSettings settings) {
        if (settings.isDaemon()) {
            return Optional.of("the DAEMON scheduling strategy");
        }
        if (settings.configuration().path("maximumPercent").asInt() <= 100) {
            return Optional.of("maximumPercent <= 100 % as deployment configuration");
        }
        if (settings.launchType().equals("EXTERNAL")) {
            return Optional.of("the EXTERNAL launch type");
        }
        if (settings.hasClassicBalancer()) {
            return Optional.of("Classic Load Balancers");
        }
        return settings.get("placementConstraints")
                .valueStream()
                .filter(rule -> Json.string(rule, "expression").contains("ecs.availability-zone"))
                .findAny()
                .map(rule -> "attribute:ecs.availability-zone as a placement constraint");
    }

    private void check(ServiceSettings settings, JsonNode request, String verb) {
        if (settings.isDaemon()) {
            checkDaemon(settings, request);
        }
        if (settings.onFargate()) {
            refuseIf(
                    settings.has("placementStrategy"),
                    "Placement strategies are not supported with FARGATE launch type.");
            refuseIf(
                    settings.has("placementConstraints"),
                    "Placement constraints are not supported with FARGATE launch type.");
        }
        rebalancingObstacle(settings)
                .ifPresent(obstacle -> refuseIf(
                        settings.text("availabilityZoneRebalancing").equals("ENABLED"),
                        "The service couldn't be " + verb + " because Availability Zone Rebalancing does not support "
                                + obstacle + "."));
        checkConfiguration(settings.configuration());
        settings.get("loadBalancers")
                .valueStream()
                .forEach(balancer -> refuseIf(
                        !balancer.has("targetGroupArn") && !balancer.has("loadBalancerName"),
                        "Target Group Arn and Load Balancer Name cannot both be blank."));
        refuseIf(
                !settings.json().has("taskDefinition") && !settings.controller().equals("EXTERNAL"),
                "TaskDefinition can not be blank.");
        state.definitions
                .find(settings.text("taskDefinition"))
                .ifPresent(definition -> TaskDefinitionRules.check(settings, definition));
    }

    private static void checkDaemon(ServiceSettings settings, JsonNode request) {
        refuseIf(
                request.has("desiredCount"),
                NO_DAEMON + "a desired count for services. Remove the desired count value and try again");
        refuseIf(settings.onFargate(), NO_DAEMON + "the FARGATE launch type.");
        refuseIf(settings.has("placementStrategy"), NO_DAEMON + "placement strategies.");
        refuseIf(
                settings.configuration().path("maximumPercent").asInt() > 100,
                NO_DAEMON + "values above 100 for maximumPercent.");
        refuseIf(settings.usesTaskSets(), NO_DAEMON + "the " + settings.controller() + " deployment controller.");
        refuseIf(settings.has("volumeConfigurations"), NO_DAEMON + "volume configurations.");
    }

    private static void checkConfiguration(JsonNode configuration) {
        configuration
                .path("lifecycleHooks")
                .valueStream()
                .forEach(hook -> refuseIf(
                        Json.string(hook, "targetType").equals("AWS_LAMBDA")
                                && Json.text(hook, "hookTargetArn").isEmpty(),
                        "hookTargetArn is required for an AWS_LAMBDA lifecycle hook."));
        JsonNode early = configuration.path("earlySuccessCriteria");
        if (early.path("enable").asBoolean()) {
            refuseIf(
                    !Json.string(configuration, "strategy").equals("ROLLING"),
                    "Early success criteria can only be present with ROLLING deployment strategy");
            refuseIf(
                    early.path("healthyPercent").asInt(100)
                            < configuration.path("minimumHealthyPercent").asInt(),
                    "healthyPercent cannot be less than minimumHealthyPercent.");
        }
    }

    private void checkDiscoveryNames(ServiceSettings settings, Optional<Service> self) {
        for (String name : discoveryNames(settings)) {
            refuseIf(
                    state.services()
                            .filter(other -> other != self.orElse(null))
                            .anyMatch(other -> discoveryNames(other.settings).contains(name)),
                    "SC service is already used by " + name);
        }
    }

    private static List<String> discoveryNames(ServiceSettings settings) {
        JsonNode connect = settings.get("serviceConnectConfiguration");
        return connect.path("services")
                .valueStream()
                .filter(service -> connect.path("enabled").asBoolean())
                .map(service -> Arns.namespace(Json.string(connect, "namespace")) + " with discovery name "
                        + Json.string(service, "discoveryName"))
                .toList();
    }
}
