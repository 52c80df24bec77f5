package steady.ecs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The script of {@code steady completion}, run by Bash. */
class CompletionTest {
    private static final String COMPLETE = """
            source "$1"; shift
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
            _complete_steady 2>/dev/null
            echo "${COMPREPLY[*]}"
            """;

    @ParameterizedTest
    @CsvSource({
        "steady reh, rehearse",
        "steady register --cluster-p, --cluster-prefix",
        "steady watch web --inter, --interval",
        "steady check --format sar, sarif",
        "steady rehearse --fault crash-l, crash-loop"
    })
    void completesCommandsOptionsAndTheirValues(String typed, String completed, @TempDir Path folder) throws Exception {
        StringWriter script = new StringWriter();
        assertThat(Steady.run(new PrintWriter(script), new PrintWriter(new StringWriter()), "completion"))
                .isZero();
        Path file = Files.writeString(folder.resolve("steady.bash"), script.toString());

        Program.Result result = Program.of("bash", "-c", COMPLETE, "bash", file)
                .inShell("\"$@\" " + typed)
                .run();

        assertThat(result.output().strip().split(" ")).contains(completed);
    }
}
