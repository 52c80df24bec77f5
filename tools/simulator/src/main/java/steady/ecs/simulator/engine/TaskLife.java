package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Takes a task from PROVISIONING to STOPPED as its fate says. Each step books the next. */
final class TaskLife {
    private static final long RETENTION = Duration.ofHours(1).toMillis();
    private static final int SIGTERM = 143;
    private static final List<String> CRASH_LOG =
            List.of("Starting", "Reading configuration", "Fatal: unhandled error during start-up");

    private final World world;
    private final Health health;

    TaskLife(World world) {
        this.world = world;
        this.health = new Health(world);
    }

    /** Starts a task that has somewhere to run. */
    void begin(Task task) {
        whileWanted(task, task.order.definition().isAwsvpc() ? world.dice.seconds(8, 12) : 0, () -> pull(task));
    }

    /** Runs a step later, unless the task has been told to stop by then. */
    void whileWanted(Task task, long delay, Runnable step) {
        world.agenda.after(delay, () -> {
            if (task.stop.isEmpty()) {
                step.run();
            }
        });
    }

    void failToStart(Task task, String reason) {
        task.deployment().ifPresent(deployment -> world.launcher.neverRan(deployment, task));
        stop(task, Task.Stop.of("TaskFailedToStart", reason), false);
    }

    /**
     * Sets a task's desired status to STOPPED.
     *
     * @param gently whether its load balancer gets the deregistration delay, which a dead task does not need
     */
    void stop(Task task, Task.Stop why, boolean gently) {
        if (task.stop.isPresent()) {
            return;
        }
        task.stop = Optional.of(why);
        task.stoppingAt = world.now();
        task.version++;
        task.indexes().forEach(index -> index.markStopped(task));
        task.order.cluster().waiting.remove(task);
        task.deployment().ifPresent(deployment -> deployment.release(task));
        task.service().ifPresent(world.scheduler::wake);
        world.agenda.after(world.dice.seconds(1, 2), () -> deactivate(task, gently));
    }

    private void pull(Task task) {
        task.become(Task.Status.PENDING);
        task.pullStartedAt = world.now();
        long pull = task.order.onFargate() ? world.dice.seconds(13, 19) : world.dice.seconds(5, 12);
        whileWanted(task, pull + task.fate.slowPull().toMillis(), () -> start(task));
    }

    private void start(Task task) {
        task.pullStoppedAt = world.now();
        if (task.fate.outcome() instanceof TaskOutcome.FailsToStart failure) {
            cannotStart(task, failure);
        } else if (task.fate.outcome() instanceof TaskOutcome.ExitsBeforeRunning exit) {
            task.deployment().ifPresent(deployment -> world.launcher.neverRan(deployment, task));
            exit(task, exit.code(), Optional.empty());
        } else if (task.order.spec().isBalanced()
                || !task.order.spec().get("serviceRegistries").isEmpty()) {
            task.become(Task.Status.ACTIVATING);
            whileWanted(task, world.dice.seconds(1, 3), () -> run(task));
        } else {
            run(task);
        }
    }

    private void cannotStart(Task task, TaskOutcome.FailsToStart failure) {
        boolean onTask = failure.shown() == TaskOutcome.Shown.ON_TASK
                || (failure.shown() == TaskOutcome.Shown.AS_USUAL && task.order.onFargate());
        if (!onTask) {
            task.reasons.put(task.culprit(), failure.reason());
        } else if (task.order.onFargate()) {
            task.service()
                    .ifPresent(service ->
                            world.announce(service, "was unable to place a task. Reason: " + failure.reason() + "."));
        }
        failToStart(task, onTask ? failure.reason() : "Task failed to start");
    }

    private void run(Task task) {
        task.become(Task.Status.RUNNING);
        task.startedAt = world.now();
        task.deployment().ifPresent(deployment -> {
            world.launcher.endBackoff(deployment);
            deployment.service.events.resolve();
            if (task.order.spec().isBalanced()) {
                world.announce(
                        deployment.service,
                        "registered 1 targets in " + task.order.spec().balancerLabel());
            }
            world.scheduler.wake(deployment.service);
        });
        health.watch(task);
        bookEnd(task);
    }

    private void bookEnd(Task task) {
        TaskOutcome.Outcome outcome = task.fate.outcome();
        if (outcome instanceof TaskOutcome.Exits exits) {
            whileWanted(task, exits.lifetime().toMillis(), () -> exit(task, exits.code(), exits.reason()));
        } else if (outcome instanceof TaskOutcome.Interrupted interrupted) {
            whileWanted(
                    task,
                    interrupted.lifetime().toMillis(),
                    () -> stop(task, new Task.Stop(interrupted.stopCode(), interrupted.reason()), false));
        } else if (outcome instanceof TaskOutcome.SidecarExits exits) {
            whileWanted(
                    task,
                    exits.lifetime().toMillis(),
                    () -> task.order.definition().sidecar().ifPresent(name -> task.exitCodes.put(name, exits.code())));
        }
    }

    /** An exit after RUNNING never adds to failedTasks: that is the circuit breaker's blind spot. */
    private void exit(Task task, int code, Optional<String> reason) {
        task.exitCodes.put(task.culprit(), code);
        reason.ifPresent(text -> task.reasons.put(task.culprit(), text));
        task.executionStoppedAt = world.now();
        writeLog(task, task.fate.log().isEmpty() && code != 0 ? CRASH_LOG : task.fate.log());
        stop(task, Task.Stop.of("EssentialContainerExited", "Essential container in task exited"), false);
    }

    void writeLog(Task task, List<String> lines) {
        task.order
                .definition()
                .container(task.culprit())
                .ifPresent(container -> Definition.awslogs(container, "group").ifPresent(group -> {
                    String stream = Definition.awslogs(container, "stream-prefix")
                            .map(prefix -> prefix + "/" + task.culprit() + "/" + task.id)
                            .orElseGet(() -> TaskViews.runtimeId(task, task.culprit()));
                    world.logs.write(group, stream, world.now(), lines);
                }));
    }

    private void deactivate(Task task, boolean gently) {
        if (task.startedAt == 0) {
            halt(task);
            return;
        }
        task.become(Task.Status.DEACTIVATING);
        Duration usual =
                gently && task.order.spec().isBalanced() ? world.surroundings.deregistrationDelay() : Duration.ZERO;
        world.agenda.after(
                task.fate.drain().orElse(usual).toMillis() + world.dice.seconds(0, 2), () -> finishDraining(task));
    }

    private void finishDraining(Task task) {
        Optional<Service> stuck = task.service()
                .filter(service -> service.status == Service.Status.ACTIVE
                        && service.primary
                                .filter(primary -> primary != task.deployment().orElseThrow()
                                        && world.scripts.has(primary, Fault.STUCK_DRAINING))
                                .isPresent());
        if (stuck.isEmpty()) {
            halt(task);
            return;
        }
        world.announce(
                stuck.get(),
                "failed to deregister targets in " + task.order.spec().balancerLabel()
                        + " with (error Target group not found)");
        world.agenda.after(world.dice.seconds(30, 60), () -> finishDraining(task));
    }

    private void halt(Task task) {
        task.become(Task.Status.STOPPING);
        task.service().ifPresent(world.scheduler::wake);
        long time = task.startedAt != 0 && task.executionStoppedAt == 0
                ? world.dice.seconds(2, 10)
                : world.dice.seconds(0, 1);
        world.agenda.after(time + task.fate.slowStop().toMillis(), () -> deprovision(task));
    }

    private void deprovision(Task task) {
        if (task.startedAt != 0) {
            task.order
                    .definition()
                    .containers()
                    .forEach(container ->
                            task.exitCodes.putIfAbsent(container.path("name").asText(), SIGTERM));
            task.executionStoppedAt = task.executionStoppedAt == 0 ? world.now() : task.executionStoppedAt;
        }
        task.become(Task.Status.DEPROVISIONING);
        world.agenda.after(task.order.definition().isAwsvpc() ? world.dice.seconds(8, 14) : 0, () -> end(task));
    }

    private void end(Task task) {
        task.become(Task.Status.STOPPED);
        task.stoppedAt = world.now();
        world.fleet.vacated(task);
        task.service().ifPresent(world.scheduler::wake);
        world.agenda.after(RETENTION, () -> task.indexes().forEach(index -> index.stopped.remove(task.id)));
    }
}
