package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Program;

/** The command's output for the examples. After an intended change, the file in target/pinned replaces the pinned one. */
class PinnedExamplesIT {
    @ParameterizedTest
    @CsvSource({
        "rehearse-update.txt,   rehearse examples/web.yaml examples/web-v2.yaml",
        "rehearse-rollback.txt, rehearse examples/web.yaml examples/web-v2.yaml --fault crash-loop",
        "rehearse-daemon.txt,   rehearse examples/daemon.yaml --json",
        "rehearse-spot.txt,     rehearse examples/spot.yaml",
        "migrate-web.txt,       migrate examples/web.yaml --reverse",
    })
    void theOutputIsAsPinned(String fileName, String arguments) throws Exception {
        Program.Result result =
                Program.steady((Object[]) arguments.split(" ")).in(Program.ROOT).run();

        Path actual = Files.createDirectories(Path.of("target/pinned")).resolve(fileName);
        Files.writeString(actual, result.output() + "Exit code " + result.exitCode() + "\n");
        assertThat(actual).hasSameTextualContentAs(Path.of("src/test/resources/pinned", fileName));
    }
}
