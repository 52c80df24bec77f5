package steady.ecs.cli.containers.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import steady.ecs.simulator.support.Json;

/** What becomes of a task definition's volumes that are stored outside the task: on the instance, in EFS and so on. */
final class StandInVolumes {
    /** These hold the instance's own files and devices, for which an empty folder cannot stand. */
    private static final Pattern SYSTEM_PATH = Pattern.compile("/|/(proc|sys|dev|etc|usr|run|var/run|cgroup)(/.*)?");

    /** The names of those that an empty volume stands in for. */
    static Set<String> namesIn(JsonNode definition) {
        return names(
                definition,
                volume -> Json.isSet(volume, "host.sourcePath")
                        || volume.propertyStream()
                                .anyMatch(setting -> !setting.getKey().matches("name|host")
                                        && Json.isSet(volume, setting.getKey())));
    }

    /** A container's settings, less its mounts of the instance's system files. */
    static JsonNode withoutSystemMounts(JsonNode container, JsonNode definition) {
        Set<String> system = names(
                definition,
                volume -> SYSTEM_PATH
                        .matcher(volume.at("/host/sourcePath").asText())
                        .matches());
        return container
                .<ObjectNode>deepCopy()
                .set(
                        "mountPoints",
                        Json.array(container
                                .path("mountPoints")
                                .valueStream()
                                .filter(mount -> !system.contains(Json.string(mount, "sourceVolume")))));
    }

    private static Set<String> names(JsonNode definition, Predicate<JsonNode> test) {
        return definition
                .path("volumes")
                .valueStream()
                .filter(test)
                .map(volume -> Json.string(volume, "name"))
                .collect(Collectors.toSet());
    }
}
