package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** A service's settings under their wire names, with ECS's defaults filled in. Never changed once in use. */
record ServiceSettings(ObjectNode json) {
    /** The settings that make up a service revision. Changing one starts a deployment, and a rollback restores them. */
    static final List<String> REVISION = List.of(
            "taskDefinition",
            "launchType",
            "capacityProviderStrategy",
            "platformVersion",
            "networkConfiguration",
            "loadBalancers",
            "serviceRegistries",
            "serviceConnectConfiguration",
            "volumeConfigurations",
            "vpcLatticeConfigurations",
            "gatewayConnectors",
            "monitoring");

    JsonNode get(String field) {
        return json.path(field);
    }

    String text(String field) {
        return get(field).asText();
    }

    boolean isOn(String field) {
        return get(field).asBoolean();
    }

    /** Whether this list or block has anything in it. */
    boolean has(String field) {
        return !get(field).isEmpty();
    }

    ObjectNode revision() {
        return Json.copy(json, Json.object(), REVISION);
    }

    ServiceSettings withRevisionOf(ServiceSettings other) {
        return new ServiceSettings(Json.copy(other.json, json.deepCopy().remove(REVISION), REVISION));
    }

    /** Empty under a capacity provider strategy. */
    String launchType() {
        return text("launchType");
    }

    JsonNode providerStrategy() {
        return get("capacityProviderStrategy");
    }

    List<String> providers() {
        return CapacityProviders.names(providerStrategy());
    }

    boolean onFargate() {
        return launchType().equals("FARGATE")
                || CapacityProviders.isFargate(Json.string(providerStrategy().path(0), "capacityProvider"));
    }

    /** The version that LATEST stands for. */
    String resolvedPlatformVersion() {
        return get("platformVersion").asText("LATEST").replace("LATEST", "1.4.0");
    }

    boolean isDaemon() {
        return text("schedulingStrategy").equals("DAEMON");
    }

    String controller() {
        return json.at("/deploymentController/type").asText();
    }

    boolean usesTaskSets() {
        return !controller().equals("ECS");
    }

    JsonNode configuration() {
        return get("deploymentConfiguration");
    }

    String deploymentStrategy() {
        return Json.string(configuration(), "strategy");
    }

    boolean isRolling() {
        return deploymentStrategy().equals("ROLLING");
    }

    int minimumHealthy(int desired) {
        return (int) Math.ceil(
                desired * configuration().path("minimumHealthyPercent").asDouble() / 100);
    }

    long maximumTotal(int desired) {
        return desired * configuration().path("maximumPercent").asLong() / 100;
    }

    boolean usesServiceConnect() {
        return json.at("/serviceConnectConfiguration/enabled").asBoolean();
    }

    boolean isBalanced() {
        return has("loadBalancers") || has("vpcLatticeConfigurations");
    }

    boolean hasClassicBalancer() {
        return get("loadBalancers")
                .valueStream()
                .anyMatch(balancer -> balancer.has("loadBalancerName") && !balancer.has("targetGroupArn"));
    }

    /** The first load balancer as events name it. If there is none, a stand-in lets a fault name one. */
    String balancerLabel() {
        JsonNode first = get(has("loadBalancers") ? "loadBalancers" : "vpcLatticeConfigurations")
                .path(0);
        String standIn = Arns.of("elasticloadbalancing", "targetgroup/stand-in/0123456789abcdef");
        return hasClassicBalancer()
                ? "(elb " + Json.string(first, "loadBalancerName") + ")"
                : "(target-group " + first.path("targetGroupArn").asText(standIn) + ")";
    }

    boolean onePerInstance() {
        return isDaemon()
                || get("placementConstraints")
                        .valueStream()
                        .anyMatch(rule -> Json.string(rule, "type").equals("distinctInstance"));
    }
}
