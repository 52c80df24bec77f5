package steady.ecs.cli.containers.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/**
 * The settings of a task definition that real containers get. A template is code from someone else, so this is a list of
 * what is allowed: anything that is not on it never reaches the engine, including settings that ECS adds later.
 */
final class HonouredSettings {
    private static final Set<String> OF_CONTAINER = words("""
            name image essential entryPoint command environment secrets user workingDirectory readonlyRootFilesystem
            memory mountPoints volumesFrom dependsOn links startTimeout stopTimeout healthCheck interactive pseudoTerminal
            portMappings.containerPort portMappings.hostPort portMappings.protocol portMappings.name
            portMappings.appProtocol linuxParameters.initProcessEnabled linuxParameters.sharedMemorySize
            linuxParameters.capabilities.drop linuxParameters.tmpfs.containerPath linuxParameters.tmpfs.size""");

    /** Besides those that are honoured, these are ECS's own records, and settings that only place or permit a task. */
    private static final Set<String> OF_TASK = words("""
            containerDefinitions memory networkMode runtimePlatform volumes.name
            family revision taskDefinitionArn registeredAt registeredBy compatibilities requiresAttributes
            requiresCompatibilities placementConstraints executionRoleArn tags""");

    /** Settings that only place a container, or choose how ECS finds its image. */
    private static final Set<String> WITHOUT_EFFECT = words("memoryReservation versionConsistency");

    private static final String CAPABILITIES = "/linuxParameters/capabilities";
    private static final Set<String> DEFAULT_CAPABILITIES = words("""
            AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE NET_RAW SETFCAP SETGID SETPCAP SETUID
            SYS_CHROOT""");

    /** The honoured part of a container's definition. The consumer gets the path of each other setting. */
    static JsonNode ofContainer(JsonNode definition, Consumer<String> leftOut) {
        JsonNode kept = keep(definition, "", OF_CONTAINER, path -> {
            if (!WITHOUT_EFFECT.contains(path)) {
                leftOut.accept(path);
            }
        });
        if (kept.at(CAPABILITIES) instanceof ObjectNode capabilities) {
            capabilities.set("drop", Json.textArray(droppedAndNotAdded(definition.at(CAPABILITIES))));
        }
        return kept;
    }

    /** No capability is ever added, but one of the defaults that is dropped and added again stays. */
    private static List<String> droppedAndNotAdded(JsonNode capabilities) {
        List<String> added = Json.texts(capabilities.path("add"));
        return Json.texts(capabilities.path("drop")).stream()
                .flatMap(name -> name.equals("ALL") && !added.isEmpty()
                        ? DEFAULT_CAPABILITIES.stream().sorted()
                        : Stream.of(name))
                .filter(name -> !added.contains(name) && !added.contains("ALL"))
                .toList();
    }

    static JsonNode ofTask(JsonNode definition, Consumer<String> leftOut) {
        return keep(definition, "", OF_TASK, leftOut);
    }

    private static JsonNode keep(JsonNode node, String prefix, Set<String> honoured, Consumer<String> leftOut) {
        if (node.isArray()) {
            return Json.array(node.valueStream().map(item -> keep(item, prefix, honoured, leftOut)));
        }
        ObjectNode kept = Json.object();
        node.forEachEntry((name, value) -> {
            String path = prefix + name;
            if (honoured.contains(path)) {
                kept.set(name, value);
            } else if (honoured.stream().anyMatch(other -> other.startsWith(path + "."))) {
                kept.set(name, keep(value, path + ".", honoured, leftOut));
            } else if (Json.isSet(node, name)) {
                leftOut.accept(path);
            }
        });
        return kept;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
