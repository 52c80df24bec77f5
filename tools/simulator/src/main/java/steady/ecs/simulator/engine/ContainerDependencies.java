package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.clientErrorIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** What RegisterTaskDefinition refuses in the order in which containers start. */
final class ContainerDependencies {
    static void check(List<ContainerDefinition> containers) {
        containers.forEach(container ->
                container.json().path("dependsOn").forEach(dependency -> checkDependency(dependency, containers)));
        // The wording is another emulator's. No report shows ECS's own.
        clientErrorIf(hasCycle(containers, "dependsOn.containerName"), "Container dependsOn contains a cycle");
        clientErrorIf(hasCycle(containers, "links"), "Container links should not have a cycle");
    }

    private static void checkDependency(JsonNode dependency, List<ContainerDefinition> containers) {
        String name = Json.string(dependency, "containerName");
        // The plus sign is in ECS's message.
        ContainerDefinition target = containers.stream()
                .filter(container -> container.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        ApiException.client("Cannot depend on container + '" + name + "' because it does not exist"));
        String condition = Json.string(dependency, "condition");
        clientErrorIf(
                condition.equals("HEALTHY") && !target.json().has("healthCheck"),
                "A dependency container with HEALTHY condition must have health check configured.");
        clientErrorIf(
                (condition.equals("SUCCESS") || condition.equals("COMPLETE")) && target.essential(),
                "A dependency container with SUCCESS or COMPLETE condition cannot be an essential container.");
    }

    /** Takes away the containers that wait for none of the rest, until none is left or only a cycle is. */
    private static boolean hasCycle(List<ContainerDefinition> containers, String path) {
        Map<String, List<String>> waiting = new HashMap<>();
        for (ContainerDefinition container : containers) {
            // A link is written NAME or NAME:ALIAS.
            waiting.put(
                    container.name(),
                    Json.textsAt(container.json(), path).stream()
                            .map(name -> name.replaceFirst(":.*", ""))
                            .toList());
        }
        boolean progress = true;
        while (progress) {
            Set<String> rest = Set.copyOf(waiting.keySet());
            progress = waiting.values().removeIf(needed -> needed.stream().noneMatch(rest::contains));
        }
        return !waiting.isEmpty();
    }
}
