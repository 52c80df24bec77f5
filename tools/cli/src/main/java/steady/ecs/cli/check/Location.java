package steady.ecs.cli.check;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import steady.ecs.cli.template.syntax.Source;

/**
 * A line of a resource's declaration.
 *
 * @param resource its logical id
 * @param construct the path of the CDK construct that it was made from
 */
public record Location(String file, int line, String resource, Optional<String> construct) {
    static final Comparator<Location> BY_FILE_AND_LINE =
            Comparator.comparing(Location::file).thenComparingInt(Location::line);

    /** The file as code hosts want it: relative to the current folder if it is in it. Empty for standard input. */
    Optional<Path> path() {
        Path here = Path.of("").toAbsolutePath();
        Path path = Path.of(file).normalize();
        return Optional.of(path.startsWith(here) ? here.relativize(path) : path)
                .filter(any -> !file.equals(Source.STANDARD_INPUT));
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
