package steady.ecs.simulator.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Runs tasks as real containers. It is called with the account locked, so it must not block or call the account. */
public interface TaskRunner {
    /**
     * A task that the scheduler has placed.
     *
     * @param deploymentId empty for a task that no service launched
     * @param serviceArn empty for such a task too, unless it is a one-off task whose group names a service
     * @param settings the service's, as ECS's API spells them
     * @param definition with RunTask's overrides. It is empty if it was never registered, and is only taken to exist
     * @param isOneOff whether the task is meant to end
     */
    record Request(
            String deploymentId,
            String serviceArn,
            JsonNode settings,
            Optional<JsonNode> definition,
            boolean onFargate,
            boolean isOneOff) {}

    /** Empty leaves the task simulated. */
    Optional<RealTask> accept(Request request);
}
