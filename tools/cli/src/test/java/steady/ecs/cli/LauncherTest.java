package steady.ecs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher script, in a made-up checkout whose PATH holds stand-ins for Java, Maven and Python. */
class LauncherTest {
    private static final List<String> SHELL_TOOLS = List.of(
            "bash", "dirname", "find", "grep", "mkdir", "mktemp", "mv", "readlink", "rm", "sed", "tail", "touch");

    @TempDir
    Path home;

    private Path root;
    private Path bin;

    @BeforeEach
    void makeCheckout() throws IOException {
        root = Files.createDirectories(home.resolve("my projects/steady")).toRealPath();
        bin = Files.createDirectory(home.resolve("bin"));
        Files.copy(Program.ROOT.resolve("steady"), root.resolve("steady"), StandardCopyOption.COPY_ATTRIBUTES);
        for (String file : List.of("pom.xml", ".rpdk-config", "schemas/a.json")) {
            touch(file);
        }
        for (String module : List.of(
                "aws-ecs-cluster",
                "aws-ecs-service",
                "libraries/core",
                "libraries/provider",
                "tools/simulator",
                "tools/cli")) {
            touch(module + "/pom.xml");
            touch(module + "/src/main/A.java");
        }
        for (String tool : SHELL_TOOLS) {
            Files.createSymbolicLink(bin.resolve(tool), onPath(tool));
        }
        java("17.0.15");
        standIn("javac", "");
        standIn("python3", "");
        standIn("mvn", """
                mkdir -p {aws-ecs-{cluster,service},tools/cli}/target
                touch tools/cli/target/steady.jar
                for kind in cluster service; do touch aws-ecs-$kind/target/steady-ecs-$kind-1.jar; done""");
    }

    @ParameterizedTest
    @CsvSource({"libraries/core/src/main/A.java", "libraries/core/pom.xml", "libraries/provider/src/main/A.java"})
    void buildsOnFirstUseAndAgainOnlyWhenASourceIsNewer(String source) throws Exception {
        assertThat(launch(root.resolve("steady")).output()).contains("building");
        assertThat(launch(root.resolve("steady")).output()).doesNotContain("building");

        Files.setLastModifiedTime(
                root.resolve(source), FileTime.from(Instant.now().plusSeconds(60)));

        assertThat(launch(root.resolve("steady")).output()).contains("building");
    }

    @Test
    void worksThroughRelativeLinksFromAnyFolderWithSpacesInPaths() throws Exception {
        Files.createSymbolicLink(home.resolve("first"), Path.of("my projects/steady/steady"));
        Path link = Files.createSymbolicLink(bin.resolve("steady"), Path.of("../first"));

        Program.Result result = launch(link);

        assertThat(result.exitCode()).isZero();
        assertThat(result.output())
                .contains("[-Dsteady.root=" + root + "]", "[rehearse][my template.yaml]")
                .contains("[-Djava.io.tmpdir=" + home + "/steady-tmp.");
    }

    @Test
    void needsOnlyAJreInARelease() throws Exception {
        Files.delete(root.resolve("pom.xml"));
        touch("lib/steady.jar");
        for (String tool : List.of("javac", "mvn", "python3")) {
            Files.delete(bin.resolve(tool));
        }

        assertThat(launch(root.resolve("steady")).output()).contains("[-jar][" + root + "/lib/steady.jar]");
    }

    @ParameterizedTest
    @CsvSource({"java,Java 17 or later", "javac,needs a JDK", "mvn,needs Maven", "python3,needs Python"})
    void namesAMissingTool(String tool, String message) throws Exception {
        Files.delete(bin.resolve(tool));

        assertRefused(message);
    }

    @ParameterizedTest
    @CsvSource({"1.8.0_402", "11.0.22"})
    void refusesAnOldJava(String version) throws Exception {
        java(version);

        assertRefused("is older");
    }

    @ParameterizedTest
    @CsvSource({"java", "python3"})
    void showsWhatAToolSaidWhenItDoesNotStart(String tool) throws Exception {
        standIn(tool, "echo 'Unrecognized option' >&2; exit 1");

        assertRefused("Unrecognized option");
    }

    @ParameterizedTest
    @CsvSource({"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    void tuningGivesWayToTheUsersOwnOptions(String variable) throws Exception {
        Path realJava = Path.of(System.getProperty("java.home"), "bin", "java");
        standIn("java", "exec '" + realJava + "' -XX:+PrintCommandLineFlags \"${@/#-jar/-version}\"");

        Program.Result result = launcher(root.resolve("steady"))
                .env(variable, "-XX:+UseG1GC -XX:TieredStopAtLevel=4")
                .run();

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output()).doesNotContain("UseSerialGC", "TieredStopAtLevel=1");
    }

    @ParameterizedTest
    @CsvSource({"17.0.15,[-jar]", "1.8.0_402,is older"})
    void takesJavasVersionFromItsReleaseFileIfItHasOne(String version, String expected) throws Exception {
        standIn("java", "[ $1 != -version ] && printf '[%s]' \"$@\"");
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");

        assertThat(launch(root.resolve("steady")).output()).contains(expected);
    }

    @Test
    void archivesTheClassesOfCheckOnceForEachJavaAndJar() throws Exception {
        Path dumps = home.resolve("dumps");
        standIn("java", "[ $1 != -Xshare:dump ] || echo | tee \"${3#*=}\" >>" + dumps + "; printf '[%s]' \"$@\"");
        Files.createSymbolicLink(bin.resolve("tee"), onPath("tee"));
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"17.0.15\"");
        Program check = launcher(root.resolve("steady"), "check");

        check.run();
        assertThat(check.run().output()).contains("[-XX:SharedArchiveFile=" + root + "/tools/cli/target/steady.jsa]");
        assertThat(Files.readAllLines(dumps)).hasSize(1);

        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"21.0.1\"");
        check.run();
        Files.setLastModifiedTime(
                root.resolve("tools/cli/target/steady.jar"),
                FileTime.from(Instant.now().plusSeconds(60)));
        check.run();
        assertThat(Files.readAllLines(dumps)).hasSize(3);
    }

    @Test
    void checksWithoutAnArchiveIfJavaMakesNone() throws Exception {
        Program.Result result = launcher(root.resolve("steady"), "check").run();

        assertThat(result.exitCode()).isZero();
        assertThat(result.output()).contains("[check][my template.yaml]").doesNotContain("SharedArchiveFile");
    }

    @Test
    void showsWhyTheBuildFailed() throws Exception {
        standIn("mvn", "echo '[ERROR] A.java is broken'; exit 1");

        assertRefused("A.java is broken");
    }

    private void assertRefused(String message) throws Exception {
        Program.Result result = launch(root.resolve("steady"));
        assertThat(result.output()).contains(message).doesNotContain("[-jar]");
        assertThat(result.exitCode()).isEqualTo(2);
    }

    private Program.Result launch(Path launcher) throws Exception {
        return launcher(launcher).run();
    }

    private Program launcher(Path launcher) {
        return launcher(launcher, "rehearse");
    }

    private Program launcher(Path launcher, String command) {
        return Program.of(launcher, command, "my template.yaml")
                .in(home)
                .env("PATH", bin)
                .env("JAVA_HOME", "")
                .env("TMPDIR", home);
    }

    private void java(String version) throws IOException {
        standIn(
                "java",
                "if [ $1 = -version ]; then echo 'openjdk version \"" + version + "\"' >&2;"
                        + " else printf '[%s]' \"$@\"; fi");
    }

    private void standIn(String name, String script) throws IOException {
        Path file = Files.writeString(bin.resolve(name), "#!/usr/bin/env bash\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private void touch(String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.createFile(root.resolve(name));
    }

    private static Path onPath(String tool) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, tool))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow();
    }
}
