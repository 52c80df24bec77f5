package steady.ecs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.support.ExitCode;

/** The command in a process of its own, where the operating system makes its writes fail. */
@EnabledOnOs(OS.LINUX)
class FailedWritesTest {
    private static final String TEMPLATE = "Resources: {C: {Type: AWS::ECS::Cluster}}\n" + "# comment\n".repeat(800);
    private static final String FILES_UP_TO_4_KB = "ulimit -f 4; \"$@\"";

    @TempDir
    private Path folder;

    @BeforeEach
    void writeTemplate() throws IOException {
        Files.writeString(folder.resolve("t.yaml"), TEMPLATE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-o t.yaml", "-o new.yaml", "--plan plan", "--plan new/nested/plan"})
    void aWriteThatFailsMidwayChangesNothingAndGivesItsCause(String destination) throws Exception {
        Program.Result result = steady(FILES_UP_TO_4_KB, "migrate t.yaml " + destination);

        assertThat(folder.resolve("t.yaml")).hasContent(TEMPLATE);
        assertThat(folder.toFile().list()).containsExactly("t.yaml");
        assertThat(result.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(result.output())
                .contains(destination.split(" ", -1)[1], "File too large")
                .hasLineCount(1);
    }

    @Test
    void aFailedPlanLeavesAnEmptyFolderReadyForTheNextTry() throws Exception {
        Path plan = Files.createDirectory(folder.resolve("plan"));

        assertThat(steady(FILES_UP_TO_4_KB, "migrate t.yaml --plan plan").exitCode())
                .isEqualTo(ExitCode.BAD_INPUT);
        assertThat(plan).isEmptyDirectory();

        assertThat(steady("cd plan; \"$@\"", "migrate ../t.yaml --plan .").exitCode())
                .isZero();
        assertThat(plan.resolve("migrate.sh")).isExecutable();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--version", "rehearse --help", "migrate t.yaml", "migrate t.yaml --plan plan"})
    void lostStandardOutputIsAFailureWithItsCause(String arguments) throws Exception {
        Program.Result result = steady("\"$@\" >/dev/full", arguments);

        assertThat(result.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(result.output())
                .contains("standard output", "No space left on device")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"$@\" | cat", "\"$@\""})
    void anOutputThatNamesAnOpenStreamIsWrittenToIt(String shell) throws Exception {
        assertThat(steady(shell, "migrate t.yaml -o /dev/stdout").output())
                .isEqualTo(TEMPLATE.replace("AWS", "Steady"));
    }

    private Program.Result steady(String shell, String arguments) throws Exception {
        return Program.java((Object[]) ("-XX:-UsePerfData " + Steady.class.getName() + " " + arguments).split(" "))
                .inShell(shell)
                .in(folder)
                .env("CLASSPATH", System.getProperty("java.class.path"))
                .env("LC_ALL", "C")
                .run();
    }
}
