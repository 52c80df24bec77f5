package steady.ecs.service.update;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.TaskSet;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.service.model.ServiceProperties;

/**
 * Refuses the changes of deployment controller that ECS rules out.
 *
 * @param result the properties that the service would have afterwards
 */
public record ControllerChange(Service service, JsonNode result) {
    public static boolean isDeploying(Service service) {
        return TaskGroup.primaryOf(service)
                .filter(primary -> "IN_PROGRESS".equals(primary.state()))
                .isPresent();
    }

    void check() {
        String from = Services.controllerOf(service).toString();
        String to = ServiceProperties.controllerOf(result);
        if (from.equals(to)) {
            return;
        }
        Optional<String> obstacle = (from.equals("ECS") ? ecsFeatureInUse().or(this::deploymentUnderWay) : taskSets())
                .or(() -> Optional.of("it has no load balancer")
                        .filter(text -> to.equals("CODE_DEPLOY")
                                && result.path("LoadBalancers").isEmpty()));
        if (obstacle.isPresent()) {
            throw HandlerFailure.invalid("DeploymentController cannot change from " + from + " to " + to + " while "
                    + obstacle.get() + ". Nothing was changed.");
        }
    }

    private Optional<String> ecsFeatureInUse() {
        Map<String, Boolean> inUse = new LinkedHashMap<>();
        inUse.put(
                "ServiceConnectConfiguration",
                ServiceProperties.SERVICE_CONNECT
                        .valueIn(result)
                        .path("Enabled")
                        .asBoolean());
        inUse.put(
                "VpcLatticeConfigurations",
                !result.path("VpcLatticeConfigurations").isEmpty());
        inUse.put(
                "Alarms",
                ServiceProperties.ALARMS.valueIn(result).path("Enable").asBoolean());
        inUse.put(
                "DeploymentCircuitBreaker",
                ServiceProperties.BREAKER.valueIn(result).path("Enable").asBoolean());
        String strategy = ServiceProperties.ROLLOUT_STRATEGY.valueIn(result).asText();
        inUse.put("the " + strategy + " strategy", !strategy.equals("ROLLING"));
        inUse.values().removeIf(used -> !used);
        return inUse.isEmpty()
                ? Optional.empty()
                : Optional.of("the service uses " + String.join(" and ", inUse.keySet())
                        + ". Remove that first, in an update of its own");
    }

    private Optional<String> deploymentUnderWay() {
        return isDeploying(service)
                ? Optional.of("a deployment is in progress. Try again once it has ended")
                : Optional.empty();
    }

    /** A service that has left the ECS controller keeps its deployments, and has no task set until someone makes one. */
    private Optional<String> taskSets() {
        List<TaskSet> sets = service.taskSets();
        if (sets.size() > 1) {
            return Optional.of("the service has " + sets.size() + " task sets. Delete all but the primary one");
        }
        return sets.size() == 1 && !"PRIMARY".equals(sets.get(0).status())
                ? Optional.of("the service has no primary task set. Make its task set the primary one")
                : Optional.empty();
    }
}
