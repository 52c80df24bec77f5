package steady.ecs.cli.template;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Other people's templates, where the build has been given some. */
public final class Corpus {
    private Corpus() {}

    /** A file or folder among the reference templates. Skips the test when there are none. */
    public static Path reference(String name) {
        String folder = System.getProperty("steady.reference", "");
        assumeFalse(folder.isEmpty(), "steady.reference is not set");
        return Path.of(folder, name);
    }

    /** Skips the test when there is no corpus. */
    public static List<Path> templates() throws IOException {
        String corpus = System.getProperty("steady.corpus", "");
        assumeFalse(corpus.isEmpty(), "steady.corpus is not set");
        try (Stream<Path> files = Files.list(Path.of(corpus, "templates"))) {
            return files.filter(file -> file.toString().matches(".*\\.(json|yaml)"))
                    .sorted()
                    .toList();
        }
    }
}
