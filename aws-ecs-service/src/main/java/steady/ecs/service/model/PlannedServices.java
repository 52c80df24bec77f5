package steady.ecs.service.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import steady.ecs.core.check.Surroundings.LoadBalancerTarget;
import steady.ecs.core.check.Surroundings.PlannedService;
import steady.ecs.core.model.RollingLimits;
import steady.ecs.core.model.Services;
import steady.ecs.provider.properties.Json;

/** Reads what the checks need from the properties that a service will have. */
public final class PlannedServices {
    /** The last argument is the count at which ECS will have to replace healthy tasks, or 0 if it has none to replace. */
    public static PlannedService of(JsonNode properties, boolean sendsTaskDefinition, int tasksToReplace) {
        List<LoadBalancerTarget> targets = properties
                .path("LoadBalancers")
                .valueStream()
                .map(each -> new LoadBalancerTarget(
                        each.path("ContainerName").asText(),
                        each.path("ContainerPort").asInt()))
                .toList();
        JsonNode rollout = properties.path("DeploymentConfiguration");
        boolean rolls =
                rollout.path("Strategy").asText("ROLLING").equals("ROLLING") && !ServiceProperties.isDaemon(properties);
        RollingLimits limits = new RollingLimits(
                rollout.path("MinimumHealthyPercent").asInt(100),
                rollout.path("MaximumPercent").asInt(200),
                tasksToReplace);
        return new PlannedService(
                properties.path("TaskDefinition").asText(),
                sendsTaskDefinition,
                properties.path("DesiredCount").asInt(1),
                targets,
                Json.has(properties, "NetworkConfiguration.AwsvpcConfiguration"),
                "FARGATE".equals(properties.path("LaunchType").asText())
                        || ServiceProperties.providersOf(properties).anyMatch(Services::isFargateProvider),
                rolls && tasksToReplace > 0 ? Optional.of(limits) : Optional.empty());
    }
}
