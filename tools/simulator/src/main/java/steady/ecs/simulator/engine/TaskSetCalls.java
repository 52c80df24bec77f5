package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** The task set calls, with which a test acts as CodeDeploy or an external controller. */
@RequiredArgsConstructor
final class TaskSetCalls {
    private final AccountState state;

    JsonNode create(ObjectNode request) {
        Service service = service(request);
        ServiceSettings settings = new ServiceSettingsResolver(state).ofTaskSet(service, request);
        TaskDefinition definition = state.definitions.toLaunch(settings.json());
        TaskDefinitionRules.check(settings, definition);
        Deployment taskSet = new Deployment(service, state.random.digits(), settings, definition, state.now());
        taskSet.scale = request.path("scale").path("value").asDouble(0);
        service.deployments.add(taskSet);
        service.showsTaskSets = true;
        return reply(taskSet);
    }

    JsonNode makePrimary(ObjectNode request) {
        Deployment taskSet = find(service(request), Json.string(request, "primaryTaskSet"));
        taskSet.service.makePrimary(taskSet);
        taskSet.service.settings = taskSet.service.settings.withRevisionOf(taskSet.settings);
        return reply(taskSet);
    }

    JsonNode delete(ObjectNode request) {
        Deployment taskSet = find(service(request), Json.string(request, "taskSet"));
        refuseIf(taskSet.isPrimary(), "The primary task set cannot be deleted.");
        refuseIf(
                taskSet.desired() > 0 && !request.path("force").asBoolean(),
                "The task set cannot be deleted while it is scaled above 0.");
        state.scheduler.stop(taskSet, List.copyOf(taskSet.live));
        taskSet.service.deployments.remove(taskSet);
        return reply(taskSet);
    }

    private Service service(JsonNode request) {
        Service service = state.serviceOf(request);
        service.requireActive();
        refuseIf(
                !service.settings.usesTaskSets(),
                "Task sets are not supported on services with the ECS deployment controller.");
        return service;
    }

    private static Deployment find(Service service, String idOrArn) {
        return service.deployments.stream()
                .filter(taskSet -> idOrArn.endsWith(taskSet.id))
                .findFirst()
                .orElseThrow(() -> new ApiException(
                        "TaskSetNotFoundException", "Unable to find task set with id " + idOrArn + "."));
    }

    private JsonNode reply(Deployment taskSet) {
        state.scheduler.wake(taskSet.service);
        return Json.object("taskSet", ServiceViews.taskSet(taskSet, state.now()));
    }
}
