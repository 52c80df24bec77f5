package steady.ecs.cli.containers;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;
import lombok.With;
import steady.ecs.cli.containers.agent.ContainerAgent;
import steady.ecs.cli.containers.agent.TaskContainers;
import steady.ecs.cli.containers.agent.TaskContainers.Exit;
import steady.ecs.cli.containers.agent.TaskContainers.StartFailure;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.Substitutions;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.simulator.support.EventQueue;
import steady.ecs.simulator.support.Timeline;

/** Containers that do what a test says, on a clock that stands for real time. */
public final class ScriptedEngine implements Timeline {
    /** What one container does. Checks are asked about the container's age. */
    @With
    public record Script(
            Optional<TaskContainers.StartFailure> failure,
            Optional<Duration> lifetime,
            TaskContainers.Exit exit,
            Predicate<Duration> passes,
            boolean ignoresSigterm) {
        public static final Script RUNS = new Script(
                Optional.empty(), Optional.empty(), new TaskContainers.Exit(0, false, List.of()), age -> true, false);

        public static Script exits(int code, int seconds, String... log) {
            return RUNS.withLifetime(Optional.of(Duration.ofSeconds(seconds)))
                    .withExit(new TaskContainers.Exit(code, false, List.of(log)));
        }

        public static Script healthyAfter(int seconds) {
            return RUNS.withPasses(age -> age.toSeconds() >= seconds);
        }

        public static Script fails(TaskContainers.StartFailure.Kind kind, String detail) {
            return RUNS.withFailure(Optional.of(new TaskContainers.StartFailure(kind, detail)));
        }
    }

    /** Such as {@code start web}, {@code stop web} and {@code stopped web}. */
    public final List<String> history = new ArrayList<>();

    public final List<TaskPlan> plans = new ArrayList<>();

    private final EventQueue clock = new EventQueue();
    private final Instant start = clock.instant();
    private final Map<String, IntFunction<Script>> scripts = new HashMap<>();
    private int running;
    private int mostRunning;

    public ScriptedEngine with(String container, Script script) {
        return withEach(container, earlier -> script);
    }

    /** The function gets the number of tasks that have had containers before. */
    public ScriptedEngine withEach(String container, IntFunction<Script> script) {
        scripts.put(container, script);
        return this;
    }

    public ContainerAgent agent(Substitutions given) {
        return new ContainerAgent(
                plan -> {
                    plans.add(plan);
                    return new Task(plans.size() - 1);
                },
                given,
                this::now);
    }

    public long secondsWaited() {
        return Duration.between(start, now()).toSeconds();
    }

    public int running() {
        return running;
    }

    public int mostRunning() {
        return mostRunning;
    }

    @Override
    public Instant now() {
        return clock.instant();
    }

    @Override
    public void advance(Duration duration) {
        clock.advance(duration);
    }

    @RequiredArgsConstructor
    private final class Task implements TaskContainers {
        private final int ordinal;
        private final Map<String, Instant> started = new HashMap<>();
        private final Map<String, CompletableFuture<Exit>> exits = new HashMap<>();

        private Script scriptOf(String container) {
            return scripts.getOrDefault(container, any -> Script.RUNS).apply(ordinal);
        }

        @Override
        public CompletableFuture<Optional<StartFailure>> pull(ContainerPlan container) {
            return CompletableFuture.completedFuture(
                    scriptOf(container.name()).failure().filter(why -> why.kind() != StartFailure.Kind.CANNOT_START));
        }

        @Override
        public CompletableFuture<Optional<StartFailure>> start(ContainerPlan container) {
            String name = container.name();
            Script script = scriptOf(name);
            if (script.failure().isEmpty()) {
                history.add("start " + name);
                started.put(name, now());
                exits.put(name, new CompletableFuture<>());
                mostRunning = Math.max(mostRunning, ++running);
                script.lifetime().ifPresent(time -> endAfter(time, name, script.exit()));
            }
            return CompletableFuture.completedFuture(script.failure());
        }

        private void endAfter(Duration time, String name, Exit exit) {
            clock.after(time.toMillis(), () -> {
                if (exits.get(name).complete(exit)) {
                    running--;
                    history.add("stopped " + name);
                }
            });
        }

        @Override
        public CompletableFuture<Exit> awaitExit(ContainerPlan container) {
            return exits.get(container.name());
        }

        @Override
        public CompletableFuture<List<String>> log(ContainerPlan container) {
            return CompletableFuture.completedFuture(List.of("listening"));
        }

        @Override
        public CompletableFuture<CheckResult> check(ContainerPlan container, ContainerPlan.HealthCheck check) {
            return CompletableFuture.completedFuture(
                    new CheckResult(passes(container.name()), "exit code 1", "", List.of("not ready")));
        }

        @Override
        public CompletableFuture<CheckResult> check(TaskPlan.Target target) {
            return CompletableFuture.completedFuture(new CheckResult(
                    passes(target.container()), "got 503", "Health checks failed with these codes: [503]", List.of()));
        }

        private boolean passes(String name) {
            return scriptOf(name).passes().test(Duration.between(started.get(name), now()));
        }

        @Override
        public Optional<Integer> publishedPort(String container, int port) {
            return Optional.of(40_000 + ordinal);
        }

        @Override
        public CompletableFuture<Void> stop(ContainerPlan container, Duration timeout) {
            history.add("stop " + container.name());
            boolean isKilled = scriptOf(container.name()).ignoresSigterm();
            endAfter(
                    isKilled ? timeout : Duration.ofSeconds(1),
                    container.name(),
                    new Exit(isKilled ? 137 : 0, false, List.of()));
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> remove() {
            return CompletableFuture.completedFuture(null);
        }
    }
}
