package steady.ecs.core.model;

import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.DeploymentController;
import software.amazon.awssdk.services.ecs.model.DeploymentControllerType;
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

    public static boolean isFargateProvider(String capacityProvider) {
        return "FARGATE".equals(capacityProvider) || "FARGATE_SPOT".equals(capacityProvider);
    }

    /** Reads a number that ECS may leave out. */
    public static int orZero(Integer value) {
        return value == null ? 0 : value;
    }
}
