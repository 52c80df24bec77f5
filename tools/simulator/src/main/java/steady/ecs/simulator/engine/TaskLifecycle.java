package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.CircuitBreakerModel;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Takes a task from PROVISIONING to STOPPED as its outcome says. Each step schedules the next. */
@RequiredArgsConstructor
final class TaskLifecycle {
    private static final long RETENTION = Duration.ofHours(1).toMillis();
    private static final int SIGTERM = 143;
    private static final List<String> CRASH_LOG =
            List.of("Starting", "Reading configuration", "Fatal: unhandled error during start-up");

    private final AccountState state;

    /** Starts a task that has somewhere to run. */
    void begin(Task task) {
        unlessStopping(task, task.definition().isAwsvpc() ? state.random.seconds(8, 12) : 0, () -> pull(task));
    }

    /** Runs a step later, unless the task has been told to stop by then. */
    void unlessStopping(Task task, long delay, Runnable step) {
        state.clock.after(delay, () -> {
            if (task.stop.isEmpty()) {
                step.run();
            }
        });
    }

    void failToStart(Task task, String reason) {
        task.deployment().ifPresent(deployment -> state.launcher.neverRan(deployment, task));
        stop(task, Task.Stop.of("TaskFailedToStart", reason), false);
    }

    /**
     * Sets a task's desired status to STOPPED.
     *
     * @param drainFirst whether to wait for the deregistration delay, which a task that lost its host does not
     */
    void stop(Task task, Task.Stop why, boolean drainFirst) {
        if (task.stop.isPresent()) {
            return;
        }
        task.stop = Optional.of(why);
        task.stoppingAt = state.now();
        task.version++;
        task.indexes().forEach(index -> index.markStopped(task));
        task.launch.cluster().waiting.remove(task);
        task.deployment().ifPresent(deployment -> deployment.remove(task));
        task.service().ifPresent(state.scheduler::wake);
        state.clock.after(state.random.seconds(1, 2), () -> deactivate(task, drainFirst));
    }

    private void pull(Task task) {
        task.setStatus(Task.Status.PENDING);
        task.pullStartedAt = state.now();
        if (task.real.isPresent()) {
            unlessStopping(
                    task, task.outcome.slowPull().toMillis(), () -> state.realTasks.start(task, task.real.get()));
            return;
        }
        long pull = task.launch.onFargate() ? state.random.seconds(13, 19) : state.random.seconds(5, 12);
        if (task.outcome.findsItsImages()) {
            unlessStopping(task, pull, () -> task.deployment().ifPresent(state.launcher::resolvedDigests));
        }
        unlessStopping(task, pull + task.outcome.slowPull().toMillis(), () -> start(task));
    }

    /** Starts the containers, or ends the task if its outcome is that they do not start. */
    void start(Task task) {
        task.pullStoppedAt = task.pullStoppedAt == 0 ? state.now() : task.pullStoppedAt;
        if (task.outcome.kind() instanceof TaskOutcome.FailsToStart failure) {
            cannotStart(task, failure);
        } else if (task.outcome.kind() instanceof TaskOutcome.HeldUp held) {
            held.exitCode().ifPresent(code -> task.exitCodes.put(task.affectedContainer(), code));
        } else if (task.outcome.kind() instanceof TaskOutcome.ExitsBeforeRunning exit) {
            task.deployment().ifPresent(deployment -> state.launcher.neverRan(deployment, task));
            exit(task, exit.code(), Optional.empty());
        } else if (task.outcome.kind() instanceof TaskOutcome.NotRegistered refusal) {
            task.setStatus(Task.Status.ACTIVATING);
            unlessStopping(task, state.random.seconds(1, 3), () -> cannotRegister(task, refusal));
        } else if (task.settings().isBalanced() || task.settings().has("serviceRegistries")) {
            task.setStatus(Task.Status.ACTIVATING);
            unlessStopping(task, state.random.seconds(1, 3), () -> run(task));
        } else {
            run(task);
        }
    }

    private void cannotStart(Task task, TaskOutcome.FailsToStart failure) {
        boolean onTask = failure.shown() == TaskOutcome.Shown.ON_TASK
                || (failure.shown() == TaskOutcome.Shown.AS_USUAL && task.launch.onFargate());
        if (!onTask) {
            task.reasons.put(task.affectedContainer(), failure.reason());
        } else if (task.launch.onFargate()) {
            task.service()
                    .ifPresent(service ->
                            state.addEvent(service, "was unable to place a task. Reason: " + failure.reason() + "."));
        }
        task.executionStoppedAt = state.now();
        failToStart(task, onTask ? failure.reason() : "Task failed to start");
    }

    /** The event is ECS's. No source shows the task's stopped reason, so it repeats the event. */
    private void cannotRegister(Task task, TaskOutcome.NotRegistered refusal) {
        String event = "failed to register targets in " + task.settings().balancerLabel() + " with (error "
                + refusal.error() + ")";
        task.service().ifPresent(service -> state.addEvent(service, event));
        failToStart(task, "Task " + event);
    }

    void run(Task task) {
        task.setStatus(Task.Status.RUNNING);
        task.startedAt = state.now();
        task.deployment().ifPresent(deployment -> {
            deployment.pace.endBackoff();
            deployment.service.events.resolve();
            if (task.settings().isBalanced()) {
                state.addEvent(
                        deployment.service,
                        "registered 1 targets in " + task.settings().balancerLabel());
            }
            state.scheduler.wake(deployment.service);
        });
        task.outcome.protection().ifPresent(duration -> state.protection.protect(task, duration));
        state.health.watch(task);
        scheduleEnd(task);
    }

    private void scheduleEnd(Task task) {
        TaskOutcome.Kind kind = task.outcome.kind();
        if (kind instanceof TaskOutcome.Exits exits) {
            unlessStopping(task, exits.lifetime().toMillis(), () -> crash(task, exits));
        } else if (kind instanceof TaskOutcome.Interrupted interrupted) {
            Task.Stop why = new Task.Stop(interrupted.stopCode(), interrupted.reason());
            unlessStopping(task, interrupted.lifetime().toMillis(), () -> stop(task, why, false));
        } else if (kind instanceof TaskOutcome.SidecarExits exits) {
            Optional<String> sidecar = task.definition().sidecar().map(ContainerDefinition::name);
            unlessStopping(
                    task,
                    exits.lifetime().toMillis(),
                    () -> sidecar.ifPresent(name -> task.exitCodes.put(name, exits.code())));
        } else if (task.outcome.flags().contains(TaskOutcome.Flag.HANGS)) {
            writeLog(task, List.of());
        } else if (task.launch.isOneOff() && task.real.isEmpty()) {
            unlessStopping(task, state.random.seconds(10, 20), () -> exit(task, 0, Optional.empty()));
        }
    }

    void crash(Task task, TaskOutcome.Exits exits) {
        task.countsOnceDrained = !task.passedChecks
                && (HealthChecks.hasAny(task) || state.external.circuitBreaker == CircuitBreakerModel.COUNTS_EXITS);
        task.deployment().ifPresent(deployment -> state.launcher.crashed(deployment, task));
        exit(task, exits.code(), exits.reason());
    }

    private void exit(Task task, int code, Optional<String> reason) {
        task.exitCodes.put(task.affectedContainer(), code);
        reason.ifPresent(text -> task.reasons.put(task.affectedContainer(), text));
        task.executionStoppedAt = state.now();
        writeLog(task, code == 0 ? List.of() : CRASH_LOG);
        stop(task, Task.Stop.of("EssentialContainerExited", "Essential container in task exited"), true);
    }

    /** Writes the log of the task's outcome. A simulated task whose outcome has none writes the usual lines. */
    void writeLog(Task task, List<String> usual) {
        List<String> lines = task.outcome.log().isEmpty() && task.real.isEmpty() ? usual : task.outcome.log();
        task.definition()
                .container(task.affectedContainer())
                .ifPresent(container -> container.awslogs("group").ifPresent(group -> {
                    String stream = container
                            .awslogs("stream-prefix")
                            .map(prefix -> prefix + "/" + task.affectedContainer() + "/" + task.id)
                            .orElseGet(() -> ContainerViews.runtimeId(task, task.affectedContainer()));
                    state.logs.write(group, stream, state.now(), lines);
                }));
    }

    private void deactivate(Task task, boolean drainFirst) {
        if (task.startedAt == 0) {
            stopContainers(task);
            return;
        }
        task.setStatus(Task.Status.DEACTIVATING);
        Duration usual = drainFirst && task.settings().isBalanced()
                ? state.targetGroups.deregistrationDelay(task.settings())
                : Duration.ZERO;
        state.clock.after(
                task.outcome.drain().orElse(usual).toMillis() + state.random.seconds(0, 2), () -> finishDraining(task));
    }

    private void finishDraining(Task task) {
        Optional<Service> stuck = task.service()
                .filter(service -> service.isActive()
                        && service.primary
                                .filter(primary -> primary != task.deployment().orElseThrow()
                                        && state.behaviours.has(primary, Fault.STUCK_DRAINING))
                                .isPresent());
        if (stuck.isEmpty()) {
            stopContainers(task);
            return;
        }
        state.addEvent(
                stuck.get(),
                "failed to deregister targets in " + task.settings().balancerLabel()
                        + " with (error Target group not found)");
        state.clock.after(state.random.seconds(30, 60), () -> finishDraining(task));
    }

    private void stopContainers(Task task) {
        task.setStatus(Task.Status.STOPPING);
        task.deployment()
                .filter(deployment -> task.countsOnceDrained && deployment.state == Deployment.State.IN_PROGRESS)
                .ifPresent(deployment -> deployment.failedTasks++);
        task.service().ifPresent(state.scheduler::wake);
        if (task.real.isPresent()) {
            state.realTasks.stop(task, task.real.get(), () -> deprovision(task));
            return;
        }
        long time = task.startedAt != 0 && task.executionStoppedAt == 0
                ? state.random.seconds(2, 10)
                : state.random.seconds(0, 1);
        state.clock.after(time + task.outcome.slowStop().toMillis(), () -> deprovision(task));
    }

    private void deprovision(Task task) {
        if (task.startedAt != 0) {
            task.definition()
                    .containers()
                    .map(ContainerDefinition::name)
                    .filter(name -> !task.reasons.containsKey(name))
                    .forEach(name -> task.exitCodes.putIfAbsent(name, SIGTERM));
            task.executionStoppedAt = task.executionStoppedAt == 0 ? state.now() : task.executionStoppedAt;
        }
        task.setStatus(Task.Status.DEPROVISIONING);
        state.clock.after(task.definition().isAwsvpc() ? state.random.seconds(8, 14) : 0, () -> end(task));
    }

    private void end(Task task) {
        task.setStatus(Task.Status.STOPPED);
        task.stoppedAt = state.now();
        state.instances.onTaskStopped(task);
        task.service().ifPresent(state.scheduler::wake);
        state.clock.after(RETENTION, () -> task.indexes().forEach(index -> index.stopped.remove(task.id)));
    }
}
