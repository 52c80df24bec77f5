package steady.ecs.cli.containers.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.containers.agent.ContainersFailedException;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.simulator.support.Json;

/**
 * A container's settings as options of {@code create}. A template's text is always joined to its option by an equals
 * sign, or follows {@code --}, so it cannot be taken for an option. Where an option has fields of its own, the text is
 * refused unless it can only be one of them.
 */
@RequiredArgsConstructor
final class ContainerArguments {
    /** A colon or a comma would begin another field of a mount. */
    private static final Pattern MOUNT_PATH = Pattern.compile("/[^:,\\p{Cntrl}]*");

    private static final Pattern WORD = Pattern.compile("\\w[\\w.-]*");

    /** Docker gives these to every container if the user's settings name a proxy, whose address may hold a password. */
    private static final List<String> PROXIES =
            List.of("HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "ALL_PROXY", "NO_PROXY");

    /** The engine's names for what the container refers to. A container that is not run has none. */
    interface Names {
        String volume(String name);

        Optional<String> container(String name);

        /** Also empty if the two share a network, where an engine refuses to add hosts. */
        Optional<String> linkAddress(String container);
    }

    private final Engine engine;
    private final ContainerPlan container;
    private final Names names;
    private final List<String> arguments = new ArrayList<>();

    /** The options, the image and the command. */
    List<String> forImage(String imageId) {
        JsonNode settings = container.settings();
        likeEcs();
        container.environment().forEach((name, value) -> add("env", name + "=" + value));
        Json.text(settings, "user").ifPresent(user -> add("user", user));
        Json.text(settings, "workingDirectory").ifPresent(folder -> add("workdir", folder));
        container
                .memory()
                .ifPresent(limit -> List.of("memory", "memory-swap").forEach(option -> add(option, limit + "m")));
        addIf("read-only", settings.path("readonlyRootFilesystem"));
        addIf("interactive", settings.path("interactive"));
        addIf("tty", settings.path("pseudoTerminal"));
        linuxParameters(settings.path("linuxParameters"));
        mounts(settings);
        links(settings);
        // An engine takes only the program as the entry point. Its arguments go before the command.
        List<String> entryPoint = Json.texts(settings.path("entryPoint"));
        entryPoint.stream().findFirst().ifPresent(program -> add("entrypoint", program));
        arguments.addAll(List.of("--", imageId));
        entryPoint.stream().skip(1).forEach(arguments::add);
        arguments.addAll(Json.texts(settings.path("command")));
        if (arguments.stream().anyMatch(argument -> argument.contains("\0"))) {
            throw refusal(container, "a setting holds a null character");
        }
        return arguments;
    }

    /** Turns off what an engine does by default and ECS does not. */
    private void likeEcs() {
        arguments.add("--no-healthcheck");
        if (engine.isPodman()) {
            List.of("http-proxy", "read-only-tmpfs", "systemd").forEach(option -> add(option, "false"));
        } else {
            PROXIES.stream()
                    .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ROOT)))
                    .filter(name -> !container.environment().containsKey(name))
                    .forEach(name -> add("env", name + "="));
        }
    }

    private void linuxParameters(JsonNode linux) {
        addIf("init", linux.path("initProcessEnabled"));
        if (linux.path("sharedMemorySize").asInt() > 0) {
            add("shm-size", linux.path("sharedMemorySize").asInt() + "m");
        }
        Json.texts(linux.at("/capabilities/drop")).forEach(name -> add("cap-drop", word(name, "capability")));
        linux.path("tmpfs")
                .forEach(tmpfs -> add(
                        "tmpfs",
                        mountPath(container, Json.string(tmpfs, "containerPath")) + ":size="
                                + tmpfs.path("size").asInt() + "m"));
    }

    private void mounts(JsonNode settings) {
        for (JsonNode mount : settings.path("mountPoints")) {
            String volume = names.volume(Json.string(mount, "sourceVolume"));
            add("volume", volume + ":" + mountPath(container, Json.string(mount, "containerPath")) + access(mount));
        }
        for (JsonNode source : settings.path("volumesFrom")) {
            names.container(Json.string(source, "sourceContainer"))
                    .ifPresent(name -> add("volumes-from", name + access(source)));
        }
    }

    /** A link is {@code NAME} or {@code NAME:ALIAS}, and both names lead to the container. */
    private void links(JsonNode settings) {
        for (String link : Json.texts(settings.path("links"))) {
            List<String> hosts = List.of(link.split(":", 2));
            names.linkAddress(hosts.get(0))
                    .ifPresent(address -> hosts.stream()
                            .distinct()
                            .forEach(host -> add("add-host", word(host, "link") + ":" + address)));
        }
    }

    static String mountPath(ContainerPlan container, String path) {
        if (!MOUNT_PATH.matcher(path).matches()) {
            throw refusal(container, "the path \"" + path + "\" must begin with a slash, and have no colon or comma");
        }
        return path;
    }

    private String word(String text, String what) {
        if (!WORD.matcher(text).matches()) {
            throw refusal(container, "\"" + text + "\" is not the name of a " + what);
        }
        return text;
    }

    private static String access(JsonNode mount) {
        return mount.path("readOnly").asBoolean() ? ":ro" : "";
    }

    private void add(String option, String value) {
        arguments.add("--" + option + "=" + value);
    }

    private void addIf(String option, JsonNode flag) {
        if (flag.asBoolean()) {
            arguments.add("--" + option);
        }
    }

    private static ContainersFailedException refusal(ContainerPlan container, String why) {
        return new ContainersFailedException("Container " + container.name() + " is refused: " + why);
    }
}
