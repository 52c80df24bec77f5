package steady.ecs.service.stored;

import java.time.Instant;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;

/** The service's primary deployment and count just before an update was sent. */
public record Baseline(String deploymentId, int desiredCount, Instant at) {
    public static Baseline of(Service service, Instant now) {
        String primary = TaskGroup.primaryOf(service).map(TaskGroup::id).orElse(null);
        return new Baseline(primary, Services.orZero(service.desiredCount()), now);
    }
}
