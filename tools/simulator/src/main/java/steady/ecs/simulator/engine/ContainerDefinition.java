package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** One container of a task definition. */
record ContainerDefinition(String name, String image, boolean essential, JsonNode json) {
    static List<ContainerDefinition> allOf(JsonNode definition) {
        return Json.objectsAt(definition, "containerDefinitions").stream()
                .map(ContainerDefinition::of)
                .toList();
    }

    private static ContainerDefinition of(JsonNode json) {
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

    /** The secrets and parameters that the execution role fetches for the container. */
    Stream<String> secrets() {
        return Stream.of(
                        "secrets.valueFrom",
                        "logConfiguration.secretOptions.valueFrom",
                        "repositoryCredentials.credentialsParameter")
                .flatMap(path -> Json.textsAt(json, path).stream());
    }

    /** Empty if the container names none. */
    String logDriver() {
        return json.at("/logConfiguration/logDriver").asText();
    }

    /** Whether the log driver gets this option, plainly or from a secret. */
    boolean hasLogOption(String name) {
        return json.at("/logConfiguration/options").has(name)
                || Json.textsAt(json, "logConfiguration.secretOptions.name").contains(name);
    }

    /** An option of the awslogs driver, if the container uses it. */
    Optional<String> awslogs(String option) {
        return Json.text(json.at("/logConfiguration/options"), "awslogs-" + option)
                .filter(value -> logDriver().equals("awslogs"));
    }
}
