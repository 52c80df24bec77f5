package steady.ecs.service.update;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.properties.Property;
import steady.ecs.provider.tags.UserTags;
import steady.ecs.service.model.ServiceProperties;

/** Refuses the changes that ECS cannot make, by name and before anything is written. */
record UpdateValidator(JsonNode previous, JsonNode desired, JsonNode live) {
    /** What UpdateService changes for a service that CodeDeploy or an external controller deploys. */
    private static final Set<String> UNDER_ANY_CONTROLLER = Set.of(
            "DesiredCount",
            "HealthCheckGracePeriodSeconds",
            "PlacementConstraints",
            "PlacementStrategies",
            "EnableECSManagedTags",
            "PropagateTags",
            "DeploymentController",
            "EnableExecuteCommand",
            "AvailabilityZoneRebalancing");

    /** @param result the properties that the service would have afterwards */
    void check(List<Property> changed, boolean forced, JsonNode result) {
        String controller = ServiceProperties.controllerOf(result);
        checkFixed();
        checkRemovals(controller);
        checkController(changed, forced, controller);
        if (Arns.isShortServiceArn(live.path("ServiceArn").asText())
                && !UserTags.declaredIn(desired).equals(UserTags.declaredIn(previous))) {
            throw HandlerFailure.invalid(
                    "Tags cannot change on a service with an old, short ARN. Move it to the long ARN"
                            + " format, or leave Tags as they were.");
        }
    }

    private void checkFixed() {
        for (Property property : ServiceProperties.FIXED) {
            // CloudFormation keeps a generated name out of the template, so a missing name is no change.
            boolean changed = !property.valueIn(desired).isMissingNode()
                    && !property.isSameIn(previous, desired)
                    && !property.isLive(desired, live);
            if (changed) {
                throw HandlerFailure.notUpdatable(property.path() + " cannot change in place. It takes a new service.");
            }
        }
    }

    private void checkRemovals(String controller) {
        // Another controller owns the task definition, so omitting it there asks for no change.
        List<Property> required =
                switch (controller) {
                    case "ECS" -> List.of(ServiceProperties.TASK_DEFINITION, ServiceProperties.NETWORK);
                    case "CODE_DEPLOY" -> List.of(ServiceProperties.NETWORK);
                    default -> List.of();
                };
        for (Property property : required) {
            if (property.isDeclaredIn(previous)
                    && property.valueIn(desired).isMissingNode()
                    && property.isDeclaredIn(live)) {
                throw HandlerFailure.invalid(property.path()
                        + " cannot be removed from a running service. Keep it, or create a new service.");
            }
        }
    }

    private void checkController(List<Property> changed, boolean forced, String controller) {
        if (controller.equals("ECS")) {
            return;
        }
        List<String> forbidden = Stream.concat(
                        changed.stream().map(Property::path), forced ? Stream.of("ForceNewDeployment") : Stream.empty())
                .filter(path -> !UNDER_ANY_CONTROLLER.contains(path))
                .filter(path -> !(controller.equals("CODE_DEPLOY") && path.startsWith("DeploymentConfiguration")))
                .toList();
        if (!forbidden.isEmpty()) {
            throw HandlerFailure.invalid(String.join(", ", forbidden) + " cannot change on a service with the "
                    + controller
                    + " deployment controller. Make the change through "
                    + (controller.equals("CODE_DEPLOY") ? "CodeDeploy" : "a task set") + ". Nothing was changed.");
        }
    }
}
