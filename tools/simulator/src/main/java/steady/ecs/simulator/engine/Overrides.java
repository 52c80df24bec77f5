package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** What a call of RunTask has changed in a task definition's containers. */
record Overrides(JsonNode json) {
    static final Overrides NONE = new Overrides(Json.object());

    /** The first container that is given a command or a variable. */
    Optional<String> changedContainer() {
        return containers()
                .filter(container -> Json.isSet(container, "command") || Json.isSet(container, "environment"))
                .map(container -> Json.string(container, "name"))
                .findFirst();
    }

    void checkAgainst(TaskDefinition definition) {
        containers()
                .map(container -> Json.string(container, "name"))
                .forEach(name -> refuseIf(
                        !definition.assumed && definition.container(name).isEmpty(),
                        "Override for container named " + name + " is not a container in the TaskDefinition."));
    }

    /** ECS shows an entry for every container, whether or not it was overridden. */
    ArrayNode viewFor(TaskDefinition definition) {
        Stream<JsonNode> unchanged = definition
                .containers()
                .filter(container -> of(container.name()).isEmpty())
                .map(container -> Json.object().put("name", container.name()));
        return Json.array(Stream.concat(containers(), unchanged));
    }

    /** The task definition as the agent runs it. */
    JsonNode applyTo(TaskDefinition definition) {
        JsonNode changed = definition.json.deepCopy();
        for (ObjectNode container : Json.objectsAt(changed, "containerDefinitions")) {
            of(Json.string(container, "name")).ifPresent(override -> {
                List<JsonNode> replaced = Json.at(override, "environment.name");
                Json.copy(override, container, "command")
                        .withArrayProperty("environment")
                        .removeIf(variable -> replaced.contains(variable.path("name")))
                        .addAll(Json.at(override, "environment"));
            });
        }
        return changed;
    }

    private Optional<JsonNode> of(String name) {
        return containers()
                .filter(container -> Json.string(container, "name").equals(name))
                .findFirst();
    }

    private Stream<JsonNode> containers() {
        return json.path("containerOverrides").valueStream();
    }
}
