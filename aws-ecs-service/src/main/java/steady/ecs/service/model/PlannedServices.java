package steady.ecs.service.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.PlannedService;
import steady.ecs.core.model.RollingLimits;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;

/** Reads what the checks need from the properties that a service will have. */
public final class PlannedServices {
    public static PlannedService toCreate(JsonNode properties) {
        return of(properties, true, 0, List.of());
    }

    /** Takes the properties that the live service will have after the update. */
    public static PlannedService toUpdate(JsonNode properties, Service live, boolean sendsTaskDefinition) {

        int count = properties.path("DesiredCount").asInt(Services.orZero(live.desiredCount()));
        PlannedService planned =
                of(properties, sendsTaskDefinition, tasksToReplace(live, count), runningDefinitionsOf(live));
        return ServiceProperties.isDaemon(properties) ? planned : planned.withDesiredCount(count);
    }

    /**
     * The service as its pre-deploy task sees it, which is with that task's definition.
     *
     * @param checksTheLaunch whether the task definition and its images must exist
     */
    public static PlannedService ofPreDeployTask(
            PreDeployProperty task, Optional<Service> live, boolean checksTheLaunch) {
        ObjectNode properties = task.service().deepCopy();
        properties.put("TaskDefinition", task.taskDefinition()).put("DesiredCount", checksTheLaunch ? 1 : 0);
        return of(
                properties,
                checksTheLaunch,
                0,
                live.map(PlannedServices::runningDefinitionsOf).orElse(List.of()));
    }

    private static List<String> runningDefinitionsOf(Service live) {
        return TaskGroup.allOf(live).stream()
                .filter(group -> group.running() > 0 && group.taskDefinition() != null)
                .map(TaskGroup::taskDefinition)
                .distinct()
                .toList();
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
        JsonNode rollout = properties.path("DeploymentConfiguration");
        boolean rolls =
                rollout.path("Strategy").asText("ROLLING").equals("ROLLING") && !ServiceProperties.isDaemon(properties);
        RollingLimits limits = new RollingLimits(
                rollout.path("MinimumHealthyPercent").asInt(100),
                rollout.path("MaximumPercent").asInt(200),
                tasksToReplace);
        return new PlannedService(
                valueOf(properties, Place.inAws(properties.path("ServiceName").asText())),
                sendsTaskDefinition,
                properties.path("DesiredCount").asInt(1),
                rolls && tasksToReplace > 0 ? Optional.of(limits) : Optional.empty(),
                running);
    }

    private static Value valueOf(JsonNode node, Place place) {
        if (node.isArray()) {
            return Value.list(
                    node.valueStream().map(item -> valueOf(item, place)).toList(), place);
        }
        if (node.isObject()) {
            Map<String, Value> members = new LinkedHashMap<>();
            node.properties().forEach(member -> members.put(member.getKey(), valueOf(member.getValue(), place)));
            return Value.mapping(members, place);
        }
        return Value.of(new Text(node.asText("")), place);
    }
}
