package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;

/**
 * One task's containers in an engine. No method blocks. A future fails only if the engine itself cannot go on, and then
 * with a {@link ContainersFailedException}.
 */
public interface TaskContainers {
    /** Why a container cannot be run, in a way that ECS would meet too. The detail is for the user. */
    record StartFailure(Kind kind, String detail) {
        public enum Kind {
            IMAGE_MALFORMED,
            IMAGE_MISSING,
            WRONG_ARCHITECTURE,
            /** The detail is worded as runc, which ECS uses, words it. */
            CANNOT_START
        }
    }

    /** How a container ended, with the last lines of its log. */
    record Exit(int code, boolean outOfMemory, List<String> log) {}

    /**
     * One run of a health check.
     *
     * @param summary what happened, for the user
     * @param reason what a load balancer would tell ECS; empty for a container's own check
     */
    record CheckResult(boolean passed, String summary, String reason, List<String> output) {}

    CompletableFuture<Optional<StartFailure>> pull(ContainerPlan container);

    CompletableFuture<Optional<StartFailure>> start(ContainerPlan container);

    CompletableFuture<Exit> awaitExit(ContainerPlan container);

    CompletableFuture<List<String>> log(ContainerPlan container);

    CompletableFuture<CheckResult> check(ContainerPlan container, ContainerPlan.HealthCheck check);

    CompletableFuture<CheckResult> check(TaskPlan.Target target);

    /** The port on loopback at which a started container's port is published. */
    Optional<Integer> publishedPort(String container, int port);

    /** Sends the stop signal, and kills the container if it outlasts the timeout. */
    CompletableFuture<Void> stop(ContainerPlan container, Duration timeout);

    /** Removes the containers and their volumes. */
    CompletableFuture<Void> remove();
}
