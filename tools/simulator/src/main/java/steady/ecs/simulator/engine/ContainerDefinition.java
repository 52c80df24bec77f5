package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import steady.ecs.simulator.support.Json;

/** One container of a task definition. */
record ContainerDefinition(String name, String image, boolean essential, JsonNode json) {
    static ContainerDefinition of(JsonNode json) {
        boolean essential = json.path("essential").asBoolean();
        return new ContainerDefinition(Json.string(json, "name"), Json.string(json, "image"), essential, json);
    }

    int cpu() {
        return json.path("cpu").asInt();
    }

    int reservedMemory() {
        return json.path("memoryReservation").asInt(json.path("memory").asInt());
    }

    /** Whether ECS resolves the image's tag once for the whole deployment. */
    boolean needsDigest() {
        return !image.contains("@") && !Json.string(json, "versionConsistency").equals("disabled");
    }

    /** An option of the awslogs driver, if the container uses it. */
    Optional<String> awslogs(String option) {
        JsonNode logging = json.path("logConfiguration");
        return Json.text(logging.path("options"), "awslogs-" + option)
                .filter(value -> Json.string(logging, "logDriver").equals("awslogs"));
    }
}
