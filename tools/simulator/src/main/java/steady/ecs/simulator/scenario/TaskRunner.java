package steady.ecs.simulator.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Runs tasks as real containers. It is called with the account locked, so it must not block or call the account. */
public interface TaskRunner {
    /**
     * A task that the scheduler has placed.
     *
     * @param deploymentId empty for a task that no service launched, and so is the service's ARN
     * @param settings the service's, as ECS's API spells them
     * @param definition empty if the task definition was never registered, and is only taken to exist
     */
    record Request(
            String deploymentId,
            String serviceArn,
            JsonNode settings,
            Optional<JsonNode> definition,
            boolean onFargate) {}

    /** Empty leaves the task simulated. */
    Optional<RealTask> accept(Request request);
}
