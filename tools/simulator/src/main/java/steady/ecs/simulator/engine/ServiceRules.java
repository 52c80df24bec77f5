package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** What ECS refuses in a service's settings taken together. */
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
    private static final Map<String, String> SPOKEN = Map.of(
            "taskDefinition",
            "task definition",
            "networkConfiguration",
            "network parameters",
            "platformVersion",
            "platform version",
            "loadBalancers",
            "load balancers");

    private final World world;

    ServiceRules(World world) {
        this.world = world;
    }

    void checkCreate(ServiceSettings spec, JsonNode request) {
        refuseIf(!spec.isDaemon() && !request.has("desiredCount"), "DesiredCount is missing");
        check(spec, request, "created");
        if (spec.json().has("roleArn") && !spec.get("roleArn").asText().contains("AWSServiceRoleForECS")) {
            refuseIf(
                    spec.get("loadBalancers").isEmpty(),
                    "IAM roles are only valid for services configured to use load balancers.");
            refuseIf(
                    spec.json().has("networkConfiguration"),
                    "You cannot specify an IAM role for services that require a service linked role.");
        }
        checkDiscoveryNames(spec, Optional.empty());
    }

    void checkUpdate(Service service, ServiceSettings spec, JsonNode request) {
        check(spec, request, "updated");
        // ECS wants the volumes again with every task definition.
        refuseIf(
                request.has("taskDefinition")
                        && !request.has("volumeConfigurations")
                        && !spec.get("volumeConfigurations").isEmpty(),
                FitRules.NO_VOLUME_CONFIGURATION);
        checkDiscoveryNames(spec, Optional.of(service));
    }

    /** Other controllers refuse a member for being sent, even with the value that it has. */
    static void checkControllerAllows(Service service, JsonNode request) {
        String controller = request.path("deploymentController").path("type").asText(service.spec.controller());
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
                        "Unable to update " + SPOKEN.getOrDefault(field, field) + ending));
        refuseIf(request.path("forceNewDeployment").asBoolean(), "Cannot force a new deployment" + ending);
    }

    /** What keeps a service from Availability Zone rebalancing. */
    static Optional<String> rebalancingObstacle(ServiceSettings spec) {
        if (spec.isDaemon()) {
            return Optional.of("the DAEMON scheduling strategy");
        }
        if (spec.rollout().path("maximumPercent").asInt() <= 100) {
            return Optional.of("maximumPercent <= 100 % as deployment configuration");
        }
        if (spec.launchType().equals("EXTERNAL")) {
            return Optional.of("the EXTERNAL launch type");
        }
        if (spec.hasClassicBalancer()) {
            return Optional.of("Classic Load Balancers");
        }
        return Json.items(spec.get("placementConstraints"))
                .filter(rule -> rule.path("expression").asText().contains("ecs.availability-zone"))
                .findAny()
                .map(rule -> "attribute:ecs.availability-zone as a placement constraint");
    }

    private void check(ServiceSettings spec, JsonNode request, String verb) {
        if (spec.isDaemon()) {
            checkDaemon(spec, request);
        }
        if (spec.onFargate()) {
            refuseIf(
                    !spec.get("placementStrategy").isEmpty(),
                    "Placement strategies are not supported with FARGATE launch type.");
            refuseIf(
                    !spec.get("placementConstraints").isEmpty(),
                    "Placement constraints are not supported with FARGATE launch type.");
        }
        rebalancingObstacle(spec)
                .ifPresent(obstacle -> refuseIf(
                        spec.get("availabilityZoneRebalancing").asText().equals("ENABLED"),
                        "The service couldn't be " + verb + " because Availability Zone Rebalancing does not support "
                                + obstacle + "."));
        checkRollout(spec.rollout());
        Json.items(spec.get("loadBalancers"))
                .forEach(balancer -> refuseIf(
                        !balancer.has("targetGroupArn") && !balancer.has("loadBalancerName"),
                        "Target Group Arn and Load Balancer Name cannot both be blank."));
        refuseIf(
                !spec.json().has("taskDefinition") && !spec.controller().equals("EXTERNAL"),
                "TaskDefinition can not be blank.");
        world.definitions
                .find(spec.get("taskDefinition").asText())
                .ifPresent(definition -> FitRules.check(spec, definition));
    }

    private static void checkDaemon(ServiceSettings spec, JsonNode request) {
        refuseIf(
                request.has("desiredCount"),
                NO_DAEMON + "a desired count for services. Remove the desired count value and try again");
        refuseIf(spec.onFargate(), NO_DAEMON + "the FARGATE launch type.");
        refuseIf(!spec.get("placementStrategy").isEmpty(), NO_DAEMON + "placement strategies.");
        refuseIf(
                spec.rollout().path("maximumPercent").asInt() > 100,
                NO_DAEMON + "values above 100 for maximumPercent.");
        refuseIf(spec.usesTaskSets(), NO_DAEMON + "the " + spec.controller() + " deployment controller.");
        refuseIf(!spec.get("volumeConfigurations").isEmpty(), NO_DAEMON + "volume configurations.");
    }

    private static void checkRollout(JsonNode rollout) {
        Json.items(rollout.path("lifecycleHooks"))
                .forEach(hook -> refuseIf(
                        hook.path("targetType").asText().equals("AWS_LAMBDA")
                                && Json.text(hook, "hookTargetArn").isEmpty(),
                        "hookTargetArn is required for an AWS_LAMBDA lifecycle hook."));
        JsonNode early = rollout.path("earlySuccessCriteria");
        if (early.path("enable").asBoolean()) {
            refuseIf(
                    !rollout.path("strategy").asText().equals("ROLLING"),
                    "Early success criteria can only be present with ROLLING deployment strategy");
            refuseIf(
                    early.path("healthyPercent").asInt(100)
                            < rollout.path("minimumHealthyPercent").asInt(),
                    "healthyPercent cannot be less than minimumHealthyPercent.");
        }
    }

    private void checkDiscoveryNames(ServiceSettings spec, Optional<Service> self) {
        for (String name : discoveryNames(spec)) {
            refuseIf(
                    world.services()
                            .filter(other -> other != self.orElse(null))
                            .anyMatch(other -> discoveryNames(other.spec).contains(name)),
                    "SC service is already used by " + name);
        }
    }

    private static List<String> discoveryNames(ServiceSettings spec) {
        JsonNode connect = spec.get("serviceConnectConfiguration");
        return Json.items(connect.path("services"))
                .filter(service -> connect.path("enabled").asBoolean())
                .map(service -> Arns.namespace(connect.path("namespace").asText()) + " with discovery name "
                        + service.path("discoveryName").asText())
                .toList();
    }
}
