package steady.ecs.simulator.engine;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.RealTask;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.scenario.TaskRunner;

/** Follows tasks that run as real containers, and takes each step of the life cycle when their reports call for it. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class RealTasks {
    private static final long POLL_MILLIS = 250;

    private final AccountState state;
    private TaskRunner runner = request -> Optional.empty();

    public void setRunner(TaskRunner taskRunner) {
        runner = taskRunner;
    }

    /** A fault, or broken surroundings, decides a task's outcome whatever its containers would do. */
    Optional<RealTask> accept(LaunchRequest launch, TaskOutcome outcome) {
        if (!(outcome.kind() instanceof TaskOutcome.Runs) || outcome.flags().contains(TaskOutcome.Flag.HANGS)) {
            return Optional.empty();
        }
        TaskDefinition definition = launch.definition();
        return runner.accept(new TaskRunner.Request(
                launch.deployment().map(deployment -> deployment.id).orElse(""),
                launch.relatedService().map(service -> service.arn).orElse(""),
                launch.settings().json(),
                definition.assumed
                        ? Optional.empty()
                        : Optional.of(launch.overrides().applyTo(definition)),
                launch.onFargate(),
                launch.isOneOff()));
    }

    void start(Task task, RealTask real) {
        real.start();
        follow(task, real);
    }

    void stop(Task task, RealTask real, Runnable whenStopped) {
        real.stop();
        awaitStop(task, real, whenStopped);
    }

    private void awaitStop(Task task, RealTask real, Runnable whenStopped) {
        if (read(task, real).stopped()) {
            whenStopped.run();
        } else {
            state.clock.after(POLL_MILLIS, () -> awaitStop(task, real, whenStopped));
        }
    }

    private void follow(Task task, RealTask real) {
        RealTask.Report report = read(task, real);
        if (report.hasReached(RealTask.Stage.STARTING) && task.pullStoppedAt == 0) {
            task.pullStoppedAt = state.now();
            task.deployment().ifPresent(state.launcher::resolvedDigests);
        }
        if (report.hasReached(RealTask.Stage.RUNNING) && task.startedAt == 0) {
            state.lifecycle.run(task);
        }
        if (report.hasReached(RealTask.Stage.HEALTHY) && HealthChecks.hasAny(task) && !task.passedChecks) {
            state.health.pass(task);
        }
        report.failure().filter(failure -> !failure.equals(task.outcome)).ifPresent(failure -> fail(task, failure));
        state.lifecycle.unlessStopping(task, POLL_MILLIS, () -> follow(task, real));
    }

    private void fail(Task task, TaskOutcome failure) {
        task.outcome = failure;
        if (failure.kind() instanceof TaskOutcome.Unhealthy unhealthy) {
            state.health.fail(task, unhealthy);
        } else if (failure.kind() instanceof TaskOutcome.Exits exits) {
            state.lifecycle.crash(task, exits);
        } else {
            state.lifecycle.start(task);
        }
    }

    private static RealTask.Report read(Task task, RealTask real) {
        RealTask.Report report = real.report();
        task.realContainers = report.containers();
        report.containers().forEach((name, container) -> {
            container.exitCode().ifPresent(code -> task.exitCodes.put(name, code));
            container.reason().ifPresent(reason -> task.reasons.put(name, reason));
        });
        Set<String> health = task.definition()
                .checkedContainers()
                .map(container -> report.containers().get(container.name()).health())
                .collect(Collectors.toSet());
        task.healthStatus = Stream.of("UNHEALTHY", "UNKNOWN", "HEALTHY")
                .filter(health::contains)
                .findFirst()
                .orElse("UNKNOWN");
        return report;
    }
}
