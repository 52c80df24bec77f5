package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.stream.Stream;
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
        putRuntime(view, task);
        view.set("tags", task.tags.view());
        boolean placed = launch.onFargate() || task.host.isPresent();
        return view.set("containers", Json.array(placed ? ContainerViews.containers(task) : Stream.empty()));
    }

    private static void putRuntime(ObjectNode view, Task task) {
        ObjectNode overrides = view.putObject("overrides");
        overrides.set("containerOverrides", task.launch.overrides().viewFor(task.definition()));
        overrides.putArray("inferenceAcceleratorOverrides");
        view.set("attributes", Json.nameAndValue("ecs.cpu-architecture", architecture(task)));
        view.set("attachments", Json.array(NetworkInterface.of(task).map(NetworkInterface::attachment).stream()));
        if (task.launch.onFargate()) {
            view.putObject("ephemeralStorage")
                    .put(
                            "sizeInGiB",
                            task.definition()
                                    .json
                                    .at("/ephemeralStorage/sizeInGiB")
                                    .asInt(20));
        }
        if (task.pullStoppedAt != 0) {
            view.put("connectivity", "CONNECTED");
            Json.putTime(view, "connectivityAt", task.pullStartedAt);
        }
    }

    private static String architecture(Task task) {
        return task.definition()
                .json
                .at("/runtimePlatform/cpuArchitecture")
                .asText("X86_64")
                .toLowerCase(Locale.ROOT);
    }

    private static void putTimes(ObjectNode view, Task task) {
        Json.putTime(view, "createdAt", task.createdAt);
        Json.putTime(view, "pullStartedAt", task.pullStoppedAt == 0 ? 0 : task.pullStartedAt);
        Json.putTime(view, "pullStoppedAt", task.pullStoppedAt);
        Json.putTime(view, "startedAt", task.startedAt);
        Json.putTime(view, "executionStoppedAt", task.executionStoppedAt);
        Json.putTime(view, "stoppingAt", task.stoppingAt);
        Json.putTime(view, "stoppedAt", task.stoppedAt);
    }
}
