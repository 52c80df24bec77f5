package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** What ECS refuses in a service's settings taken together. */
@RequiredArgsConstructor
final class ServiceRules {
    private static final String NO_DAEMON = "The daemon scheduling strategy does not support ";

    private final AccountState state;

    void checkCreate(ServiceSettings settings, JsonNode request) {
        refuseIf(!settings.isDaemon() && !request.has("desiredCount"), "DesiredCount is missing");
        check(settings, request, "created");
        refuseIf(
                leavesNoRoomToRoll(settings),
                "Both maximumPercent and minimumHealthyPercent cannot be 100 as this will block deployments.");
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
        if (!settings.controller().equals(service.settings.controller())) {
            ControllerRules.checkChange(service, settings);
        }
        check(settings, request, "updated");
        // ECS requires the volume configurations in every update that names a task definition.
        refuseIf(
                request.has("taskDefinition")
                        && !request.has("volumeConfigurations")
                        && settings.has("volumeConfigurations"),
                TaskDefinitionRules.NO_VOLUME_CONFIGURATION);
        checkDiscoveryNames(settings, Optional.of(service));
    }

    void checkStandaloneTask(ServiceSettings settings) {
        checkNoPlacementOnFargate(settings);
        checkPlacement(settings);
        checkTaskAccess(settings, "created");
    }

    private static void checkNoPlacementOnFargate(ServiceSettings settings) {
        refuseIf(
                settings.onFargate() && settings.has("placementStrategy"),
                "Placement strategies are not supported with FARGATE launch type.");
        refuseIf(
                settings.onFargate() && settings.has("placementConstraints"),
                "Placement constraints are not supported with FARGATE launch type.");
    }

    /** Sources show the refusal only for a new replica service with rolling updates, so it goes no further. */
    private static boolean leavesNoRoomToRoll(ServiceSettings settings) {
        JsonNode configuration = settings.configuration();
        return !settings.isDaemon()
                && !settings.usesTaskSets()
                && settings.isRolling()
                && configuration.path("minimumHealthyPercent").asInt() == 100
                && configuration.path("maximumPercent").asInt() == 100;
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
        checkNoPlacementOnFargate(settings);
        refuseIf(
                settings.onFargate() && settings.hasClassicBalancer(),
                "Classic Load Balancers are not supported with Fargate.");
        rebalancingObstacle(settings)
                .ifPresent(obstacle -> refuseIf(
                        settings.text("availabilityZoneRebalancing").equals("ENABLED"),
                        "The service couldn't be " + verb + " because Availability Zone Rebalancing does not support "
                                + obstacle + "."));
        checkConfiguration(settings);
        settings.get("loadBalancers").forEach(ServiceRules::checkBalancer);
        checkPlacement(settings);
        refuseIf(
                !settings.json().has("taskDefinition") && !settings.controller().equals("EXTERNAL"),
                "TaskDefinition can not be blank.");
        state.definitions
                .find(settings.text("taskDefinition"))
                .ifPresent(definition -> TaskDefinitionRules.check(settings, definition));
        checkTargetGroups(settings, request);
        checkTaskAccess(settings, verb);
    }

    /** On an instance, ECS Exec can use the instance's role. */
    private void checkTaskAccess(ServiceSettings settings, String verb) {
        refuseIf(
                settings.launchType().equals("EC2")
                        && settings.json()
                                .at("/networkConfiguration/awsvpcConfiguration/assignPublicIp")
                                .asText()
                                .equals("ENABLED"),
                "Assign public IP is not supported for this launch type.");
        boolean lacksTaskRole = state.definitions
                .find(settings.text("taskDefinition"))
                .filter(definition -> !definition.assumed && !Json.isSet(definition.json, "taskRoleArn"))
                .isPresent();
        refuseIf(
                settings.onFargate() && settings.isOn("enableExecuteCommand") && lacksTaskRole,
                "The service couldn't be " + verb
                        + " because a valid taskRoleArn is not being used. Specify a valid task role in your task definition and try again.");
    }

    /** ECS looks at a target group only in a request that could change how it is used. */
    private void checkTargetGroups(ServiceSettings settings, JsonNode request) {
        if (request.has("loadBalancers") || request.has("taskDefinition")) {
            state.definitions
                    .find(settings.text("taskDefinition"))
                    .ifPresent(definition -> state.targetGroups.requireTargetType(
                            settings, settings.has("networkConfiguration") ? "awsvpc" : definition.networkMode()));
        }
        if (request.has("loadBalancers")) {
            state.targetGroups.requireAssociated(settings);
        }
    }

    private static void checkBalancer(JsonNode balancer) {
        refuseIf(
                !balancer.has("targetGroupArn") && !balancer.has("loadBalancerName"),
                "Target Group Arn and Load Balancer Name cannot both be blank.");
        refuseIf(
                Json.isSet(balancer, "targetGroupArn") && Json.isSet(balancer, "loadBalancerName"),
                "loadBalancerName and targetGroupArn cannot both be specified.");
        // No source shows this wording.
        String group = Json.string(balancer, "targetGroupArn");
        refuseIf(
                group.matches("arn:[^:]*:elasticloadbalancing:[^:]*:[^:]*:(loadbalancer|listener|listener-rule)/.*"),
                "'" + group + "' is not a valid target group ARN");
    }

    private static void checkPlacement(ServiceSettings settings) {
        for (JsonNode constraint : settings.get("placementConstraints")) {
            refuseIf(
                    Json.string(constraint, "type").equals("distinctInstance") && Json.isSet(constraint, "expression"),
                    "distinctInstance expression should not be specified.");
        }
        for (JsonNode strategy : settings.get("placementStrategy")) {
            String type = Json.string(strategy, "type");
            String field = Json.string(strategy, "field");
            refuseIf(type.equals("random") && !field.isEmpty(), "random field should not be specified.");
            refuseIf(
                    type.equals("binpack") && !field.matches("CPU|MEMORY"),
                    "binpack field '" + field + "' is invalid.");
        }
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

    private static void checkConfiguration(ServiceSettings settings) {
        JsonNode configuration = settings.configuration();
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
                    !settings.isRolling(),
                    "Early success criteria can only be present with ROLLING deployment strategy");
            refuseIf(
                    !early.has("healthyPercent") || !early.has("sourceServiceRevisionCleanup"),
                    "healthyPercent and sourceServiceRevisionCleanup are required when early success criteria are enabled.");
            refuseIf(
                    early.path("healthyPercent").asInt()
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
                .filter(service -> settings.usesServiceConnect())
                .map(service -> Arns.namespace(Json.string(connect, "namespace")) + " with discovery name "
                        + Json.string(service, "discoveryName"))
                .toList();
    }
}
