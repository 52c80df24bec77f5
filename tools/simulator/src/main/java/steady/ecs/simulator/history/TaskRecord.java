package steady.ecs.simulator.history;

import java.time.Instant;
import java.util.Optional;
import steady.ecs.simulator.support.Arns;

/**
 * A task as it stands now. The record stays after ECS has stopped listing the task.
 *
 * @param service the service's name; empty for a standalone task
 * @param stoppingAt when its desired status became STOPPED
 * @param exitCode that of the container at fault, or else of the first essential one
 */
public record TaskRecord(
        String arn,
        String cluster,
        Optional<String> service,
        String startedBy,
        String taskDefinition,
        Optional<String> capacityProvider,
        String lastStatus,
        String desiredStatus,
        boolean healthy,
        Instant createdAt,
        Optional<Instant> startedAt,
        Optional<Instant> stoppingAt,
        Optional<Instant> stoppedAt,
        Optional<String> stopCode,
        Optional<String> stoppedReason,
        Optional<Integer> exitCode) {

    public String id() {
        return Arns.name(arn);
    }

    public boolean isRunning() {
        return lastStatus.equals("RUNNING") && desiredStatus.equals("RUNNING");
    }

    public boolean isStopped() {
        return stoppedAt.isPresent();
    }
}
