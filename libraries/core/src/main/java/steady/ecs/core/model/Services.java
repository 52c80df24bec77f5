package steady.ecs.core.model;

import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.AwsVpcConfiguration;
import software.amazon.awssdk.services.ecs.model.DeploymentController;
import software.amazon.awssdk.services.ecs.model.DeploymentControllerType;
import software.amazon.awssdk.services.ecs.model.NetworkConfiguration;
import software.amazon.awssdk.services.ecs.model.Service;

/** Questions about ECS's record of a service. */
public final class Services {
    public static boolean isActive(Service service) {
        return "ACTIVE".equals(service.status());
    }

    public static boolean isDraining(Service service) {
        return "DRAINING".equals(service.status());
    }

    /** ECS leaves the controller out of the record of an old service, which then uses the ECS controller. */
    public static DeploymentControllerType controllerOf(Service service) {
        return Optional.ofNullable(service.deploymentController())
                .map(DeploymentController::type)
                .orElse(DeploymentControllerType.ECS);
    }

    /** A service that has moved away from the ECS controller keeps its deployments until it is given a task set. */
    public static boolean usesTaskSets(Service service) {
        return controllerOf(service) != DeploymentControllerType.ECS
                && (!service.taskSets().isEmpty() || service.deployments().isEmpty());
    }

    /** Empty unless the service uses the awsvpc network mode. */
    public static List<String> subnetsOf(Service service) {
        return Optional.ofNullable(service.networkConfiguration())
                .map(NetworkConfiguration::awsvpcConfiguration)
                .map(AwsVpcConfiguration::subnets)
                .orElse(List.of());
    }

    public static boolean isFargateProvider(String capacityProvider) {
        return "FARGATE".equals(capacityProvider) || "FARGATE_SPOT".equals(capacityProvider);
    }

    /** Reads a number that ECS may leave out. */
    public static int orZero(Integer value) {
        return value == null ? 0 : value;
    }
}
