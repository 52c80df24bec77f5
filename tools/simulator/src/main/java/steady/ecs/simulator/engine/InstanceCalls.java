package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.invalid;
import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** The container instance calls. */
@RequiredArgsConstructor
final class InstanceCalls {
    private final AccountState state;

    JsonNode list(ObjectNode request) {
        Predicate<Instance> listed = instance -> isRegistered(instance)
                && request.path("status").asText(instance.status).equals(instance.status);
        Cluster cluster = state.clusterOf(request);
        return Pages.page(
                request,
                100,
                cluster.instancesById,
                listed,
                "containerInstanceArns",
                instance -> TextNode.valueOf(instance.arn));
    }

    JsonNode describe(ObjectNode request) {
        return forEach(request, 100, instance -> Optional.of(EcsApi.keepIncluded(view(instance), request)));
    }

    JsonNode updateState(ObjectNode request) {
        String status = Json.string(request, "status");
        refuseIf(
                !status.equals("ACTIVE") && !status.equals("DRAINING"),
                "Container instance status should be one of [ACTIVE, DRAINING]");
        JsonNode reply = forEach(request, 10, instance -> {
            if (!isRegistered(instance) || instance.stateChangeFailure.isPresent()) {
                return Optional.empty();
            }
            state.instances.setStatus(instance, status);
            return Optional.of(view(instance));
        });
        for (ObjectNode failure : Json.objectsAt(reply, "failures")) {
            find(state.clusterOf(request), Json.string(failure, "arn"))
                    .flatMap(instance -> instance.stateChangeFailure)
                    .ifPresent(reason -> failure.put("reason", reason));
        }
        return reply;
    }

    JsonNode deregister(ObjectNode request) {
        Instance instance = find(state.clusterOf(request), Json.string(request, "containerInstance"))
                .filter(InstanceCalls::isRegistered)
                .orElseThrow(() -> invalid("The referenced container instance was not found or is inactive."));
        refuseIf(
                !instance.tasks.isEmpty() && !request.path("force").asBoolean(),
                "Found running tasks on the instance.");
        state.instances.deregister(instance, "Container instance deregistration forced by user");
        return Json.object("containerInstance", view(instance));
    }

    private JsonNode forEach(JsonNode request, int limit, Function<Instance, Optional<ObjectNode>> action) {
        Cluster cluster = state.clusterOf(request);
        List<String> asked = Json.texts(request.path("containerInstances"));
        String prefix = Arns.ecs("container-instance", cluster.name);
        return EcsApi.describeEach(
                asked,
                limit,
                "containerInstances",
                prefix,
                id -> find(cluster, id).flatMap(action));
    }

    private static Optional<Instance> find(Cluster cluster, String idOrArn) {
        return Optional.ofNullable(cluster.instancesById.get(Arns.name(idOrArn)));
    }

    private static boolean isRegistered(Instance instance) {
        return !instance.status.equals("INACTIVE");
    }

    private static ObjectNode view(Instance instance) {
        ObjectNode view = Json.object()
                .put("containerInstanceArn", instance.arn)
                .put("ec2InstanceId", instance.ec2Id)
                .put("status", instance.status)
                .put("agentConnected", isRegistered(instance))
                .put("runningTasksCount", instance.counts.notStopped() - instance.counts.pending())
                .put("pendingTasksCount", instance.counts.pending());
        instance.type.capacityProvider().ifPresent(name -> view.put("capacityProviderName", name));
        Json.putTime(view, "registeredAt", instance.registeredAt);
        view.put("version", 1).putArray("attachments");
        view.putObject("versionInfo")
                .put("agentVersion", "1.100.0")
                .put("agentHash", "0a1b2c3d")
                .put("dockerVersion", "DockerVersion: 25.0.8");
        view.set("attributes", Json.nameAndValue("ecs.availability-zone", instance.zone));
        view.set("registeredResources", resources(instance.type.cpu(), instance.type.memory(), Set.of()));
        view.set("remainingResources", resources(instance.freeCpu, instance.freeMemory, instance.ports));
        return view.set("tags", instance.tags.view());
    }

    /** Unlike the other two, PORTS lists what is taken. */
    private static JsonNode resources(int cpu, int memory, Set<Integer> ofTasks) {
        List<String> taken = Stream.concat(
                        Stream.of(22, 51_678), ofTasks.stream().sorted())
                .map(String::valueOf)
                .toList();
        JsonNode ports = resource("PORTS", "STRINGSET", 0).set("stringSetValue", Json.textArray(taken));
        return Json.array(Stream.of(resource("CPU", "INTEGER", cpu), resource("MEMORY", "INTEGER", memory), ports));
    }

    private static ObjectNode resource(String name, String type, int amount) {
        return Json.object()
                .put("name", name)
                .put("type", type)
                .put("integerValue", amount)
                .put("longValue", 0)
                .put("doubleValue", 0.0);
    }
}
