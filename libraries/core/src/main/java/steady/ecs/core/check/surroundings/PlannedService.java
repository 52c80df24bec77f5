package steady.ecs.core.check.surroundings;

import java.util.List;
import java.util.Optional;
import lombok.With;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.model.RollingLimits;

/**
 * A service that is about to be deployed, with what only a deployment knows.
 *
 * @param settings those that the service will have
 * @param sendsTaskDefinition whether the task definition is sent to ECS, or is the one that the service already runs
 * @param desiredCount the live count, if the settings give none
 * @param rollingLimits present if a rolling deployment will have to replace healthy tasks
 * @param runningTaskDefinitions those of the tasks that the service runs now
 */
@With
public record PlannedService(
        Value settings,
        boolean sendsTaskDefinition,
        int desiredCount,
        Optional<RollingLimits> rollingLimits,
        List<String> runningTaskDefinitions) {}
