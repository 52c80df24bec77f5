package steady.ecs.cli.containers.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.apache.commons.text.WordUtils;
import steady.ecs.simulator.scenario.TaskRunner;
import steady.ecs.simulator.support.Json;

/** Decides what of a task definition is run here, and says what is not. */
@RequiredArgsConstructor
public final class TaskPlanner {
    private static final String STAND_IN = "stand-in";
    private static final int HIGHEST_PORT = 65_535;

    private final Substitutions given;

    /** By the target group's ARN. */
    private final Map<String, TargetCheck> targetChecks;

    private final Consumer<String> notes;

    /** Empty if the task cannot be run here, and stays simulated. */
    public Optional<TaskPlan> plan(TaskRunner.Request request) {
        if (request.definition().isEmpty()) {
            return simulated("their task definition is not registered here");
        }
        JsonNode definition = request.definition().get();
        if (definition.at("/runtimePlatform/operatingSystemFamily").asText().startsWith("WINDOWS")) {
            return simulated("Windows containers are not run");
        }
        Map<Boolean, List<JsonNode>> isLeftOut = definition
                .path("containerDefinitions")
                .valueStream()
                .collect(Collectors.partitioningBy(container -> AwsSidecars.includes(container, definition)
                        && given.imageFor(Json.string(container, "image")).isEmpty()));
        List<JsonNode> running = isLeftOut.get(false);
        List<String> sidecars =
                isLeftOut.get(true).stream().map(TaskPlanner::nameOf).toList();
        if (running.stream().noneMatch(container -> container.path("essential").asBoolean())) {
            return simulated("their essential containers work only on AWS");
        }
        note("Not run, since they work only on AWS: ", sidecars);
        Set<String> leftOut = new LinkedHashSet<>();
        JsonNode task = HonouredSettings.ofTask(definition, path -> leftOut.add(asInTemplates(path)));
        String mode = task.path("networkMode").asText("bridge");
        if (mode.equals("host")) {
            leftOut.add("NetworkMode host");
        }
        TaskPlan.Network network = networkOf(mode);
        List<TaskPlan.Target> targets = request.settings()
                .path("loadBalancers")
                .valueStream()
                .flatMap(balancer -> target(balancer, running, network).stream())
                .toList();
        List<ContainerPlan> containers = running.stream()
                .map(container -> HonouredSettings.ofContainer(
                        container, path -> leftOut.add(nameOf(container) + "." + asInTemplates(path))))
                .map(settings -> StandInVolumes.withoutSystemMounts(settings, definition))
                .map(settings -> request.isOneOff() ? forOneOffTask(settings, definition) : settings)
                .map(settings -> container(settings, task, targets, sidecars))
                .toList();
        note("Left out: ", leftOut);
        Duration grace = Duration.ofSeconds(
                request.settings().path("healthCheckGracePeriodSeconds").asInt());
        return Optional.of(new TaskPlan(
                containers,
                network,
                architectureOf(task, request),
                sidecars,
                StandInVolumes.namesIn(definition),
                targets,
                grace,
                request.onFargate(),
                request.isOneOff()));
    }

    /** Such a task serves nothing, and a health check matters only to a container that waits for it. */
    private static JsonNode forOneOffTask(JsonNode container, JsonNode definition) {
        boolean isAwaited = Json.at(definition, "containerDefinitions.dependsOn").stream()
                .anyMatch(each -> Json.string(each, "containerName").equals(nameOf(container)));
        ObjectNode copy = container.deepCopy();
        return copy.remove(isAwaited ? List.of("portMappings") : List.of("portMappings", "healthCheck"));
    }

    private Optional<TaskPlan> simulated(String why) {
        notes.accept("The tasks are simulated: " + why);
        return Optional.empty();
    }

    private static TaskPlan.Network networkOf(String mode) {
        return switch (mode) {
            case "awsvpc", "host" -> TaskPlan.Network.SHARED;
            case "none" -> TaskPlan.Network.NONE;
            default -> TaskPlan.Network.BRIDGE;
        };
    }

    private static Optional<String> architectureOf(JsonNode task, TaskRunner.Request request) {
        return Json.text(task.path("runtimePlatform"), "cpuArchitecture")
                .or(() -> Optional.of("X86_64").filter(byDefault -> request.onFargate()))
                .map(name -> name.equalsIgnoreCase("ARM64") ? "arm64" : "amd64");
    }

    private ContainerPlan container(
            JsonNode settings, JsonNode task, List<TaskPlan.Target> targets, List<String> sidecars) {
        String image = Json.string(settings, "image");
        Set<Integer> ports = new TreeSet<>();
        tcpMappings(settings)
                .forEach(mapping -> ports.add(mapping.path("containerPort").asInt()));
        targets.stream()
                .filter(target -> target.container().equals(nameOf(settings)))
                .forEach(target -> ports.add(target.port()));
        ports.removeIf(port -> port < 1 || port > HIGHEST_PORT);
        ContainerPlan plan = new ContainerPlan(
                settings,
                given.imageFor(image).or(() -> ImageName.parse(image)),
                environmentOf(settings),
                Stream.of(settings, task)
                        .map(owner -> owner.path("memory").asInt())
                        .filter(limit -> limit > 0)
                        .findFirst(),
                ports,
                dependenciesOf(settings)
                        .filter(each -> !sidecars.contains(each.container()))
                        .toList());
        if (settings.has("healthCheck") && plan.healthCheck().isEmpty()) {
            notes.accept("The health check of " + plan.name()
                    + " is not run, since its command is not CMD or CMD-SHELL and a program");
        }
        return plan;
    }

    private Map<String, String> environmentOf(JsonNode container) {
        Map<String, String> environment = new LinkedHashMap<>();
        container
                .path("environment")
                .forEach(variable -> environment.put(nameOf(variable), Json.string(variable, "value")));
        List<String> invented = new ArrayList<>();
        for (JsonNode secret : container.path("secrets")) {
            Optional<String> value = given.secret(nameOf(secret));
            environment.put(nameOf(secret), value.orElse(STAND_IN));
            if (value.isEmpty() && !given.environment().containsKey(nameOf(secret))) {
                invented.add(nameOf(secret));
            }
        }
        note("Secrets that hold \"" + STAND_IN + "\" unless --secret gives them a value: ", invented);
        environment.putAll(given.environment());
        environment.remove("");
        return environment;
    }

    /** ECS also starts a container after those that it links to or takes volumes from. */
    private static Stream<ContainerPlan.Dependency> dependenciesOf(JsonNode container) {
        Stream<String> used = Stream.of("links", "volumesFrom.sourceContainer")
                .flatMap(path -> Json.at(container, path).stream())
                .map(name -> name.asText().split(":", 2)[0]);
        return Stream.concat(
                container
                        .path("dependsOn")
                        .valueStream()
                        .map(each -> new ContainerPlan.Dependency(
                                Json.string(each, "containerName"), Json.string(each, "condition"))),
                used.map(name -> new ContainerPlan.Dependency(name, "START")));
    }

    private Optional<TaskPlan.Target> target(JsonNode balancer, List<JsonNode> containers, TaskPlan.Network network) {
        String name = Json.string(balancer, "containerName");
        TargetCheck check = targetChecks.getOrDefault(Json.string(balancer, "targetGroupArn"), TargetCheck.UNKNOWN);
        int trafficPort = balancer.path("containerPort").asInt();
        Optional<TaskPlan.Target> target;
        if (network == TaskPlan.Network.BRIDGE && check.port().isPresent()) {
            // The fixed port is the instance's, and any container of the task may have mapped it.
            target = containers.stream()
                    .flatMap(container -> tcpMappings(container)
                            .filter(mapping -> mapping.path("hostPort").asInt()
                                    == check.port().get())
                            .map(mapping -> new TaskPlan.Target(
                                    nameOf(container),
                                    mapping.path("containerPort").asInt(),
                                    check)))
                    .findFirst();
        } else {
            target = containers.stream()
                    .filter(container -> nameOf(container).equals(name) && network != TaskPlan.Network.NONE)
                    .filter(container -> check.caveat().isEmpty()
                            || check.port().isPresent()
                            || tcpMappings(container)
                                    .anyMatch(mapping ->
                                            mapping.path("containerPort").asInt() == trafficPort))
                    .map(container -> new TaskPlan.Target(name, check.port().orElse(trafficPort), check))
                    .findFirst();
        }
        if (target.isEmpty()) {
            notes.accept("The load balancer's check of " + name
                    + " is not sent, since no container that runs here has its TCP port");
        } else {
            check.caveat()
                    .ifPresent(why -> notes.accept("Port " + target.get().port() + " of " + name
                            + " need only accept a connection, since " + why));
        }
        return target;
    }

    private static Stream<JsonNode> tcpMappings(JsonNode container) {
        return container
                .path("portMappings")
                .valueStream()
                .filter(mapping -> mapping.path("protocol").asText("tcp").equalsIgnoreCase("tcp"));
    }

    private void note(String heading, Collection<String> items) {
        if (!items.isEmpty()) {
            notes.accept(heading + String.join(", ", items));
        }
    }

    private static String nameOf(JsonNode named) {
        return Json.string(named, "name");
    }

    private static String asInTemplates(String path) {
        return WordUtils.capitalize(path, '.').replace("EfsVolume", "EFSVolume");
    }
}
