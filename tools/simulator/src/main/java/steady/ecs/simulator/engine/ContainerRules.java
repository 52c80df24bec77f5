package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.clientErrorIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Json;

/** What RegisterTaskDefinition refuses in one container, on every launch type. */
@RequiredArgsConstructor
final class ContainerRules {
    private final JsonNode definition;
    private final ContainerDefinition container;

    void check() {
        checkMemory();
        checkNetwork();
        checkExecutionRole();
        checkSecretNames();
        checkLinks();
        checkLogOptions();
        checkVolumes();
        checkHealthCheck("interval", 5, 300);
        checkHealthCheck("timeout", 2, Integer.MAX_VALUE);
        checkHealthCheck("retries", 1, 10);
        checkHealthCheck("startPeriod", 0, 300);
        for (JsonNode limit : container.json().path("ulimits")) {
            // A hard limit of -1 means none.
            long hard = limit.path("hardLimit").asLong(-1);
            clientErrorIf(
                    hard >= 0 && limit.path("softLimit").asLong() > hard,
                    "Soft limit exceeds hard limit for ulimit " + Json.string(limit, "name"));
        }
    }

    private void checkMemory() {
        JsonNode json = container.json();
        String invalid = "Invalid setting for container '" + container.name() + "'. ";
        clientErrorIf(
                !definition.has("memory") && !json.has("memory") && !json.has("memoryReservation"),
                invalid + "At least one of 'memory' or 'memoryReservation' must be specified.");
        long limit = json.path("memory").asLong();
        clientErrorIf(
                limit > 0 && json.path("memoryReservation").asLong() > limit,
                invalid + "'memory' must be greater than or equal to 'memoryReservation'.");
        clientErrorIf(
                limit > definition.path("memory").asLong(Long.MAX_VALUE),
                "The 'memory' setting for container '" + container.name() + "' is greater than for the task.");
    }

    private void checkNetwork() {
        String mode = Json.string(definition, "networkMode");
        if (mode.equals("awsvpc") || mode.equals("host")) {
            for (JsonNode mapping : container.json().path("portMappings")) {
                int hostPort = mapping.path("hostPort").asInt();
                clientErrorIf(
                        hostPort != 0
                                && hostPort != mapping.path("containerPort").asInt(),
                        "When networkMode=" + mode
                                + ", the host ports and container ports in port mappings must match.");
            }
        }
        if (mode.equals("awsvpc")) {
            refuseUnderAwsvpc("links", "Links are not supported");
            refuseUnderAwsvpc("hostname", "hostname is not supported on container");
            refuseUnderAwsvpc("extraHosts", "Extra hosts are not supported on container");
            refuseUnderAwsvpc("dnsServers", "DNS servers are not supported on container");
            refuseUnderAwsvpc("disableNetworking", "Disable Networking is not supported on container");
        }
    }

    private void refuseUnderAwsvpc(String field, String message) {
        clientErrorIf(Json.isSet(container.json(), field), message + " when networkMode=awsvpc.");
    }

    private void checkExecutionRole() {
        if (!Json.isSet(definition, "executionRoleArn")) {
            refuseWithoutRole("secrets", "container secrets");
            // AWS's guide has these rules. No source shows their wording, so it follows the one above.
            refuseWithoutRole("logConfiguration.secretOptions", "log configuration secrets");
            refuseWithoutRole("repositoryCredentials.credentialsParameter", "repository credentials");
            refuseWithoutRole("environmentFiles", "environment files");
        }
    }

    private void refuseWithoutRole(String path, String what) {
        clientErrorIf(
                Json.isSet(container.json(), path),
                "When you are specifying " + what + ", you must also specify a value for 'executionRoleArn'.");
    }

    private void checkSecretNames() {
        List<JsonNode> variables = Json.at(container.json(), "environment.name");
        Set<JsonNode> names = new HashSet<>();
        for (JsonNode name : Json.at(container.json(), "secrets.name")) {
            clientErrorIf(
                    !names.add(name),
                    "Duplicate secret names found: " + name.asText() + ". Each secret name must be unique.");
            clientErrorIf(
                    variables.contains(name),
                    "The secret name must be unique and not shared with any new or existing environment variables set on the container, such as '"
                            + name.asText() + "'.");
        }
    }

    /** No source shows this wording. */
    private void checkLinks() {
        List<String> containers = Json.textsAt(definition, "containerDefinitions.name");
        for (String link : Json.texts(container.json().path("links"))) {
            String name = link.replaceFirst(":.*", "");
            clientErrorIf(!containers.contains(name), "Linked container '" + name + "' doesn't exist.");
        }
    }

    private void checkLogOptions() {
        List<String> missing = Stream.of("awslogs-region", "awslogs-group")
                .filter(option -> !container.hasLogOption(option))
                .toList();
        clientErrorIf(
                container.logDriver().equals("awslogs") && !missing.isEmpty(),
                "Log driver awslogs requires options: " + String.join(", ", missing));
    }

    private void checkVolumes() {
        List<JsonNode> volumes = Json.at(definition, "volumes.name");
        for (JsonNode volume : Json.at(container.json(), "mountPoints.sourceVolume")) {
            clientErrorIf(!volumes.contains(volume), "Unknown volume '" + volume.asText() + "'.");
        }
        List<JsonNode> containers = Json.at(definition, "containerDefinitions.name");
        for (JsonNode source : Json.at(container.json(), "volumesFrom.sourceContainer")) {
            clientErrorIf(
                    !containers.contains(source),
                    "Invalid 'volumesFrom' setting. Unknown container: '" + source.asText() + "'.");
        }
    }

    /** The ranges are the API model's, less the timeout's upper end, which is in doubt. No source shows the wording. */
    private void checkHealthCheck(String field, int min, int max) {
        JsonNode value = container.json().path("healthCheck").path(field);
        String name = "Health check " + field + " for container '" + container.name() + "' must be at ";
        clientErrorIf(value.isNumber() && value.asLong() < min, name + "least " + min + ".");
        clientErrorIf(value.isNumber() && value.asLong() > max, name + "most " + max + ".");
    }
}
