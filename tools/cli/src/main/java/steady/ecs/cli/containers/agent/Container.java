package steady.ecs.cli.containers.agent;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import steady.ecs.cli.containers.agent.TaskContainers.Exit;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.simulator.scenario.RealTask;
import steady.ecs.simulator.scenario.TaskOutcome;

/** What is known of one real container. */
final class Container {
    enum State {
        PULLING,
        /** For the task's other images, or for the containers that it depends on. */
        WAITING,
        STARTING,
        RUNNING,
        STOPPING,
        STOPPED
    }

    /** Whether a dependency on a container lets another start. */
    enum Readiness {
        MET,
        NOT_YET,
        FAILED,
        TIMED_OUT
    }

    final ContainerPlan plan;
    final Optional<RepeatedCheck> healthCheck;

    State state = State.PULLING;
    Optional<Instant> startedAt = Optional.empty();
    Optional<Exit> exit = Optional.empty();

    /** Why it never ran or was killed, as ECS words it. */
    Optional<String> reason = Optional.empty();

    /** The exit code that ECS shows, which a container that never ran can have too. */
    Optional<Integer> exitCode = Optional.empty();

    /** What the user is shown if this container fails its task. */
    List<String> evidence = List.of();

    Container(ContainerPlan plan, TaskContainers engine) {
        this.plan = plan;
        this.healthCheck = plan.healthCheck()
                .map(check -> new RepeatedCheck(
                        TaskOutcome.Check.CONTAINER, plan, check.schedule(), () -> engine.check(plan, check)));
    }

    boolean isIn(State... states) {
        return List.of(states).contains(state);
    }

    RepeatedCheck.Health health() {
        return healthCheck.map(RepeatedCheck::health).orElse(RepeatedCheck.Health.UNKNOWN);
    }

    /** A container that has started and stopped again still meets START, as it does for ECS's agent. */
    Readiness readiness(String condition, Instant now) {
        boolean isMet =
                switch (condition) {
                    case "COMPLETE" -> exit.isPresent();
                    case "SUCCESS" -> exit.filter(ended -> ended.code() == 0).isPresent();
                    case "HEALTHY" ->
                        healthCheck.isEmpty() ? startedAt.isPresent() : health() == RepeatedCheck.Health.HEALTHY;
                    default -> startedAt.isPresent() || state == State.STOPPED;
                };
        if (isMet) {
            return Readiness.MET;
        }
        if (state == State.STOPPED) {
            return Readiness.FAILED;
        }
        Optional<Instant> deadline =
                startedAt.flatMap(start -> plan.startTimeout().map(start::plus));
        return deadline.filter(now::isAfter).isPresent() ? Readiness.TIMED_OUT : Readiness.NOT_YET;
    }

    RealTask.Container report() {
        String status = state == State.STOPPED ? "STOPPED" : startedAt.isPresent() ? "RUNNING" : "PENDING";
        return new RealTask.Container(status, health().name(), exitCode, reason);
    }
}
