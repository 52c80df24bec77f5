package steady.ecs.core.diagnosis;

import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.LogConfiguration;

/** Where the awslogs driver puts a container's output. The stream is null if it has no prefix to name it by. */
public record LogLocation(String region, String group, String stream) {
    /** Empty for a container with another log driver, or none. */
    public static Optional<LogLocation> of(ContainerDefinition container, String taskId) {
        LogConfiguration logs = container.logConfiguration();
        if (logs == null || !"awslogs".equals(logs.logDriverAsString())) {
            return Optional.empty();
        }
        String prefix = logs.options().get("awslogs-stream-prefix");
        String stream = prefix == null ? null : prefix + "/" + container.name() + "/" + taskId;
        return Optional.ofNullable(logs.options().get("awslogs-group"))
                .map(group -> new LogLocation(logs.options().get("awslogs-region"), group, stream));
    }
}
