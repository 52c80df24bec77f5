package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import steady.ecs.simulator.support.Json;

/** Spells a native type's properties as ECS's API wants them: camel case, and typed scalars. */
final class EcsRequest {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final Map<String, String> RENAMED = Map.of(
            "EFSVolumeConfiguration", "efsVolumeConfiguration",
            "FSxWindowsFileServerVolumeConfiguration", "fsxWindowsFileServerVolumeConfiguration",
            "FilesystemId", "fileSystemId",
            "IAM", "iam",
            "ProxyConfigurationProperties", "properties");

    /** The keys of these maps are the user's own, and keep their spelling. */
    private static final Set<String> FREE_FORM = words("Options DockerLabels DriverOpts Labels");

    private static final Set<String> NUMBERS = words("""
            Cpu Memory MemoryReservation ContainerPort HostPort StartTimeout StopTimeout Interval Timeout Retries
            StartPeriod SoftLimit HardLimit SizeInGiB SharedMemorySize MaxSwap Swappiness Size TransitEncryptionPort
            RestartAttemptPeriod IgnoredExitCodes Base Weight""");

    private static final Set<String> BOOLEANS = words("""
            Essential ReadOnly Privileged ReadonlyRootFilesystem DisableNetworking Interactive PseudoTerminal
            InitProcessEnabled Autoprovision ConfiguredAtLaunch EnableFaultInjection Enabled""");

    static ObjectNode of(ObjectNode properties) {
        ObjectNode request = (ObjectNode) convert("", properties);
        // The task's own sizes stay text, since they may read "1 vCPU".
        for (String size : List.of("Cpu", "Memory")) {
            properties.optional(size).ifPresent(text -> request.set(fieldName(size), text));
        }
        return request;
    }

    private static JsonNode convert(String property, JsonNode value) {
        if (FREE_FORM.contains(property)) {
            return value;
        }
        if (value.isArray()) {
            return Json.array(value.valueStream().map(item -> convert(property, item)));
        }
        if (value.isObject()) {
            ObjectNode object = NODES.objectNode();
            value.forEachEntry((name, member) -> object.set(fieldName(name), convert(name, member)));
            return object;
        }
        String text = value.asText();
        if (NUMBERS.contains(property) && text.matches("-?\\d{1,9}")) {
            return NODES.numberNode(Integer.parseInt(text));
        }
        if (BOOLEANS.contains(property) && text.matches("(?i)true|false")) {
            return NODES.booleanNode(Boolean.parseBoolean(text));
        }
        return value;
    }

    private static String fieldName(String property) {
        return RENAMED.getOrDefault(property, StringUtils.uncapitalize(property));
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
