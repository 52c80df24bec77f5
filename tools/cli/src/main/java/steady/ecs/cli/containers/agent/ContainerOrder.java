package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.containers.agent.Container.Readiness;
import steady.ecs.cli.containers.agent.Container.State;
import steady.ecs.cli.containers.agent.TaskContainers.Exit;
import steady.ecs.cli.containers.agent.TaskContainers.StartFailure;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Pulls a task's images, starts its containers in the order of their dependencies, and stops them in reverse. */
@RequiredArgsConstructor
final class ContainerOrder {
    /** Hears of each container that ends without having been told to. Its evidence is set by then. */
    interface Listener {
        void didNotStart(Container container, TaskOutcome.FailsToStart failure);

        void exited(Container container, Exit exit);
    }

    private final TaskPlan plan;
    private final Map<String, Container> containers;
    private final TaskContainers engine;
    private final EngineReplies replies;
    private final Supplier<Instant> clock;
    private final Listener listener;

    void pull() {
        for (Container container : containers.values()) {
            replies.when(engine.pull(container.plan), failure -> {
                container.state = State.WAITING;
                failure.ifPresent(why -> didNotStart(container, why));
            });
        }
    }

    void startWhatIsReady() {
        if (containers.values().stream().noneMatch(container -> container.isIn(State.PULLING))) {
            containers.values().stream()
                    .filter(container -> container.isIn(State.WAITING))
                    .forEach(this::startIfReady);
        }
    }

    private void startIfReady(Container container) {
        boolean isReady = true;
        for (ContainerPlan.Dependency dependency : container.plan.dependencies()) {
            Container awaited = containers.get(dependency.container());
            Readiness readiness = awaited.readiness(dependency.condition(), clock.get());
            if (readiness == Readiness.FAILED || readiness == Readiness.TIMED_OUT) {
                giveUp(container, awaited, readiness);
                return;
            }
            isReady &= readiness == Readiness.MET;
        }
        if (isReady) {
            container.state = State.STARTING;
            replies.when(
                    engine.start(container.plan),
                    failure -> failure.ifPresentOrElse(why -> didNotStart(container, why), () -> started(container)));
        }
    }

    private void giveUp(Container waiter, Container awaited, Readiness why) {
        waiter.exitCode = Optional.of(AgentMessages.TERMINATED);
        waiter.evidence = new ArrayList<>(List.of(waiter.plan.name() + " did not start, since " + awaited.plan.name()
                + (why == Readiness.TIMED_OUT ? " outlasted its StartTimeout" : " did not meet its condition")));
        waiter.evidence.addAll(awaited.evidence);
        end(waiter, AgentMessages.dependencyUnmet(waiter, awaited, why));
    }

    private void didNotStart(Container container, StartFailure why) {
        container.evidence = Evidence.of(container.plan, why);
        end(container, AgentMessages.notStarted(why, container.plan, plan));
    }

    private void end(Container container, TaskOutcome.FailsToStart failure) {
        container.state = State.STOPPED;
        container.reason = Optional.of(failure.reason());
        listener.didNotStart(container, failure);
    }

    private void started(Container container) {
        container.state = State.RUNNING;
        container.startedAt = Optional.of(clock.get());
        replies.when(engine.awaitExit(container.plan), exit -> {
            boolean wasTold = container.isIn(State.STOPPING);
            container.state = State.STOPPED;
            container.exit = Optional.of(exit);
            container.exitCode = Optional.of(exit.code());
            if (!wasTold) {
                container.reason = Optional.of(TaskOutcome.OUT_OF_MEMORY).filter(reason -> exit.outOfMemory());
                container.evidence = Evidence.of(container.plan, exit);
                listener.exited(container, exit);
            }
        });
    }

    /** Stops each container that no running one depends on, within its own stop timeout and this limit. */
    void stopWhatIsFree(Optional<Duration> limit) {
        for (Container container : containers.values()) {
            if (container.isIn(State.WAITING)) {
                container.state = State.STOPPED;
            } else if (container.isIn(State.RUNNING) && !isNeeded(container)) {
                container.state = State.STOPPING;
                Duration own = container.plan.stopTimeout();
                replies.when(
                        engine.stop(
                                container.plan,
                                limit.filter(most -> most.compareTo(own) < 0).orElse(own)),
                        done -> {});
            }
        }
    }

    private boolean isNeeded(Container container) {
        return containers.values().stream()
                .filter(other -> other.isIn(State.STARTING, State.RUNNING, State.STOPPING))
                .flatMap(other -> other.plan.dependencies().stream())
                .anyMatch(dependency -> dependency.container().equals(container.plan.name()));
    }
}
