package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.invalid;
import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** The calls that stop, list and describe tasks. */
@RequiredArgsConstructor
final class TaskCalls {
    private static final List<String> FILTERS =
            List.of("containerInstance", "family", "serviceName", "desiredStatus", "launchType");

    private final AccountState state;

    JsonNode stop(ObjectNode request) {
        String reason = request.path("reason").asText("Task stopped by user");
        refuseIf(reason.length() > 255, "reason can have at most 255 characters.");
        Task task = state.clusterOf(request)
                .tasks
                .find(Json.string(request, "task"))
                .orElseThrow(() -> invalid("The referenced task was not found."));
        state.lifecycle.stop(task, Task.Stop.of("UserInitiated", reason), true);
        return Json.object("task", TaskViews.task(task));
    }

    JsonNode list(ObjectNode request) {
        refuseIf(
                request.has("startedBy") && FILTERS.stream().anyMatch(request::has),
                "cannot specify startedBy with other arguments");
        Cluster cluster = state.clusterOf(request);
        TaskIndex index = Json.text(request, "serviceName")
                .map(name -> cluster.tasksOf(cluster.findService(name).orElseThrow(EcsMessages::serviceNotFound).name))
                .orElse(cluster.tasks);
        NavigableMap<String, Task> tasks =
                switch (request.path("desiredStatus").asText("RUNNING")) {
                    case "RUNNING" -> index.running;
                    case "STOPPED" -> index.stopped;
                    default -> new TreeMap<>();
                };
        return Pages.page(
                request, 100, tasks, task -> matches(task, request), "taskArns", task -> TextNode.valueOf(task.arn()));
    }

    JsonNode describe(ObjectNode request) {
        Cluster cluster = state.clusterOf(request);
        return EcsApi.describeEach(
                Json.texts(request.path("tasks")),
                100,
                "tasks",
                Arns.ecs("task", cluster.name),
                id -> cluster.tasks.find(id).map(task -> EcsApi.keepIncluded(TaskViews.task(task), request)));
    }

    private static boolean matches(Task task, JsonNode request) {
        String instance = task.host.map(host -> host.id).orElse("");
        return passes(request, "startedBy", task.launch.startedBy())
                && passes(request, "family", task.definition().family)
                && passes(request, "launchType", task.launch.launchType())
                && passes(request, "containerInstance", instance);
    }

    private static boolean passes(JsonNode request, String filter, String value) {
        return !request.has(filter) || Arns.name(request.get(filter).asText()).equals(value);
    }
}
