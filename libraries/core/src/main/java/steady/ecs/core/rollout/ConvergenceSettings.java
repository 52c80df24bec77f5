package steady.ecs.core.rollout;

import java.time.Duration;
import java.util.Optional;
import lombok.With;

/**
 * How a rollout is judged: the members of Convergence, and two things that the deployer has declared about the service.
 *
 * @param breakerThreshold the threshold of an enabled circuit breaker, if the deployer has set one
 * @param choosesCapacity whether the deployer has set a launch type or a capacity provider strategy
 * @param rollback whether the rollout undoes a failed update
 */
@With
public record ConvergenceSettings(
        WaitFor waitFor,
        boolean failFast,
        int strikes,
        Duration grace,
        Duration placementGrace,
        Duration stall,
        Duration soak,
        boolean allowCompletion,
        int logLines,
        Optional<BreakerThreshold> breakerThreshold,
        boolean choosesCapacity,
        boolean rollback) {

    public static final ConvergenceSettings DEFAULTS = new ConvergenceSettings(
            WaitFor.STABLE,
            true,
            3,
            Duration.ofMinutes(3),
            Duration.ofMinutes(10),
            Duration.ofMinutes(30),
            Duration.ZERO,
            false,
            0,
            Optional.empty(),
            true,
            false);

    public enum WaitFor {
        ACCEPTED,
        SERVING,
        STABLE
    }

    /** The circuit breaker's ThresholdConfiguration. */
    public record BreakerThreshold(String type, int value) {
        /** How many failed tasks trip the breaker. ECS keeps a bounded percentage between 3 and 200 tasks. */
        int failedTasksAt(int desired) {
            int share = (int) Math.ceil(desired * (double) value / 100);
            return switch (type) {
                case "UNBOUNDED_PERCENT" -> share;
                case "BOUNDED_PERCENT" -> Math.min(Math.max(share, 3), 200);
                default -> value;
            };
        }
    }

    /** How many failed tasks the deployer allows the circuit breaker, or 0 if that is left to ECS. */
    int failuresAllowedByBreaker(int desired) {
        return breakerThreshold
                .map(threshold -> threshold.failedTasksAt(desired))
                .orElse(0);
    }

    /** A rollback gets no early verdict and no soak, since a failed rollback leaves a stack that cannot be updated. */
    public ConvergenceSettings forRollback() {
        return withFailFast(false).withSoak(Duration.ZERO).withRollback(true);
    }
}
