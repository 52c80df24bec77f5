package steady.ecs.simulator.history;

import java.time.Instant;
import java.util.Optional;

/**
 * A deployment that a create or an update started. ECS's rollback to an earlier one is part of the same record.
 *
 * @param status that of the service deployment, such as SUCCESSFUL or ROLLBACK_IN_PROGRESS
 * @param completedAt when ECS marked the deployment COMPLETED
 * @param failedAt when ECS marked it FAILED
 * @param finishedAt when the status became final, after any rollback
 */
public record RolloutRecord(
        String deploymentId,
        String serviceDeploymentArn,
        String serviceArn,
        String taskDefinition,
        String status,
        Instant startedAt,
        Optional<Instant> completedAt,
        Optional<Instant> failedAt,
        Optional<Instant> finishedAt) {}
