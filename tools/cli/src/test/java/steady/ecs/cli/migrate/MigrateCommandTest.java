package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.Steady;
import steady.ecs.cli.support.ExitCode;

class MigrateCommandTest {
    private static final String NATIVE = "\uFEFF# é\r\nResources:\r\n  C: {Type: AWS::ECS::Cluster}";
    private static final String STEADY = NATIVE.replace("AWS", "Steady");

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path folder;

    private int migrate(Object... arguments) {
        Stream<String> words =
                Stream.concat(Stream.of("migrate"), Stream.of(arguments).map(String::valueOf));
        return Steady.run(new PrintWriter(out), new PrintWriter(err), words.toArray(String[]::new));
    }

    @Test
    void printsTheTemplateAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE);

        assertThat(migrate(file)).isZero();
        assertThat(out).hasToString(STEADY);
        assertThat(err.toString()).isEmpty();
        assertThat(Files.readString(file)).isEqualTo(NATIVE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{PreDeployTask: {Command: [migrate]}}",
                "{PreDeployTask: {}}",
                "!If [A, {}, !If [B, {PreDeployTask: {}}, {}]]"
            })
    void goingBackRefusesToDropAPreDeployTask(String properties) throws IOException {
        String text = "Resources:\n  Web:\n    Type: Steady::ECS::Service\n    Properties: " + properties;
        Path file = Files.writeString(folder.resolve("t.yaml"), text);

        assertThat(migrate(file, "--reverse", "-o", file)).isEqualTo(2);
        assertThat(migrate(file, "--reverse", "--plan", folder.resolve("plan"))).isEqualTo(2);

        assertThat(err.toString()).contains("t.yaml:4", "Web has a PreDeployTask, which AWS::ECS::Service cannot run");
        assertThat(file).hasContent(text);
        assertThat(folder.resolve("plan")).doesNotExist();
    }

    @Test
    void saysThatCfnLintNoLongerChecksASwappedService() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE.replace("Cluster", "Service"));

        assertThat(migrate(file, "-o", file)).isZero();
        assertThat(migrate(file, "--reverse")).isZero();

        assertThat(err.toString()).hasLineCount(1).contains("cfn-lint's rules", "steady check has them");
    }

    @Test
    void writesOverTheTemplateInItsOwnEncodingAndSaysWhenThereIsNothingLeftToDo() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE, UTF_16LE);

        assertThat(migrate(file, "-o", file)).isZero();
        assertThat(migrate(file, "-o", file)).isZero();

        assertThat(file).hasBinaryContent(STEADY.getBytes(UTF_16LE));
        assertThat(err.toString()).hasLineCount(1).contains("nothing changed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rw-------", "rwxrwxrwx"})
    void writesThroughLinksAndKeepsTheMode(String mode) throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
        Files.createSymbolicLink(folder.resolve("first"), Path.of("t.yaml"));
        Path link = Files.createSymbolicLink(folder.resolve("second"), Path.of("first"));

        assertThat(migrate(link, "-o", link)).isZero();

        assertThat(link).isSymbolicLink();
        assertThat(Files.readString(file)).isEqualTo(STEADY);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo(mode);
        assertThat(folder.toFile().list()).containsOnly("t.yaml", "first", "second");
    }

    @Test
    void aLinkToNothingYetGetsItsFileWithTheUsualMode() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE);
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("new.yaml"));

        assertThat(migrate(file, "-o", link)).isZero();

        assertThat(Files.readString(folder.resolve("new.yaml"))).isEqualTo(STEADY);
        assertThat(Files.getPosixFilePermissions(link)).isEqualTo(Files.getPosixFilePermissions(file));
    }

    @ParameterizedTest
    @CsvSource({
        "-o, absent/t.yaml, No such file or directory",
        "-o, t.yaml/t.yaml, Not a directory",
        "-o, ., is a folder",
        "-o, loop, Too many levels of symbolic links",
        "--plan, t.yaml, Not a directory",
        "--plan, t.yaml/plan, Not a directory"
    })
    void saysWhyADestinationCannotBeWritten(String option, String name, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE);
        Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));

        assertThat(migrate(file, option, folder.resolve(name))).isEqualTo(ExitCode.BAD_INPUT);

        assertThat(err.toString()).contains(folder.resolve(name) + ": ", cause).hasLineCount(1);
        assertThat(folder.toFile().list()).containsOnly("t.yaml", "loop");
    }

    @Test
    void writesAPlanButNeverOverAnother() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE);
        Path plan = folder.resolve("new/plan");

        assertThat(migrate(file, "--plan", plan)).isZero();
        assertThat(plan.resolve("migrate.sh")).isExecutable();
        assertThat(plan.resolve("abort/4-final.yaml")).hasContent(NATIVE.substring(1));
        assertThat(out.toString()).hasLineCount(7);
        assertThat(migrate(file, "--plan", plan)).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(err.toString()).contains("is not empty");
    }

    @Test
    void aBadTemplateWritesNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), STEADY);

        assertThat(migrate(file, "--plan", folder.resolve("plan"))).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(folder.resolve("plan")).doesNotExist();
    }

    @Test
    void refusesAParameterThatWouldDoNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE);

        assertThat(migrate(file, "-p", "A=1")).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(migrate(file, "-p", "A=1", "--plan", folder.resolve("plan"))).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(err.toString()).containsSubsequence("only for --plan", "has no parameter named A");
    }

    @Test
    void failsWhenTheTemplateCannotBePrinted() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE);
        PrintWriter closed = new PrintWriter(out);
        closed.close();

        assertThat(Steady.run(closed, new PrintWriter(err), "migrate", file.toString()))
                .isEqualTo(ExitCode.BAD_INPUT);
    }

    @Test
    void everyTemplateOfAPlanIsUtf8() throws IOException {
        Path file = Files.writeString(folder.resolve("t.yaml"), NATIVE, UTF_16LE);

        assertThat(migrate(file, "--plan", folder.resolve("plan"))).isZero();
        assertThat(Files.readString(folder.resolve("plan/4-final.yaml"))).isEqualTo(STEADY.substring(1));
    }
}
