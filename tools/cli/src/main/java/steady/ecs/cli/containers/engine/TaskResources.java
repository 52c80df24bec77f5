package steady.ecs.cli.containers.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.TaskPlan;
import steady.ecs.simulator.support.Json;

/** Makes, starts and removes one task's containers and volumes. Every method waits for the engine. Thread-safe. */
final class TaskResources implements ContainerArguments.Names {
    private static final Pattern NO_WORKING_DIRECTORY = Pattern.compile("workdir \".*\" does not exist");

    private final EngineRun run;
    private final TaskPlan plan;

    /** What the names of the task's containers and volumes begin with. Alone, it is the name of its pause container. */
    private final String prefix;

    private final TaskVolumes volumes;
    private final List<String> created = new ArrayList<>();

    /** By the name of the container that has the network, as {@code inspect} shows it. */
    private final Map<String, JsonNode> networks = new ConcurrentHashMap<>();

    TaskResources(EngineRun run, TaskPlan plan, String prefix, Map<String, Images.Image> images) {
        this.run = run;
        this.plan = plan;
        this.prefix = prefix;
        this.volumes = new TaskVolumes(run, plan, prefix, images);
    }

    /** Starts a container, or else gives the error that ECS would have too. */
    synchronized Optional<String> start(ContainerPlan container, Images.Image image) {
        if (hasPauseContainer() && created.isEmpty()) {
            List<String> arguments = ownNetwork(plan.containers());
            arguments.addAll(
                    List.of("--read-only", "--cap-drop=ALL", "--entrypoint=" + PauseImage.PROGRAM, run.pauseImage()));
            EngineCommand.Result result = createAndStart(prefix, arguments);
            if (!result.succeeded()) {
                throw run.command.failure("make a task's network", result);
            }
        }
        ContainerArguments settings = new ContainerArguments(run.engine(), container, this);
        List<String> arguments = hasPauseContainer()
                ? new ArrayList<>(List.of("--network=container:" + prefix))
                : ownNetwork(List.of(container));
        arguments.addAll(settings.forImage(image.id()));
        String name = nameOf(container.name());
        EngineCommand.Result result = createAndStart(name, arguments);
        if (!result.succeeded() && NO_WORKING_DIRECTORY.matcher(result.error()).find()) {
            // ECS makes a working directory that the image lacks. Podman does so only for the place of a volume.
            remove(name);
            String folder =
                    ContainerArguments.mountPath(container, Json.string(container.settings(), "workingDirectory"));
            boolean isReadOnly =
                    container.settings().path("readonlyRootFilesystem").asBoolean();
            arguments.add(0, "--volume=" + volumes.newVolume() + ":" + folder + (isReadOnly ? ":ro" : ""));
            result = createAndStart(name, arguments);
        }
        if (result.succeeded()) {
            return Optional.empty();
        }
        EngineCommand.Result refusal = result;
        return Optional.of(StartErrors.onEcs(refusal.error())
                .orElseThrow(() -> run.command.failure("start container " + container.name(), refusal)));
    }

    private EngineCommand.Result createAndStart(String name, List<String> arguments) {
        // With a stop timeout of 0, removing a running container is immediate.
        List<String> create = new ArrayList<>(List.of(
                "create",
                "--name=" + name,
                "--label=" + run.label(),
                "--pull=never",
                "--stop-timeout=0",
                "--log-driver=json-file",
                "--log-opt=max-size=10m"));
        create.addAll(arguments);
        EngineCommand.Result result = run.command.call(create).run();
        if (result.succeeded()) {
            created.add(name);
            result = run.command.call("start", name).in(run.folder(name)).run();
        }
        if (result.succeeded()) {
            networks.put(name, inspect(name, "NetworkSettings"));
        }
        return result;
    }

    private List<String> ownNetwork(List<ContainerPlan> users) {
        if (plan.network() == TaskPlan.Network.NONE) {
            return new ArrayList<>(List.of("--network=none"));
        }
        // Docker lets any user listen on any port, and Podman is made to agree.
        List<String> arguments = new ArrayList<>(
                List.of("--network=" + run.network(), "--sysctl=net.ipv4.ip_unprivileged_port_start=0"));
        users.stream()
                .flatMap(user -> user.ports().stream())
                .distinct()
                .forEach(port -> arguments.add("--publish=127.0.0.1::" + port));
        return arguments;
    }

    private boolean hasPauseContainer() {
        return plan.network() == TaskPlan.Network.SHARED && plan.containers().size() > 1;
    }

    /** Empty if someone has removed the container. */
    JsonNode inspect(String name, String member) {
        EngineCommand.Result result = run.command
                .call("container", "inspect", "--format", "{{json ." + member + "}}", name)
                .run();
        return result.succeeded() ? Json.parse(result.output()) : Json.object();
    }

    /** The engine's name for a container. */
    String nameOf(String container) {
        return prefix + "-" + container.replaceAll("[^\\w-]", "_");
    }

    @Override
    public synchronized String volume(String name) {
        return volumes.nameOf(name);
    }

    @Override
    public synchronized Optional<String> container(String name) {
        return Optional.of(nameOf(name)).filter(created::contains);
    }

    @Override
    public Optional<String> linkAddress(String container) {
        return address(container).filter(any -> !hasPauseContainer());
    }

    Optional<String> address(String container) {
        return networkOf(container)
                .path("Networks")
                .valueStream()
                .flatMap(network -> Json.text(network, "IPAddress").stream())
                .findFirst();
    }

    Optional<Integer> publishedPort(String container, int port) {
        return Json.text(networkOf(container).path("Ports").path(port + "/tcp").path(0), "HostPort")
                .map(Integer::valueOf);
    }

    private JsonNode networkOf(String container) {
        return networks.getOrDefault(hasPauseContainer() ? prefix : nameOf(container), Json.object());
    }

    /** The pause container goes last, since the others use its network. */
    synchronized void removeAll() {
        while (!created.isEmpty()) {
            remove(created.get(created.size() - 1));
        }
        volumes.removeAll();
    }

    private void remove(String name) {
        run.command.call("rm", "--force", "--volumes", name).orFail("remove " + name);
        created.remove(name);
    }
}
