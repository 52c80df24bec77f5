package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Tasks as ECS shows them. */
final class TaskViews {
    static ObjectNode task(Task task) {
        LaunchRequest launch = task.launch;
        ObjectNode view = Json.copy(launch.definition().json, Json.object(), "cpu", "memory")
                .put("taskArn", task.arn())
                .put("clusterArn", launch.cluster().arn)
                .put("taskDefinitionArn", launch.definition().arn)
                .put("lastStatus", task.status().name())
                .put("desiredStatus", task.desiredStatus())
                .put("healthStatus", task.healthStatus)
                .put("group", launch.group())
                .put("launchType", launch.launchType())
                .put("availabilityZone", task.zone)
                .put("version", task.version)
                .put("enableExecuteCommand", launch.settings().isOn("enableExecuteCommand"));
        if (!launch.startedBy().isEmpty()) {
            view.put("startedBy", launch.startedBy());
        }
        ServiceViews.platform(view, launch.settings());
        launch.provider().ifPresent(name -> view.put("capacityProviderName", name));
        task.host.ifPresent(host -> view.put("containerInstanceArn", host.arn));
        task.stop.ifPresent(stop -> {
            view.put("stoppedReason", stop.reason());
            stop.code().ifPresent(code -> view.put("stopCode", code));
        });
        putTimes(view, task);
        view.set("tags", task.tags.view());
        boolean placed = launch.onFargate() || task.host.isPresent();
        Stream<ContainerDefinition> containers = placed ? task.definition().containers() : Stream.empty();
        return view.set("containers", Json.array(containers.map(container -> container(task, container))));
    }

    static String runtimeId(Task task, String container) {
        return task.id + "-" + Integer.toUnsignedString(container.hashCode());
    }

    private static void putTimes(ObjectNode view, Task task) {
        Json.putTime(view, "createdAt", task.createdAt);
        Json.putTime(view, "pullStartedAt", task.pullStartedAt);
        Json.putTime(view, "pullStoppedAt", task.pullStoppedAt);
        Json.putTime(view, "startedAt", task.startedAt);
        Json.putTime(view, "executionStoppedAt", task.executionStoppedAt);
        Json.putTime(view, "stoppingAt", task.stoppingAt);
        Json.putTime(view, "stoppedAt", task.stoppedAt);
    }

    private static JsonNode container(Task task, ContainerDefinition definition) {
        String name = definition.name();
        String id = Integer.toHexString(name.hashCode());
        boolean checked = definition.json().has("healthCheck") || name.equals(task.affectedContainer());
        ObjectNode view = Json.copy(definition.json(), Json.object(), "name", "image")
                .put("taskArn", task.arn())
                .put("containerArn", Arns.ecs("container", task.launch.cluster().name, task.id, id))
                .put("lastStatus", status(task, name))
                .put("healthStatus", checked ? task.healthStatus : "UNKNOWN");
        if (task.startedAt != 0 || task.exitCodes.containsKey(name)) {
            view.put("runtimeId", runtimeId(task, name));
        }
        Optional.ofNullable(task.exitCodes.get(name)).ifPresent(code -> view.put("exitCode", code));
        Optional.ofNullable(task.reasons.get(name)).ifPresent(reason -> view.put("reason", reason));
        return view;
    }

    private static String status(Task task, String container) {
        if (task.exitCodes.containsKey(container) || (task.stop.isPresent() && task.startedAt == 0)) {
            return "STOPPED";
        }
        return task.startedAt != 0 || task.status() == Task.Status.ACTIVATING ? "RUNNING" : "PENDING";
    }
}
