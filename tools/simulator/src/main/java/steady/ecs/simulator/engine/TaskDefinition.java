package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** A task definition revision. */
final class TaskDefinition {
    final String arn;
    final String family;
    final ObjectNode json;
    final Tags tags = new Tags();
    /** Whether nobody registered it: it was made up for a service, and fits any. */
    final boolean assumed;

    final int cpu;
    final int memory;
    final Set<Integer> hostPorts;
    long deregisteredAt;

    TaskDefinition(ObjectNode json, boolean assumed) {
        this.json = json;
        this.assumed = assumed;
        this.arn = json.path("taskDefinitionArn").asText();
        this.family = json.path("family").asText();
        this.cpu = json.path("cpu")
                .asInt(containers()
                        .mapToInt(container -> container.path("cpu").asInt())
                        .sum());
        this.memory = json.path("memory")
                .asInt(containers()
                        .mapToInt(container -> container
                                .path("memoryReservation")
                                .asInt(container.path("memory").asInt()))
                        .sum());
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

    boolean isAwsvpc() {
        return json.path("networkMode").asText().equals("awsvpc");
    }

    Stream<JsonNode> containers() {
        return Json.items(json.path("containerDefinitions"));
    }

    Optional<JsonNode> container(String name) {
        return containers()
                .filter(container -> container.path("name").asText().equals(name))
                .findFirst();
    }

    JsonNode mainContainer() {
        return containers()
                .filter(container -> container.path("essential").asBoolean())
                .findFirst()
                .orElseThrow();
    }

    Optional<String> sidecar() {
        return containers()
                .filter(container -> !container.path("essential").asBoolean())
                .map(container -> container.path("name").asText())
                .findFirst();
    }

    Optional<JsonNode> healthCheck() {
        return containers()
                .filter(container -> container.path("essential").asBoolean() && container.has("healthCheck"))
                .map(container -> container.get("healthCheck"))
                .findFirst();
    }

    List<String> images() {
        return containers().map(container -> container.path("image").asText()).toList();
    }

    /** A container's awslogs option, if it uses that driver. */
    static Optional<String> awslogs(JsonNode container, String option) {
        JsonNode logging = container.path("logConfiguration");
        return Json.text(logging.path("options"), "awslogs-" + option)
                .filter(value -> logging.path("logDriver").asText().equals("awslogs"));
    }

    ObjectNode view() {
        ObjectNode view = json.deepCopy().put("status", isActive() ? "ACTIVE" : "INACTIVE");
        Json.putTime(view, "deregisteredAt", deregisteredAt);
        return view;
    }
}
