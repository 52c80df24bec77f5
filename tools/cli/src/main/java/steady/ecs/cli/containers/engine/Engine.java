package steady.ecs.cli.containers.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import steady.ecs.cli.containers.agent.ContainersFailedException;
import steady.ecs.simulator.support.Json;

/**
 * A container engine that answers.
 *
 * @param architecture of the machine that runs its containers, such as {@code amd64}
 */
public record Engine(String program, boolean isPodman, String architecture) {
    private static final List<String> USUAL = List.of("docker", "podman");
    private static final Pattern ELSEWHERE =
            Pattern.compile("(tcp|ssh)://(?!(.*@)?(localhost|127\\.0\\.0\\.1|\\[::1])(:|/|$)).*");

    /** The one that the user named, or else the first of the usual ones that answers. */
    public static Engine find(Optional<String> named) {
        List<String> problems = new ArrayList<>();
        for (String program : named.map(List::of).orElse(USUAL)) {
            try {
                // Some calls run in a folder of their own.
                return ask(
                        program.contains("/")
                                ? Path.of(program).toAbsolutePath().toString()
                                : program);
            } catch (ContainersFailedException e) {
                problems.add(e.getMessage().replaceFirst("[.?]?$", "."));
            }
        }
        throw new ContainersFailedException(
                "--containers needs Docker or Podman, installed and running. " + String.join(" ", problems));
    }

    private static Engine ask(String program) {
        String output = new EngineCommand(program)
                .call("version", "--format", "{{json .}}")
                .waitingUpTo(Duration.ofSeconds(30))
                .orFail("reach its engine");
        JsonNode version;
        try {
            version = Json.parse(output);
        } catch (IllegalArgumentException e) {
            version = Json.object();
        }
        // Only Podman has OsArch, and it has a server only if that runs in a virtual machine.
        boolean isPodman = version.path("Client").has("OsArch");
        String platform = isPodman
                ? version.at("/Server/OsArch")
                        .asText(version.at("/Client/OsArch").asText())
                : version.at("/Server/Os").asText() + "/"
                        + version.at("/Server/Arch").asText();
        if (!platform.startsWith("linux/")) {
            throw new ContainersFailedException(program + " is not an engine of Linux containers");
        }
        if (!isPodman) {
            requireThisMachine(program);
        }
        return new Engine(program, isPodman, platform.substring("linux/".length()));
    }

    private static void requireThisMachine(String program) {
        String host = new EngineCommand(program)
                .call("context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
                .run()
                .output();
        if (ELSEWHERE.matcher(host.strip()).matches()) {
            throw new ContainersFailedException(
                    program + " uses an engine on another machine, whose loopback ports cannot be checked from here");
        }
    }
}
