package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** Cuts a page short, down to no items at all. */
@RequiredArgsConstructor
final class ShortPages {
    private static final Map<String, String> ITEMS = Map.of(
            "ListClusters", "clusterArns",
            "ListServices", "serviceArns",
            "ListTasks", "taskArns",
            "ListContainerInstances", "containerInstanceArns",
            "ListServiceDeployments", "serviceDeployments");

    private final ReadLag ecs;
    private final Random random;

    static boolean isPaged(String operation) {
        return ITEMS.containsKey(operation);
    }

    JsonNode call(String operation, ObjectNode request) {
        JsonNode full = ecs.call(operation, request);
        if (!isPaged(operation) || full.path(ITEMS.get(operation)).isEmpty()) {
            return full;
        }
        String field = ITEMS.get(operation);
        int size = random.nextInt(full.path(field).size());
        if (size > 0) {
            return ecs.call(operation, request.put("maxResults", size));
        }
        return Json.object(field, Json.textArray(List.of()))
                .put("nextToken", request.path("nextToken").asText(Pages.firstToken()));
    }
}
