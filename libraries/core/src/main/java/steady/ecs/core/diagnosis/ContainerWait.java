package steady.ecs.core.diagnosis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerCondition;
import software.amazon.awssdk.services.ecs.model.HealthStatus;

/**
 * A container's wait for another before it starts.
 *
 * @param condition null if the task definition could not be read
 */
record ContainerWait(Container waiter, Container awaited, ContainerCondition condition) {
    static final int SIGKILL = 137;
    static final int SIGTERM = 143;

    /** Of some unmet waits, one for a container that waits for nothing itself. One that has failed comes first. */
    static Optional<ContainerWait> firstInChain(List<ContainerWait> unmet) {
        return unmet.stream()
                .filter(wait -> unmet.stream().noneMatch(other -> other.waiter.equals(wait.awaited)))
                .max(Comparator.comparing((ContainerWait wait) -> hasFailed(wait.awaited))
                        .thenComparing(wait -> hasStarted(wait.awaited)));
    }

    /** Whether the container shows a fault of its own: a reason, a failed health check, or an exit with an error. */
    static boolean hasFailed(Container container) {
        return container.reason() != null
                || container.healthStatus() == HealthStatus.UNHEALTHY
                || (container.exitCode() != null && container.exitCode() != 0 && !wasKilled(container));
    }

    static boolean hasStarted(Container container) {
        return "RUNNING".equals(container.lastStatus())
                || (container.exitCode() != null && !TaskContainers.gaveUpWaiting(container));
    }

    /** Whether the exit code is that of the signals with which ECS stops a container. */
    static boolean wasKilled(Container container) {
        return container.exitCode() != null && (container.exitCode() == SIGKILL || container.exitCode() == SIGTERM);
    }

    boolean isMet() {
        return hasStarted(awaited)
                && switch (condition) {
                    case SUCCESS -> Integer.valueOf(0).equals(awaited.exitCode());
                    case COMPLETE -> awaited.exitCode() != null && !wasKilled(awaited);
                    case HEALTHY -> awaited.healthStatus() == HealthStatus.HEALTHY;
                    default -> true;
                };
    }

    Cause cause() {
        return TaskContainers.isProxy(awaited) ? Cause.PROXY_UNHEALTHY : Cause.DEPENDENCY_UNMET;
    }

    /** For example, "it stopped with exit code 1, and "app" needs it to succeed". */
    String describe() {
        return "it " + state() + ", and \"" + waiter.name() + "\" " + (condition == null ? "waits for it" : need());
    }

    private String state() {
        boolean isUnhealthy = awaited.healthStatus() == HealthStatus.UNHEALTHY;
        if (awaited.exitCode() != null) {
            return (isUnhealthy ? "was UNHEALTHY and " : "")
                    + (wasKilled(awaited) ? "was killed" : "stopped")
                    + " with exit code " + awaited.exitCode();
        }
        String health = condition == ContainerCondition.HEALTHY && hasStarted(awaited) ? " with health UNKNOWN" : "";
        return awaited.lastStatus() == null
                ? "has not started"
                : "is " + awaited.lastStatus() + (isUnhealthy ? " and UNHEALTHY" : health);
    }

    private String need() {
        return switch (condition) {
            case SUCCESS -> "needs it to succeed";
            case COMPLETE -> "needs it to finish";
            case HEALTHY -> "needs it to be HEALTHY";
            default -> "needs it to start";
        };
    }
}
