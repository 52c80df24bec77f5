package steady.ecs.simulator.scenario;

import java.util.Map;
import java.util.Optional;

/** A task whose containers a {@link TaskRunner} runs. No method waits for them. */
public interface RealTask {
    /** How far the task has got. A task that fails keeps the stage that it had reached. */
    enum Stage {
        PULLING,
        STARTING,
        RUNNING,
        /** It has passed every health check that it has. */
        HEALTHY
    }

    /** A container, with its status and its health in the words of ECS's API. */
    record Container(String status, String health, Optional<Integer> exitCode, Optional<String> reason) {}

    /**
     * The task as it is now.
     *
     * @param failure that it did not start, exited, or failed a check after the grace period
     * @param stopped whether it was told to stop and has done so
     * @param containers by name
     */
    record Report(Stage stage, Optional<TaskOutcome> failure, boolean stopped, Map<String, Container> containers) {
        public boolean hasReached(Stage other) {
            return stage.compareTo(other) >= 0;
        }
    }

    void start();

    /** Also called for a task that was never started. */
    void stop();

    Report report();
}
