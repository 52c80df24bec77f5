package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Program;

class PreDeployRehearsalIT {
    private static final Rehearsals REHEARSALS = new Rehearsals();

    private static final Path EXAMPLE = Program.ROOT.resolve("examples/pre-deploy-task.yaml");

    @TempDir
    private Path folder;

    @AfterAll
    static void close() {
        REHEARSALS.close();
    }

    @ParameterizedTest
    @CsvSource({"failing-pre-deploy-task, exit code 1", "hanging-pre-deploy-task, still running after 5 min"})
    void aNamedFaultFailsTheUpdateOfATemplateThatHasTheProperty(String fault, String words) throws Exception {
        Program.Result result = Program.steady(
                        "rehearse", EXAMPLE, "--update-parameter", "SchemaVersion=2", "--fault", fault)
                .run();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.output())
                .containsSubsequence(
                        "CREATE_COMPLETE", "UPDATE_FAILED", words, "UPDATE_ROLLBACK_COMPLETE", "0 tasks left");
    }

    @Test
    void suchAFaultIsRefusedForAnyOther() throws Exception {
        Program.Result result = Program.steady(
                        "rehearse", Program.ROOT.resolve("examples/web.yaml"), "--fault", "failing-pre-deploy-task")
                .run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output()).contains("only strikes a PreDeployTask");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "TimeoutSeconds: 300 | TimeoutSeconds: !Ref Seconds",
                "TimeoutSeconds: 300 | ContainerName: !Ref Name",
                "TimeoutSeconds: 300 | TaskDefinition: !Ref Name",
                "TaskDefinition: !Ref TaskDefinition | TaskDefinition: !ImportValue shop"
            })
    void whatTheTemplateLeavesOpenDoesNotFailIt(String from, String to) throws IOException {
        String text = Files.readString(EXAMPLE)
                .replace(
                        "Parameters:\n  Subnets",
                        "Parameters:\n  Seconds: {Type: Number}\n  Name: {Type: String}\n  Subnets")
                .replace(from, to);

        assertThat(REHEARSALS
                        .of(Files.writeString(folder.resolve("t.yaml"), text))
                        .succeeds()
                        .text())
                .contains("Launched the pre-deploy task");
    }
}
