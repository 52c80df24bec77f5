package steady.ecs.cli.containers.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import steady.ecs.cli.containers.agent.Container.State;
import steady.ecs.cli.containers.agent.RepeatedCheck.Health;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.simulator.scenario.TaskOutcome;

/** All of a task's health checks: its containers' own, and its load balancers'. */
final class TaskChecks {
    /** How long a container that others wait for may go on being unhealthy before it is taken to stay so. */
    private static final Duration LATE_RECOVERY = Duration.ofMinutes(3);

    private final Map<String, Container> containers;
    private final EngineReplies replies;

    /** Gets a line for each check that has failed, at every poll. */
    private final Consumer<String> failures;

    private final List<RepeatedCheck> ofTargets = new ArrayList<>();

    TaskChecks(
            TaskPlan plan,
            Map<String, Container> containers,
            TaskContainers engine,
            EngineReplies replies,
            Consumer<String> failures) {
        this.containers = containers;
        this.replies = replies;
        this.failures = failures;
        for (TaskPlan.Target target : plan.targets()) {
            ContainerPlan container = containers.get(target.container()).plan;
            ofTargets.add(new RepeatedCheck(
                    TaskOutcome.Check.LOAD_BALANCER, container, target.check().schedule(), () -> engine.check(target)));
        }
    }

    /** A container's check begins when it starts, and a load balancer's when the whole task is running. */
    void runWhatIsDue(Instant now, Optional<Instant> runningSince) {
        for (Container container : containers.values()) {
            if (container.isIn(State.RUNNING)) {
                container.healthCheck.ifPresent(
                        check -> run(check, Duration.between(container.startedAt.orElseThrow(), now)));
            }
        }
        runningSince.ifPresent(since -> ofTargets.forEach(check -> run(check, Duration.between(since, now))));
    }

    private void run(RepeatedCheck check, Duration age) {
        check.runIfDue(age, replies);
        check.lastFailure().ifPresent(result -> {
            List<String> evidence = Evidence.of(check, result);
            Container container = containers.get(check.container().name());
            container.evidence = container.isIn(State.RUNNING) ? evidence : container.evidence;
            failures.accept(evidence.get(0));
        });
    }

    /** The checks that can fail the task. Those of containers that are not essential only hold up others. */
    Stream<RepeatedCheck> deciding() {
        return Stream.concat(
                containers.values().stream()
                        .filter(container -> container.plan.isEssential())
                        .flatMap(container -> container.healthCheck.stream()),
                ofTargets.stream());
    }

    /** A container that another waits for and that has long been unhealthy. ECS leaves such a task pending. */
    Optional<Container> holdingUp(Instant now) {
        return containers.values().stream()
                .filter(container -> container.isIn(State.WAITING))
                .flatMap(container -> container.plan.dependencies().stream())
                .filter(dependency -> dependency.condition().equals("HEALTHY"))
                .map(dependency -> containers.get(dependency.container()))
                .filter(container -> container.health() == Health.UNHEALTHY
                        && container.plan.startTimeout().isEmpty()
                        && now.isAfter(container.startedAt.orElseThrow().plus(LATE_RECOVERY)))
                .findFirst();
    }
}
