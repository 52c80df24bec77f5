package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.clientErrorIf;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** What RegisterTaskDefinition refuses in a definition as a whole. Its defaults are already filled in. */
final class RegistrationRules {
    static void check(JsonNode definition) {
        List<ContainerDefinition> containers = ContainerDefinition.allOf(definition);
        checkNames(containers);
        if (Json.texts(definition.path("requiresCompatibilities")).contains("FARGATE")) {
            FargateRules.obstacle(definition).ifPresent(obstacle -> {
                throw ApiException.client(obstacle);
            });
        }
        containers.forEach(container -> new ContainerRules(definition, container).check());
        ContainerDependencies.check(containers);
        checkTotals(definition, containers);
        checkPortNames(definition);
        checkHostPorts(definition, containers);
        checkStorage(definition);
        Json.at(definition, "volumes.efsVolumeConfiguration").forEach(RegistrationRules::checkFileSystem);
        clientErrorIf(
                containers.stream().anyMatch(container -> container.logDriver().equals("awsfirelens"))
                        && containers.stream()
                                .noneMatch(container -> container.json().has("firelensConfiguration")),
                "When awsfirelens log driver is specified in log configuration, a firelens configuration object must be specified.");
    }

    private static void checkNames(List<ContainerDefinition> containers) {
        clientErrorIf(containers.isEmpty(), "Container list cannot be empty.");
        Set<String> names = new HashSet<>();
        for (ContainerDefinition container : containers) {
            String name = container.name();
            clientErrorIf(name.isEmpty(), "Container.name should not be null or empty.");
            clientErrorIf(!Json.isSet(container.json(), "image"), "Container.image should not be null or empty.");
            // No source shows this wording.
            clientErrorIf(!names.add(name), "Duplicate container name '" + name + "'.");
        }
        clientErrorIf(
                containers.stream().noneMatch(ContainerDefinition::essential),
                "Task definition doesn't have any essential container.");
    }

    /** Hard memory limits may add up to more than the task has. Windows ignores the task's sizes. */
    private static void checkTotals(JsonNode definition, List<ContainerDefinition> containers) {
        if (FargateRules.isWindows(definition)) {
            return;
        }
        clientErrorIf(
                total(containers, "cpu") > definition.path("cpu").asLong(Long.MAX_VALUE),
                "The sum of all container 'cpu' values cannot be greater than the task-level 'cpu' value.");
        // The API model has this rule. No source shows its wording.
        clientErrorIf(
                total(containers, "memoryReservation")
                        > definition.path("memory").asLong(Long.MAX_VALUE),
                "The sum of all container 'memoryReservation' values cannot be greater than the task-level 'memory' value.");
    }

    private static long total(List<ContainerDefinition> containers, String field) {
        return containers.stream()
                .mapToLong(container -> container.json().path(field).asLong())
                .sum();
    }

    private static void checkPortNames(JsonNode definition) {
        Set<String> names = new HashSet<>();
        for (JsonNode name : Json.at(definition, "containerDefinitions.portMappings.name")) {
            // A source shows only the words after the name.
            clientErrorIf(
                    !name.asText().isEmpty() && !names.add(name.asText()),
                    "'" + name.asText() + "' port mapping name is already used.");
        }
    }

    /** A source shows only the end of this message. */
    private static void checkHostPorts(JsonNode definition, List<ContainerDefinition> containers) {
        String field = Json.string(definition, "networkMode").matches("awsvpc|host") ? "containerPort" : "hostPort";
        Set<String> taken = new HashSet<>();
        for (ContainerDefinition container : containers) {
            container
                    .json()
                    .path("portMappings")
                    .valueStream()
                    .filter(mapping -> mapping.path(field).asInt() != 0)
                    .map(mapping -> mapping.path("protocol").asText("tcp").toUpperCase(Locale.ROOT) + " host port '"
                            + mapping.path(field).asInt() + "'")
                    .distinct()
                    .forEach(port -> clientErrorIf(!taken.add(port), port + " is used multiple times in task."));
        }
    }

    private static void checkStorage(JsonNode definition) {
        JsonNode size = definition.at("/ephemeralStorage/sizeInGiB");
        clientErrorIf(size.isNumber() && size.asInt() < 21, "EphemeralStorage size should be at least 21");
        clientErrorIf(size.isNumber() && size.asInt() > 200, "EphemeralStorage size should be at most 200");
    }

    private static void checkFileSystem(JsonNode efs) {
        boolean encrypted = Json.string(efs, "transitEncryption").equals("ENABLED");
        boolean accessPoint = Json.isSet(efs, "authorizationConfig.accessPointId");
        clientErrorIf(
                !encrypted && efs.at("/authorizationConfig/iam").asText().equals("ENABLED"),
                "EFS IAM authorization requires TransitEncryption to be enabled.");
        // The API model has this rule. No source shows its wording.
        clientErrorIf(!encrypted && accessPoint, "EFS access points require TransitEncryption to be enabled.");
        clientErrorIf(
                !encrypted && Json.isSet(efs, "transitEncryptionPort"),
                "TransitEncryptionPort requires that TransitEncryption is enabled.");
        clientErrorIf(
                accessPoint && !Json.text(efs, "rootDirectory").orElse("/").equals("/"),
                "When using an EFS access point, the root directory must either be set to \"/\" or be omitted.");
    }
}
