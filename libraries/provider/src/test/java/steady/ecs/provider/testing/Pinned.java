package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compares an output with its copy in the module's src/test/resources/pinned, so that no change goes unnoticed. */
public final class Pinned {
    private Pinned() {}

    /** Saves the output under target/pinned first. After an intended change, that file replaces the pinned one. */
    public static void assertUnchanged(String fileName, String output) throws IOException {
        Path actual = Files.createDirectories(Path.of("target/pinned")).resolve(fileName);
        Files.writeString(actual, output);
        assertThat(actual).hasSameTextualContentAs(Path.of("src/test/resources/pinned", fileName));
    }
}
