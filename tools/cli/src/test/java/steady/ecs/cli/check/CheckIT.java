package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.ExitCode;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.syntax.Node;
import steady.ecs.cli.template.syntax.Source;

/** The packaged command, laid out as in a release and started by its launcher. */
class CheckIT {
    private static final Path JAR = Program.ROOT.resolve("tools/cli/target/steady.jar");

    @TempDir
    private Path project;

    @TempDir
    private Path tools;

    private Path release;

    @BeforeEach
    void install() throws IOException {
        release = Files.createDirectories(tools.resolve("steady-1/lib")).getParent();
        Files.copy(JAR, release.resolve("lib/steady.jar"));
        Files.copy(Program.ROOT.resolve("steady"), release.resolve("steady"));
        Files.createDirectory(project.resolve("infra"));
        Files.writeString(project.resolve("infra/app.yaml"), CheckCommandTest.withoutRouteOut());
    }

    @Test
    void loadsNothingOfTheHandlersOrTheSimulator() throws Exception {
        Path log = tools.resolve("classes.log");

        Program.Result result = Program.java("-Xlog:class+load:file=" + log, "-jar", JAR, "check", project, "--json")
                .run();

        assertThat(result.exitCode()).as(result.output()).isEqualTo(ExitCode.FAILED);
        assertThat(Files.readString(log))
                .contains("steady.ecs.core.check.rules.Checks ")
                .doesNotContainPattern("steady\\.ecs\\.(simulator|provider|service|cluster|cli\\.rehearse)\\.")
                .doesNotContain("software.amazon.", "ShippedHandlers", "databind.ObjectMapper ");
    }

    @Test
    void checksWhatMigratePrintsFromStandardInput() throws Exception {
        Program.Result result = shell("steady migrate - <infra/app.yaml | steady check -", release);

        assertThat(result.exitCode()).as(result.output()).isEqualTo(ExitCode.FAILED);
        assertThat(result.output()).containsPattern("\\(stdin\\):\\d+: error no-route-to-registry");
        assertThat(release.resolve("lib/steady.jsa")).isNotEmptyFile();
    }

    @Test
    void readsAFileNameThatIsNotAsciiInTheCLocale() throws Exception {
        Program.Result result =
                shell("mv infra/app.yaml infra/$'\\303\\251'.yaml; LC_ALL=C steady check infra", release);

        assertThat(result.output()).startsWith("infra/é.yaml:");
    }

    @Test
    void refusesToReadStandardInputTwice() throws Exception {
        Program.Result result = shell("steady check - --parameters-file - <infra/app.yaml", release);

        assertThat(result.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(result.output()).contains("standard input cannot be both");
    }

    @Test
    void theWorkflowInstallsSteadyWritesSarifAndThenFailsWithAnnotations() throws Exception {
        List<String> steps = commandsIn(example("github-workflow.yml"), "run");
        assertThat(steps).hasSize(3);
        Program.of("tar", "-czf", project.resolve("steady.tar.gz"), "-C", tools, release.getFileName())
                .run();

        assertThat(shell(steps.get(0), tools).output()).isEmpty();
        Path installed = Path.of(Files.readString(tools.resolve("path")).strip());
        assertThat(shell(steps.get(1), installed).exitCode()).isZero();
        Program.Result annotated = shell(steps.get(2), installed);

        assertThat(project.resolve("steady.sarif")).content().contains("\"uri\" : \"infra/app.yaml\"");
        assertThat(annotated.exitCode()).isEqualTo(ExitCode.FAILED);
        assertThat(annotated.output()).startsWith("::error file=infra/app.yaml,line=");

        Files.writeString(project.resolve("infra/app.yaml"), "AWSTemplateFormatVersion: [");
        assertThat(shell(steps.get(1), installed).exitCode()).isNotZero();
    }

    @Test
    void thePreCommitHookFailsUntilTheTemplateIsFixed() throws Exception {
        String hook = commandsIn(example("pre-commit-config.yml"), "entry").get(0);
        assertThat(shell(hook, release).exitCode()).isEqualTo(ExitCode.FAILED);

        Files.writeString(project.resolve("infra/app.yaml"), Files.readString(CheckCommandTest.SOUND));

        assertThat(shell(hook, release).exitCode()).isZero();
    }

    private static Node example(String name) {
        return Source.read(TestTemplates.example("check/" + name)).parse();
    }

    private static List<String> commandsIn(Node node, String key) {
        return node.findScalar(key)
                .map(command -> List.of(command.text()))
                .orElseGet(() -> node.children().stream()
                        .flatMap(child -> commandsIn(child, key).stream())
                        .toList());
    }

    /** As GitHub Actions runs a step, with a folder added to PATH. */
    private Program.Result shell(String script, Path commands) throws Exception {
        return Program.of("bash", "-e", "-c", script)
                .in(project)
                .env("PATH", commands + File.pathSeparator + System.getenv("PATH"))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("RUNNER_TEMP", tools)
                .env("GITHUB_PATH", tools.resolve("path"))
                .env("STEADY_ARCHIVE_URL", project.resolve("steady.tar.gz").toUri())
                .run();
    }
}
