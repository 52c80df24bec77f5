package steady.ecs.cli.containers;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Option;
import steady.ecs.cli.containers.engine.Engine;
import steady.ecs.cli.containers.engine.EngineRun;
import steady.ecs.cli.containers.plan.Substitutions;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.PlainText;

/** The options with which a command runs tasks as real containers. */
public final class ContainerOptions {
    @Option(names = "--containers", description = "Run tasks as real containers, with Docker or Podman.")
    private boolean containers;

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description = "The engine's command. Default: docker if it answers, or else podman.")
    private String engine;

    @Option(
            names = "--image",
            paramLabel = "FROM=TO",
            description = "Run the local image TO in place of FROM, whose registry and tag may be left out.")
    private Map<String, String> images = new LinkedHashMap<>();

    // The two that follow are split here, since picocli's error for a missing NAME would quote the value.
    @Option(
            names = "--secret",
            paramLabel = "NAME=VALUE",
            description = "The value of the containers' secret of this name.")
    private List<String> secrets = new ArrayList<>();

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "Set a variable in every container.")
    private List<String> environment = new ArrayList<>();

    public boolean isOn() {
        return containers;
    }

    /** Finds the engine, if containers were asked for. Warnings go to the writer. */
    public Optional<Containers> open(PrintWriter err) {
        if (!containers) {
            if (engine != null || !images.isEmpty() || !secrets.isEmpty() || !environment.isEmpty()) {
                throw new BadInputException("--engine, --image, --secret and --env need --containers");
            }
            return Optional.empty();
        }
        Substitutions given = new Substitutions(images, byName("--secret", secrets), byName("--env", environment));
        Consumer<String> warnings = warning -> err.println("steady: warning: " + PlainText.of(warning));
        return Optional.of(new Containers(
                new EngineRun(Engine.find(Optional.ofNullable(engine)), stateFolder(), warnings), given, warnings));
    }

    private static Map<String, String> byName(String option, List<String> assignments) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String assignment : assignments) {
            int sign = assignment.indexOf('=');
            if (sign < 1) {
                throw new BadInputException(option + " takes NAME=VALUE");
            }
            values.put(assignment.substring(0, sign), assignment.substring(sign + 1));
        }
        return values;
    }

    private static Path stateFolder() {
        return Optional.ofNullable(System.getenv("XDG_STATE_HOME"))
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElseGet(() -> Path.of(System.getProperty("user.home"), ".local", "state"))
                .resolve("steady");
    }
}
