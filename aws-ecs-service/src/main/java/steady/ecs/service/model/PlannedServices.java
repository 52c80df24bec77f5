package steady.ecs.service.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.check.Surroundings.LoadBalancerTarget;
import steady.ecs.core.check.Surroundings.PlannedService;
import steady.ecs.core.model.RollingLimits;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.provider.properties.Json;

/** Reads what the checks need from the properties that a service will have. */
public final class PlannedServices {
    public static PlannedService toCreate(JsonNode properties) {
        return of(properties, true, 0, List.of());
    }

    /** Takes the properties that the live service will have after the update. */
    public static PlannedService toUpdate(JsonNode properties, Service live, boolean sendsTaskDefinition) {
        List<String> running = TaskGroup.allOf(live).stream()
                .filter(group -> group.running() > 0 && group.taskDefinition() != null)
                .map(TaskGroup::taskDefinition)
                .distinct()
                .toList();
        int count = properties.path("DesiredCount").asInt(Services.orZero(live.desiredCount()));
        PlannedService planned = of(properties, sendsTaskDefinition, tasksToReplace(live, count), running);
        return ServiceProperties.isDaemon(properties) ? planned : planned.withDesiredCount(count);
    }

    /** Only healthy tasks count toward MinimumHealthyPercent. Without any, ECS can always stop the old tasks, so this is 0. */
    private static int tasksToReplace(Service service, int count) {
        int running = Services.orZero(service.runningCount());
        boolean completed =
                TaskGroup.primaryOf(service).filter(TaskGroup::isCompleted).isPresent();
        return running > 0 && (completed || running >= count) ? count : 0;
    }

    private static PlannedService of(
            JsonNode properties, boolean sendsTaskDefinition, int tasksToReplace, List<String> running) {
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
                rolls && tasksToReplace > 0 ? Optional.of(limits) : Optional.empty(),
                running);
    }
}
