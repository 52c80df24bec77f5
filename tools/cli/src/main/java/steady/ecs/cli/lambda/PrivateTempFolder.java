package steady.ecs.cli.lambda;

import java.nio.file.Path;
import steady.ecs.cli.support.BadInputException;

/**
 * The RPDK's stock wrapper empties {@code java.io.tmpdir} on every invocation. Steady's entry points do not. In case a
 * jar does, none is loaded unless the folder is one that the launcher or the build made for this JVM.
 */
public final class PrivateTempFolder {
    /** How the name of a private folder starts. */
    public static final String PREFIX = "steady-tmp";

    private static final Path BUILD_FOLDER = Path.of("target", "tmp");

    /** Removes the launcher's folder when the JVM ends, provided that it is empty by then. */
    public static void removeOnExit() {
        if (isLaunchers(current())) {
            current().toFile().deleteOnExit();
        }
    }

    static void require() {
        Path folder = current();
        if (!isLaunchers(folder) && !folder.endsWith(BUILD_FOLDER)) {
            throw new BadInputException("Handlers do not run with the shared temp folder " + folder
                    + ", because the RPDK can empty it. Start Steady with its 'steady' launcher.");
        }
    }

    private static boolean isLaunchers(Path folder) {
        return folder.getFileName() != null && folder.getFileName().toString().startsWith(PREFIX);
    }

    private static Path current() {
        return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath().normalize();
    }
}
