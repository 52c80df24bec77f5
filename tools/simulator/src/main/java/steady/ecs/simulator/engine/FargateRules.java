package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.scenario.FargateSize;
import steady.ecs.simulator.support.Json;

/** What keeps a task definition from running on Fargate. ECS refuses it only if it requires that compatibility. */
final class FargateRules {
    private static final int LARGEST_KNOWN_CPU = 16_384;
    private static final int LONGEST_STOP_TIMEOUT = 120;
    private static final List<Integer> WINDOWS_CPU = List.of(1024, 2048, 4096);
    private static final List<String> LOG_DRIVERS = List.of("awslogs", "splunk", "awsfirelens");
    /** ECS's message names the last segment of the path. */
    private static final List<String> UNSUPPORTED = List.of(
            "ipcMode",
            "volumes.host.sourcePath",
            "volumes.dockerVolumeConfiguration",
            "containerDefinitions.linuxParameters.devices",
            "containerDefinitions.linuxParameters.sharedMemorySize",
            "containerDefinitions.linuxParameters.maxSwap",
            "containerDefinitions.dockerSecurityOptions");

    private static final String NEEDS_ROLE = "Fargate requires task definition to have execution role ARN to support ";

    /** The first thing that Fargate does not support, in ECS's words. */
    static Optional<String> obstacle(JsonNode definition) {
        if (!Json.string(definition, "networkMode").equals("awsvpc")) {
            return Optional.of("Fargate only supports network mode 'awsvpc'.");
        }
        return size(definition)
                .or(() -> unsupportedSetting(definition))
                .or(() -> ContainerDefinition.allOf(definition).stream()
                        .flatMap(container -> privileges(container.json())
                                .or(() -> logging(container))
                                .or(() -> executionRole(definition, container))
                                .stream())
                        .findFirst());
    }

    static boolean isWindows(JsonNode definition) {
        return definition.at("/runtimePlatform/operatingSystemFamily").asText().startsWith("WINDOWS");
    }

    private static Optional<String> size(JsonNode definition) {
        Optional<String> missing =
                Stream.of("cpu", "memory").filter(size -> !definition.has(size)).findFirst();
        if (missing.isPresent()) {
            return missing.map(size -> "Fargate requires that '" + size + "' be defined at the task level.");
        }
        int cpu = definition.path("cpu").asInt();
        int memory = definition.path("memory").asInt();
        // The sources disagree on the sizes above 16 vCPU, so all of them pass.
        boolean exists = cpu > LARGEST_KNOWN_CPU || FargateSize.all().contains(new FargateSize(cpu, memory));
        return when(
                !exists || (isWindows(definition) && !WINDOWS_CPU.contains(cpu)),
                "No Fargate configuration exists for given values: " + Json.string(definition, "cpu") + " CPU, "
                        + Json.string(definition, "memory")
                        + " memory. See the Amazon ECS documentation for the valid values.");
    }

    private static Optional<String> unsupportedSetting(JsonNode definition) {
        return UNSUPPORTED.stream()
                .filter(path -> Json.isSet(definition, path))
                .map(path -> path.substring(path.lastIndexOf('.') + 1))
                .findFirst()
                .or(() -> when(Json.isSet(definition, "placementConstraints"), "constraints"))
                .map(setting -> "Fargate compatible task definitions do not support " + setting)
                .or(
                        () -> when(
                                Json.string(definition, "pidMode").equals("host"),
                                "Tasks using the Fargate launch type do not support pidMode 'host'. The supported value for pidMode is 'task'."))
                .or(() -> when(
                        Json.textsAt(definition, "containerDefinitions.resourceRequirements.type")
                                .contains("GPU"),
                        "Tasks using the Fargate launch type do not support GPU resource requirements."))
                .or(
                        () -> when(
                                Json.at(definition, "containerDefinitions.stopTimeout").stream()
                                        .anyMatch(seconds -> seconds.asInt() > LONGEST_STOP_TIMEOUT),
                                "Tasks using the Fargate launch type must have a container stop timeout of less than 120 seconds."));
    }

    private static Optional<String> privileges(JsonNode container) {
        return when(
                        container.path("privileged").asBoolean(),
                        "Fargate requires that the 'privileged' setting be 'false' at the container level.")
                .or(() -> Json.texts(container.at("/linuxParameters/capabilities/add")).stream()
                        .filter(capability -> !capability.equals("SYS_PTRACE"))
                        .map(capability -> capability + " is not allowed on Fargate.")
                        .findFirst());
    }

    private static Optional<String> logging(ContainerDefinition container) {
        String driver = container.logDriver();
        return when(
                        !driver.isEmpty() && !LOG_DRIVERS.contains(driver),
                        driver + " is not a valid log driver. Must be one of " + LOG_DRIVERS)
                .or(
                        () -> when(
                                driver.equals("awslogs") && !container.hasLogOption("awslogs-stream-prefix"),
                                "Fargate requires log configuration options to include awslogs-stream-prefix to support log driver awslogs."));
    }

    private static Optional<String> executionRole(JsonNode definition, ContainerDefinition container) {
        if (Json.isSet(definition, "executionRoleArn")) {
            return Optional.empty();
        }
        return when(TaskResource.isEcrImage(container.image()), NEEDS_ROLE + "ECR images.")
                .or(() -> when(container.logDriver().equals("awslogs"), NEEDS_ROLE + "log driver awslogs."));
    }

    private static Optional<String> when(boolean broken, String message) {
        return broken ? Optional.of(message) : Optional.empty();
    }
}
