package steady.ecs.cli.containers.agent;

import steady.ecs.cli.containers.agent.TaskContainers.StartFailure;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.simulator.engine.EcsMessages;
import steady.ecs.simulator.scenario.TaskOutcome;

/** What ECS's agent would report for each way in which a container does not start. */
final class AgentMessages {
    /** The exit code of SIGTERM, which the agent also gives a container that it never starts. */
    static final int TERMINATED = 143;

    private static final String NO_PULL = "CannotPullContainerError: ";
    private static final String NO_START = "CannotStartContainerError: ";

    static TaskOutcome.FailsToStart notStarted(StartFailure failure, ContainerPlan container, TaskPlan task) {
        String platform = "linux/" + task.architecture().orElse("amd64");
        return switch (failure.kind()) {
            case IMAGE_MALFORMED -> notPulled(NO_PULL + "invalid reference format");
            case IMAGE_MISSING -> notPulled(EcsMessages.imageNotFound(container.declaredImage()));
            case WRONG_ARCHITECTURE ->
                notPulled(NO_PULL + "pull image manifest has been retried 7 time(s): image Manifest does not contain"
                        + " descriptor matching platform '" + platform + "'");
            case CANNOT_START ->
                onContainer(NO_START
                        + (task.onFargate()
                                ? "ResourceInitializationError: failed to create new container runtime task: "
                                : "Error response from daemon: ")
                        + "OCI runtime create failed: " + failure.detail());
        };
    }

    static TaskOutcome.FailsToStart dependencyUnmet(Container waiter, Container awaited, Container.Readiness why) {
        String end =
                why == Container.Readiness.TIMED_OUT ? "has timed out." : "as dependency did not exit successfully.";
        return onContainer(NO_START + "dependency graph: failed to resolve container ordering dependency ["
                + describe(awaited) + "] for target [" + describe(waiter) + "] " + end);
    }

    private static String describe(Container container) {
        String status =
                container.startedAt.isEmpty() ? "NONE" : container.report().status();
        return container.plan.name() + "(" + container.plan.declaredImage() + ") (" + status + "->RUNNING)"
                + container.exit.map(exit -> " - Exit: " + exit.code()).orElse("");
    }

    private static TaskOutcome.FailsToStart notPulled(String reason) {
        return new TaskOutcome.FailsToStart(reason, TaskOutcome.Shown.AS_USUAL);
    }

    private static TaskOutcome.FailsToStart onContainer(String reason) {
        return new TaskOutcome.FailsToStart(reason, TaskOutcome.Shown.ON_CONTAINER);
    }
}
