package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;

/** What ECS refuses in an update because of the deployment controller, or of a change to it. */
final class ControllerRules {
    private static final String CANNOT_CHANGE = "Updating the deployment controller is not supported ";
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

    private ControllerRules() {}

    /** Under the other controllers, ECS refuses most members of an update even if their values are unchanged. */
    static void checkMembers(Service service, JsonNode request) {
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

    /** Checks a change of controller, given the settings that the service would then have. */
    static void checkChange(Service service, ServiceSettings after) {
        if (service.settings.usesTaskSets()) {
            refuseIf(
                    service.deployments.size() > 1, CANNOT_CHANGE + "when there are multiple tasksets in the service.");
            refuseIf(
                    service.primary.isEmpty(),
                    "Updating the deployment controller requires a primary taskset in the service.");
        } else {
            refuseIf(service.openRollout().isPresent(), CANNOT_CHANGE + "while a deployment is in progress.");
            featureOfEcsController(after).ifPresent(feature -> {
                throw ApiException.invalid(CANNOT_CHANGE + "for a service that uses " + feature + ".");
            });
        }
        refuseIf(
                after.controller().equals("CODE_DEPLOY") && !after.has("loadBalancers"),
                "The CODE_DEPLOY deployment controller requires a load balancer.");
    }

    private static Optional<String> featureOfEcsController(ServiceSettings settings) {
        JsonNode configuration = settings.configuration();
        return Stream.of(
                        Map.entry("Service Connect", settings.usesServiceConnect()),
                        Map.entry("VPC Lattice", settings.has("vpcLatticeConfigurations")),
                        Map.entry(
                                "deployment alarms",
                                configuration.at("/alarms/enable").asBoolean()),
                        Map.entry(
                                "the deployment circuit breaker",
                                configuration
                                        .at("/deploymentCircuitBreaker/enable")
                                        .asBoolean()),
                        Map.entry(
                                "the " + settings.deploymentStrategy() + " deployment strategy", !settings.isRolling()))
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
