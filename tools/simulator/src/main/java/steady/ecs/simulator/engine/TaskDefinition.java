package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** A task definition revision. */
final class TaskDefinition {
    final String arn;
    final String family;
    final ObjectNode json;
    final Tags tags = new Tags();
    /** Whether the simulator made it up because it was not registered. It then fits any service's settings. */
    final boolean assumed;

    final int cpu;
    final int memory;
    final Set<Integer> hostPorts;
    private final List<ContainerDefinition> containers;
    long deregisteredAt;

    TaskDefinition(ObjectNode json, boolean assumed) {
        this.json = json;
        this.assumed = assumed;
        this.arn = Json.string(json, "taskDefinitionArn");
        this.family = Json.string(json, "family");
        this.containers = ContainerDefinition.allOf(json);
        this.cpu = json.path("cpu").asInt(sum(ContainerDefinition::cpu));
        this.memory = json.path("memory").asInt(sum(ContainerDefinition::reservedMemory));
        this.hostPorts = isAwsvpc()
                ? Set.of()
                : Json.at(json, "containerDefinitions.portMappings.hostPort").stream()
                        .map(JsonNode::asInt)
                        .filter(port -> port > 0)
                        .collect(Collectors.toSet());
    }

    boolean isActive() {
        return deregisteredAt == 0;
    }

    String networkMode() {
        return json.path("networkMode").asText("bridge");
    }

    boolean isAwsvpc() {
        return networkMode().equals("awsvpc");
    }

    Stream<ContainerDefinition> containers() {
        return containers.stream();
    }

    Optional<ContainerDefinition> container(String name) {
        return containers().filter(container -> container.name().equals(name)).findFirst();
    }

    ContainerDefinition mainContainer() {
        return containers().filter(ContainerDefinition::essential).findFirst().orElseThrow();
    }

    Optional<ContainerDefinition> sidecar() {
        return containers().filter(container -> !container.essential()).findFirst();
    }

    /** The containers whose health checks decide the task's health. */
    Stream<ContainerDefinition> checkedContainers() {
        return containers()
                .filter(container -> container.essential() && container.json().has("healthCheck"));
    }

    Optional<JsonNode> healthCheck() {
        return checkedContainers()
                .map(container -> container.json().get("healthCheck"))
                .findFirst();
    }

    /** The secrets and parameters of all containers. */
    List<String> secrets() {
        return containers().flatMap(ContainerDefinition::secrets).toList();
    }

    private int sum(ToIntFunction<ContainerDefinition> amount) {
        return containers().mapToInt(amount).sum();
    }

    ObjectNode view() {
        ObjectNode view = json.deepCopy().put("status", isActive() ? "ACTIVE" : "INACTIVE");
        Json.putTime(view, "deregisteredAt", deregisteredAt);
        return view;
    }
}
