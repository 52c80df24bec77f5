package steady.ecs.cli.containers.engine;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import steady.ecs.cli.containers.agent.ContainersFailedException;
import steady.ecs.cli.containers.agent.TaskContainers;
import steady.ecs.cli.containers.agent.TaskContainers.Exit;
import steady.ecs.cli.containers.agent.TaskContainers.StartFailure;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;

/** One task's containers, through the engine's command. */
final class EngineTask implements TaskContainers {
    private static final int LOG_LINES = 20;

    /** What the engine's command may add to the time that a health check takes. */
    private static final Duration OVERHEAD = Duration.ofSeconds(3);

    private static final Duration FOR_EVER = Duration.ofDays(36_500);
    private static final int KILLED = 137;

    private final EngineRun run;
    private final TaskPlan plan;
    private final TaskResources resources;
    private final Map<String, Images.Image> images = new ConcurrentHashMap<>();

    EngineTask(EngineRun run, TaskPlan plan, String prefix) {
        this.run = run;
        this.plan = plan;
        this.resources = new TaskResources(run, plan, prefix, images);
    }

    @Override
    public CompletableFuture<Optional<StartFailure>> pull(ContainerPlan container) {
        return run.inBackground(() -> {
            Images.Lookup lookup = run.images.find(container, plan.architecture());
            lookup.image().ifPresent(image -> images.put(container.name(), image));
            return lookup.failure();
        });
    }

    @Override
    public CompletableFuture<Optional<StartFailure>> start(ContainerPlan container) {
        return run.inBackground(() -> resources
                .start(container, images.get(container.name()))
                .map(error -> {
                    requireRunnable(container, List.of(error));
                    return new StartFailure(StartFailure.Kind.CANNOT_START, error);
                }));
    }

    @Override
    public CompletableFuture<Exit> awaitExit(ContainerPlan container) {
        String name = resources.nameOf(container.name());
        return run.inBackground(() -> {
            int code = Integer.parseInt(
                    run.command.call("wait", name).waitingUpTo(FOR_EVER).orFail("wait for " + name));
            List<String> log = readLog(container);
            if (code != 0) {
                requireRunnable(container, log);
            }
            // Podman 4 can leave OOMKilled false. Its monitor then writes this file where the container was started.
            boolean outOfMemory =
                    resources.inspect(name, "State").path("OOMKilled").asBoolean()
                            || (code == KILLED && Files.exists(run.folder(name).resolve("oom")));
            return new Exit(code, outOfMemory, log);
        });
    }

    /** An image that suits the task but not this machine is no fault of the deployment. */
    private void requireRunnable(ContainerPlan container, List<String> output) {
        String built = images.get(container.name()).architecture();
        if (!built.equals(run.engine().architecture())
                && output.stream()
                        .anyMatch(line -> line.toLowerCase(Locale.ROOT).contains("exec format error"))) {
            throw new ContainersFailedException(
                    run.engine().program() + " cannot run container " + container.name() + ", whose image is built for "
                            + built + ". Set up emulation of " + built + ", or use such a machine");
        }
    }

    @Override
    public CompletableFuture<List<String>> log(ContainerPlan container) {
        return run.inBackground(() -> readLog(container));
    }

    private List<String> readLog(ContainerPlan container) {
        return lastLines(run.command
                .call("logs", "--tail=" + LOG_LINES, resources.nameOf(container.name()))
                .withErrorsInOutput()
                .run());
    }

    @Override
    public CompletableFuture<CheckResult> check(ContainerPlan container, ContainerPlan.HealthCheck check) {
        String name = resources.nameOf(container.name());
        List<String> arguments = new ArrayList<>(List.of("exec", "--", name));
        arguments.addAll(check.command());
        return run.inBackground(() -> {
            EngineCommand.Result result = run.command
                    .call(arguments)
                    .waitingUpTo(check.timeout().plus(OVERHEAD))
                    .withErrorsInOutput()
                    .in(run.folder(name))
                    .run();
            String summary = result.exitCode().isEmpty()
                    ? "it took more than " + check.timeout().toSeconds() + " s"
                    : "exit code " + result.exitCode().getAsInt();
            return new CheckResult(result.succeeded(), summary, "", lastLines(result));
        });
    }

    @Override
    public CompletableFuture<CheckResult> check(TaskPlan.Target target) {
        String host = resources.address(target.container()).orElse("127.0.0.1") + ":" + target.port();
        return run.inBackground(() -> publishedPort(target.container(), target.port())
                .map(published -> TargetProbe.send(target, published, host))
                .orElseGet(() -> TargetProbe.failed("the container is not running", TargetProbe.FAILED)));
    }

    @Override
    public Optional<Integer> publishedPort(String container, int port) {
        return resources.publishedPort(container, port);
    }

    @Override
    public CompletableFuture<Void> stop(ContainerPlan container, Duration timeout) {
        String name = resources.nameOf(container.name());
        return run.inBackground(() -> {
            // If the "stop" command is interrupted, Podman 4 later removes the container and leaves its process.
            // The result of a kill is ignored, since it fails for a container that has already ended.
            run.command
                    .call("kill", "--signal=" + images.get(container.name()).stopSignal(), name)
                    .run();
            if (!run.command.call("wait", name).waitingUpTo(timeout).run().succeeded()) {
                run.command.call("kill", name).run();
            }
            return null;
        });
    }

    @Override
    public CompletableFuture<Void> remove() {
        return run.inBackground(() -> {
            resources.removeAll();
            return null;
        });
    }

    private static List<String> lastLines(EngineCommand.Result result) {
        List<String> lines =
                result.output().lines().filter(line -> !line.isBlank()).toList();
        return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size());
    }
}
