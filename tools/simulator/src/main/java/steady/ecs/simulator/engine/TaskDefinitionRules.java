package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.invalid;
import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Json;

/** What ECS refuses when settings and a task definition do not go together. */
final class TaskDefinitionRules {
    static final String NO_VOLUME_CONFIGURATION =
            "Task definition has configuredAtLaunch volume but no volume configuration provided at runtime";

    private static final String NO_NETWORK =
            "Network Configuration must be provided when networkMode 'awsvpc' is specified.";

    static void check(ServiceSettings settings, TaskDefinition definition) {
        boolean networked = settings.json().has("networkConfiguration");
        if (definition.assumed) {
            refuseIf(settings.onFargate() && !networked, NO_NETWORK);
            return;
        }
        refuseIf(
                settings.onFargate()
                        && !Json.texts(definition.json.path("compatibilities")).contains("FARGATE"),
                "Task definition does not support launch_type FARGATE.");
        refuseIf(definition.isAwsvpc() && !networked, NO_NETWORK);
        refuseIf(
                !definition.isAwsvpc() && networked,
                "Network Configuration is not valid for the given networkMode of this task definition.");
        settings.get("loadBalancers").forEach(balancer -> checkPort(balancer, definition));
        settings.get("serviceRegistries")
                .valueStream()
                .filter(registry -> registry.has("containerName"))
                .forEach(registry -> checkPort(registry, definition));
        checkRegistries(settings, definition);
        checkPortNames(settings, definition);
        checkVolumes(settings, definition);
    }

    private static void checkPort(JsonNode target, TaskDefinition definition) {
        String name = Json.string(target, "containerName");
        ContainerDefinition container = definition
                .container(name)
                .orElseThrow(() -> invalid("The container " + name + " does not exist in the task definition."));
        int port = target.path("containerPort").asInt();
        refuseIf(
                target.has("containerPort")
                        && Json.at(container.json(), "portMappings.containerPort").stream()
                                .noneMatch(mapped -> mapped.asInt() == port),
                "The container " + name + " did not have a container port " + port + " defined.");
    }

    private static void checkRegistries(ServiceSettings settings, TaskDefinition definition) {
        for (JsonNode registry : settings.get("serviceRegistries")) {
            refuseIf(
                    definition.networkMode().matches("bridge|host")
                            && !(registry.has("containerName") && registry.has("containerPort")),
                    "When specifying 'host' or 'bridge' for networkMode, values for 'containerName' and 'containerPort' must be specified from the task definition. Registry: "
                            + Json.string(registry, "registryArn"));
        }
    }

    private static void checkPortNames(ServiceSettings settings, TaskDefinition definition) {
        List<JsonNode> named = Json.at(definition.json, "containerDefinitions.portMappings.name");
        Stream<String> paths = settings.usesServiceConnect()
                ? Stream.of("serviceConnectConfiguration.services.portName", "vpcLatticeConfigurations.portName")
                : Stream.of("vpcLatticeConfigurations.portName");
        paths.flatMap(path -> Json.at(settings.json(), path).stream())
                .forEach(name -> refuseIf(
                        !named.contains(name),
                        "portName(" + name.asText()
                                + ") does not refer to any named PortMapping in the container definitions."));
    }

    private static void checkVolumes(ServiceSettings settings, TaskDefinition definition) {
        List<JsonNode> wanted = definition
                .json
                .path("volumes")
                .valueStream()
                .filter(volume -> volume.path("configuredAtLaunch").asBoolean())
                .map(volume -> volume.path("name"))
                .toList();
        List<JsonNode> given = Json.at(settings.json(), "volumeConfigurations.name");
        refuseIf(
                !wanted.containsAll(given),
                "Volume configuration provided but no matching configuredAtLaunch volume found in task definition");
        refuseIf(!given.containsAll(wanted), NO_VOLUME_CONFIGURATION);
    }
}
