package steady.ecs.core.model;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.ContainerOverride;
import software.amazon.awssdk.services.ecs.model.KeyValuePair;
import software.amazon.awssdk.services.ecs.model.Task;

/**
 * How a service's pre-deploy task is marked, and what the marks say. The task carries them itself, so that a later
 * operation or a command can judge it without the template. Later releases read them, so they cannot change.
 */
public final class PreDeployTasks {
    /** Its value is the same in each attempt of one operation. The container that has it decides the outcome. */
    public static final String RUN_VARIABLE = "STEADY_PRE_DEPLOY";

    public static final int RUN_ID_LENGTH = 32;

    public static final String TIMEOUT_VARIABLE = "STEADY_PRE_DEPLOY_TIMEOUT_SECONDS";

    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(30);

    /** The stoppedReason of a task that has run out of time. */
    public static final String TIMEOUT_REASON = "Not finished within PreDeployTask.TimeoutSeconds";

    /** A container gets two minutes to stop on Fargate, and reads can trail by five. */
    public static final Duration LONGEST_STOP = Duration.ofMinutes(10);

    private static final String PREFIX = "steady-pre-deploy";

    /** Leaves room for the prefix and a digest within startedBy's 128 characters. */
    private static final int LONGEST_NAME = 70;

    private PreDeployTasks() {}

    /** The same for all of a service's pre-deploy tasks, since ListTasks can select a task by nothing else. */
    public static String startedBy(String serviceName) {
        return PREFIX + "/" + shortened(serviceName);
    }

    public static String group(String serviceName) {
        return PREFIX + ":" + shortened(serviceName);
    }

    public static boolean isOf(String serviceName, Task task) {
        return startedBy(serviceName).equals(task.startedBy());
    }

    public static Optional<String> containerOf(Task task) {
        return overrides(task)
                .filter(container -> valueIn(container, RUN_VARIABLE).isPresent())
                .map(ContainerOverride::name)
                .findFirst();
    }

    public static Duration timeoutOf(Task task) {
        return overrides(task)
                .flatMap(container -> valueIn(container, TIMEOUT_VARIABLE).stream())
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .findFirst()
                .orElse(DEFAULT_TIMEOUT);
    }

    /** The time counts from the task's start. Until that, it counts from its launch. */
    public static Instant deadlineOf(Task task) {
        return Objects.requireNonNullElse(task.startedAt(), task.createdAt()).plus(timeoutOf(task));
    }

    private static Stream<ContainerOverride> overrides(Task task) {
        return Stream.ofNullable(task.overrides()).flatMap(overrides -> overrides.containerOverrides().stream());
    }

    private static Optional<String> valueIn(ContainerOverride container, String name) {
        return container.environment().stream()
                .filter(variable -> name.equals(variable.name()) && variable.value() != null)
                .map(KeyValuePair::value)
                .findFirst();
    }

    /** No service's name has a slash, so a shortened name cannot be another service's whole one. */
    private static String shortened(String name) {
        return name.length() <= LONGEST_NAME
                ? name
                : name.substring(0, LONGEST_NAME) + "/" + UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
    }
}
