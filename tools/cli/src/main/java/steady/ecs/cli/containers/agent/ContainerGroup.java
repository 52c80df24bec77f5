package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import steady.ecs.cli.containers.agent.Container.State;
import steady.ecs.cli.containers.agent.RepeatedCheck.Health;
import steady.ecs.cli.containers.agent.TaskContainers.Exit;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.simulator.scenario.RealTask;
import steady.ecs.simulator.scenario.RealTask.Stage;
import steady.ecs.simulator.scenario.TaskOutcome;

/** The real containers of a task, and what ECS would make of them. All times are real. */
final class ContainerGroup implements ContainerOrder.Listener {
    /** Hears what becomes of the group. */
    interface Listener {
        /** Something that the user should know at once, though it may not fail the deployment. */
        void noted(String message);

        /** The run is how long the task had been running. */
        void failed(List<String> evidence, Optional<TaskOutcome> outcome, Duration run);

        /** How long a task must run before its containers have nothing more to prove. */
        Duration timeToProve();

        void proven();
    }

    /** The rest of a failed task's containers get only this long to stop, since how they stop shows nothing. */
    private static final Duration STOP_AFTER_FAILURE = Duration.ofSeconds(2);

    /** A container that exits sooner than this has no address worth showing. */
    private static final Duration SHOW_ADDRESS_AFTER = Duration.ofSeconds(2);

    private final TaskPlan plan;
    private final TaskContainers engine;
    private final Supplier<Instant> clock;
    private final Listener listener;
    private final EngineReplies replies = new EngineReplies();
    private final Map<String, Container> containers = new LinkedHashMap<>();
    private final TaskChecks checks;
    private final ContainerOrder order;

    private Stage stage = Stage.PULLING;
    private Optional<Instant> runningSince = Optional.empty();
    private Optional<TaskOutcome> failure = Optional.empty();
    private boolean isStarted;
    private boolean hasFailed;
    private boolean isProven;
    private boolean isStopping;
    private boolean isRemoving;
    private boolean isRemoved;

    ContainerGroup(TaskPlan plan, TaskContainers engine, Supplier<Instant> clock, Listener listener) {
        this.plan = plan;
        this.engine = engine;
        this.clock = clock;
        this.listener = listener;
        plan.containers().forEach(container -> containers.put(container.name(), new Container(container, engine)));
        checks = new TaskChecks(plan, containers, engine, replies, listener::noted);
        order = new ContainerOrder(plan, containers, engine, replies, clock, this);
    }

    void start() {
        if (!isStarted) {
            isStarted = true;
            order.pull();
        }
    }

    void stop() {
        isStopping = true;
        isRemoved |= !isStarted;
    }

    /** Acts on what the engine has replied since the last poll, and on what has fallen due. */
    void poll() {
        replies.handleArrived();
        if (isStarted && isStopping) {
            order.stopWhatIsFree(Optional.of(STOP_AFTER_FAILURE).filter(limit -> hasFailed));
            removeOnceStopped();
        } else if (isStarted) {
            order.startWhatIsReady();
            advanceStage();
            runChecks();
        }
    }

    private void removeOnceStopped() {
        if (!isRemoving && containers.values().stream().allMatch(container -> container.isIn(State.STOPPED))) {
            isRemoving = true;
            replies.when(engine.remove(), done -> isRemoved = true);
        }
    }

    private void advanceStage() {
        if (hasFailed) {
            return;
        }
        if (stage == Stage.PULLING && noneIs(State.PULLING)) {
            stage = Stage.STARTING;
        }
        if (stage == Stage.STARTING && noneIs(State.WAITING, State.STARTING)) {
            stage = Stage.RUNNING;
            runningSince = Optional.of(clock.get());
        }
        if (stage == Stage.RUNNING && checks.deciding().allMatch(check -> check.health() == Health.HEALTHY)) {
            stage = Stage.HEALTHY;
        }
        if (hasRunFor(SHOW_ADDRESS_AFTER) && !isProven) {
            addresses().forEach(address -> listener.noted(address.toString()));
        }
        if (stage == Stage.HEALTHY && !isProven && !plan.isOneOff() && hasRunFor(listener.timeToProve())) {
            isProven = true;
            listener.proven();
        }
    }

    private void runChecks() {
        if (hasFailed) {
            return;
        }
        checks.runWhatIsDue(clock.get(), runningSince);
        checks.holdingUp(clock.get())
                .ifPresent(container -> listener.failed(container.evidence, Optional.empty(), Duration.ZERO));
        if (!plan.isOneOff() && hasRunFor(plan.gracePeriod())) {
            checks.deciding()
                    .filter(check -> check.health() == Health.UNHEALTHY)
                    .findFirst()
                    .ifPresent(this::failedCheck);
        }
    }

    private void failedCheck(RepeatedCheck check) {
        hasFailed = true;
        TaskContainers.CheckResult result = check.lastFailure().orElseThrow();
        TaskOutcome outcome = check.kind() == TaskOutcome.Check.CONTAINER
                ? TaskOutcome.neverHealthy(check.kind())
                : TaskOutcome.unhealthyTarget(result.reason());
        replies.when(engine.log(check.container()), log -> {
            if (failure.isEmpty()) {
                fail(
                        outcome,
                        check.container(),
                        log,
                        Evidence.withLog(Evidence.of(check, result), check.container(), log));
            }
        });
    }

    @Override
    public void didNotStart(Container container, TaskOutcome.FailsToStart why) {
        listener.noted(container.evidence.get(0));
        end(container, TaskOutcome.failsToStart(why.reason(), why.shown()), List.of());
    }

    @Override
    public void exited(Container container, Exit exit) {
        if (exit.code() != 0 || container.plan.isEssential()) {
            listener.noted(container.evidence.get(0));
        }
        // The exit may come in the same poll as the start of the task's last container.
        advanceStage();
        TaskOutcome outcome = runningSince.isEmpty()
                ? TaskOutcome.exitsBeforeRunning(exit.code())
                : exit.outOfMemory()
                        ? TaskOutcome.exits(exit.code(), TaskOutcome.OUT_OF_MEMORY, run())
                        : TaskOutcome.exits(exit.code(), run());
        end(container, outcome, exit.log());
    }

    /** An essential container's end is the task's, and ECS's agent then stops the others at once. */
    private void end(Container container, TaskOutcome outcome, List<String> log) {
        if (container.plan.isEssential() && !isStopping) {
            hasFailed = true;
            isStopping = true;
            fail(outcome, container.plan, log, container.evidence);
        }
    }

    private void fail(TaskOutcome outcome, ContainerPlan container, List<String> log, List<String> evidence) {
        failure = Optional.of(outcome.inContainer(container.name()).logging(log.toArray(String[]::new)));
        boolean hasSucceeded = plan.isOneOff()
                && containers.get(container.name()).report().exitCode().equals(Optional.of(0));
        if (!hasSucceeded) {
            listener.failed(evidence, failure, run());
        }
    }

    /** Whether ECS's clock has to keep to real time for these containers' sake. */
    boolean hasSomethingToProve() {
        if (!isStarted || isStopping) {
            return isStarted && !isRemoved;
        }
        if (hasFailed) {
            return failure.isEmpty();
        }
        return checks.holdingUp(clock.get()).isEmpty()
                && !(isProven && checks.deciding().allMatch(RepeatedCheck::isPassing));
    }

    /** Whether another task can still share these containers. */
    boolean isLive() {
        return !hasFailed && !isStopping;
    }

    boolean isRemoved() {
        return isRemoved;
    }

    List<PublishedPort> addresses() {
        return containers.values().stream()
                .filter(container -> container.isIn(State.RUNNING))
                .flatMap(container -> container.plan.ports().stream()
                        .flatMap(port -> engine
                                .publishedPort(container.plan.name(), port)
                                .map(published -> PublishedPort.of(container.plan.name(), port, published))
                                .stream()))
                .toList();
    }

    RealTask.Report report() {
        Map<String, RealTask.Container> reports = new HashMap<>();
        containers.forEach((name, container) -> reports.put(name, container.report()));
        RealTask.Container leftOut = new RealTask.Container(
                isStopping ? "STOPPED" : stage == Stage.PULLING ? "PENDING" : "RUNNING",
                "HEALTHY",
                Optional.empty(),
                Optional.empty());
        plan.sidecarsLeftOut().forEach(name -> reports.put(name, leftOut));
        return new RealTask.Report(stage, failure, isRemoved, reports);
    }

    private boolean noneIs(State... states) {
        return containers.values().stream().noneMatch(container -> container.isIn(states));
    }

    private Duration run() {
        return runningSince.map(since -> Duration.between(since, clock.get())).orElse(Duration.ZERO);
    }

    private boolean hasRunFor(Duration time) {
        return runningSince.isPresent() && run().compareTo(time) >= 0;
    }
}
