package steady.ecs.cli.containers.engine;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the errors that a container would also have on ECS from those of this engine, and words them as runc does. */
final class StartErrors {
    private record Wording(Pattern error, String onEcs) {
        Wording(String error, String onEcs) {
            this(Pattern.compile(error, Pattern.CASE_INSENSITIVE), onEcs);
        }
    }

    private static final String NO_PROCESS = "unable to start container process: ";

    private static final List<Wording> WORDINGS = List.of(
            new Wording("container process.*?(exec: \".*?)(: OCI .*|: unknown\\.?)?$", NO_PROCESS + "$1"),
            // These two are crun's, which most installations of Podman use.
            new Wording(
                    "executable file `(.*)` not found",
                    NO_PROCESS + "exec: \"$1\": executable file not found in \\$PATH"),
            new Wording(
                    "open executable: |`.*` (exists but it )?is not (executable|a regular file)",
                    NO_PROCESS + "exec: \"the command\": permission denied"),
            new Wording("exec format error", NO_PROCESS + "exec format error"),
            new Wording("no command (specified|or entrypoint provided)|cannot find `` in", "no command specified"),
            new Wording("unable to find (user|group) .*", "$0"),
            new Wording(
                    "OOM-killed|unable to set memory limit|minimum memory limit allowed|memory limit could be too low",
                    NO_PROCESS + "container init was OOM-killed (memory limit too low?)"));

    /** Empty for an error that says nothing of what ECS would do. */
    static Optional<String> onEcs(String error) {
        for (Wording wording : WORDINGS) {
            Matcher match = wording.error().matcher(error);
            if (match.find()) {
                StringBuilder text = new StringBuilder();
                match.appendReplacement(text, wording.onEcs());
                return Optional.of(text.substring(match.start()));
            }
        }
        return Optional.empty();
    }
}
