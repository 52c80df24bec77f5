package steady.ecs.simulator.gateway;

import static steady.ecs.simulator.support.ApiException.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.engine.EcsMessages;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.EventQueue;
import steady.ecs.simulator.support.Json;

/** Gives the temporary errors that ECS returns until a new role, target group or other resource has propagated. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class PropagationErrors {
    private final EventQueue clock;
    private final EcsApi ecs;
    private final Map<Propagation, Duration> durations = new EnumMap<>(Propagation.class);
    private final Map<Propagation, Long> ends = new EnumMap<>(Propagation.class);

    public void start(Propagation what, Duration duration) {
        durations.put(what, duration);
        ends.remove(what);
    }

    void check(String operation, JsonNode request) {
        durations.forEach((what, duration) -> error(what, operation, request).ifPresent(error -> {
            if (clock.now() < ends.computeIfAbsent(what, first -> clock.now() + duration.toMillis())) {
                throw error;
            }
        }));
    }

    private Optional<ApiException> error(Propagation what, String operation, JsonNode request) {
        boolean create = operation.equals("CreateService");
        boolean put = operation.equals("PutClusterCapacityProviders");
        Optional<String> targetGroup = first(request, "loadBalancers.targetGroupArn");
        return switch (what) {
            case SERVICE_LINKED_ROLE ->
                when(
                        create || operation.equals("CreateCluster"),
                        invalid(
                                "Unable to assume the service linked role. Please verify that the ECS service linked role exists."));
            case TARGET_GROUP_NOT_ATTACHED -> targetGroup.map(EcsMessages::noLoadBalancer);
            case LOAD_BALANCER_ROLE ->
                when(
                        !request.path("loadBalancers").isEmpty(),
                        invalid(
                                targetGroup.isPresent()
                                        ? "Unable to assume role and validate the specified targetGroupArn. Please verify that the ECS service role being passed has the proper permissions."
                                        : "Unable to assume role and validate the listeners configured on your load balancer.  Please verify the role being passed has the proper permissions."));
            case CLUSTER_NOT_FOUND -> when(create, EcsMessages.clusterNotFound());
            case CLUSTER_NOT_ACTIVE -> when(put, EcsMessages.clusterNotActive());
            case CAPACITY_PROVIDER_NOT_ACTIVE ->
                first(request, "capacityProviders").filter(name -> put).map(EcsMessages::providerNotActive);
            case CLUSTER_BUSY -> when(put || operation.equals("DeleteCluster"), EcsMessages.clusterBusy());
            case PASS_ROLE ->
                ecs.rolesPassed(operation, request).stream()
                        .findFirst()
                        .map(role -> ApiException.accessDenied("iam:PassRole", role));
            case NAME_STILL_TAKEN -> when(create, EcsMessages.notIdempotent());
            case DEPLOYMENTS_ACTIVE -> when(operation.equals("DeleteService"), EcsMessages.deploymentsActive());
            case INFRASTRUCTURE_ROLE -> infrastructureRoleError(request);
        };
    }

    private static Optional<ApiException> infrastructureRoleError(JsonNode request) {
        return first(request, "volumeConfigurations.managedEBSVolume.roleArn")
                .or(() -> first(request, "vpcLatticeConfigurations.roleArn"))
                .or(() -> first(request, "loadBalancers.advancedConfiguration.roleArn"))
                .map(
                        role -> invalid(
                                "ECS was unable to assume the configured ECS Infrastructure Role '" + role
                                        + "'. Please verify that the role being passed has the proper trust relationship with Amazon ECS."));
    }

    private static Optional<ApiException> when(boolean affected, ApiException error) {
        return affected ? Optional.of(error) : Optional.empty();
    }

    private static Optional<String> first(JsonNode request, String path) {
        return Json.at(request, path).stream().findFirst().map(JsonNode::asText);
    }
}
