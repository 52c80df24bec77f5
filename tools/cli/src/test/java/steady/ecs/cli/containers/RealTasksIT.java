package steady.ecs.cli.containers;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.containers.Podman.IMPATIENT;
import static steady.ecs.cli.containers.Podman.SERVER;
import static steady.ecs.cli.containers.Podman.ends;
import static steady.ecs.cli.containers.Podman.rehearsal;
import static steady.ecs.cli.containers.Podman.serving;
import static steady.ecs.cli.containers.Podman.shell;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Program;

/** What real containers do, and what a rehearsal makes of it. */
@NeedsPodman
class RealTasksIT {
    private static final String QUICK_CHECKS =
            "Protocol: HTTP, HealthCheckIntervalSeconds: 5, HealthCheckTimeoutSeconds: 4";
    private static final String AFTER_INIT = "DependsOn: [{ContainerName: init, Condition: SUCCESS}]";

    private static String failure(ContainerStack stack) throws Exception {
        String output = ends(1, rehearsal(stack));
        assertThat(output).contains("CREATE_FAILED", "0 tasks left");
        return output.substring(output.indexOf("CREATE_FAILED"), output.indexOf("ROLLBACK_IN_PROGRESS"));
    }

    @Test
    void aHealthyServiceIsCreatedUpdatedAndDeleted() throws Exception {
        String web = SERVER + ", HealthCheck: {Command: [CMD-SHELL, 'wget -qO- localhost:8080']}";
        ContainerStack first = ContainerStack.of(web).withTargetGroup("Protocol: HTTP");
        ContainerStack second = ContainerStack.of(web + ", Environment: [{Name: VERSION, Value: two}]")
                .withTargetGroup("Protocol: HTTP");

        try (Program.Running running = rehearsal(first, second).start()) {
            assertThat(Podman.get(running.await(Podman.ADDRESS))).isEqualTo("one");
            assertThat(Podman.get(running.await(Pattern.compile("(?s)Update to.*" + Podman.ADDRESS))))
                    .isEqualTo("two");
            assertThat(ends(0, running)).contains("UPDATE_COMPLETE", "0 tasks left");
        }
    }

    @Test
    void theExampleIsBuiltAndRehearsed() throws Exception {
        Path example = Program.ROOT.resolve("examples/containers");
        Podman.run("build", "--quiet", "--tag", "shop:dev", example.toString());

        try (Program.Running running = rehearsal(example.resolve("stack.yaml"), "--image", "shop=shop:dev")
                .start()) {
            assertThat(Podman.get(running.await(Podman.ADDRESS))).isEqualTo("Hello from a rehearsal");
            ends(0, running);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2 | 0 | Pre-deploy task: web exited with code 0                        | UPDATE_COMPLETE
        3 | 1 | The pre-deploy task failed in container "web": exit code 1 | column "email" already exists
        """)
    void theExampleOfAPreDeployTaskRunsItsCommand(int version, int exitCode, String first, String second)
            throws Exception {
        Path example = Program.ROOT.resolve("examples/pre-deploy-task.yaml");

        String output = ends(
                exitCode,
                rehearsal(
                        example,
                        "--update-parameter",
                        "SchemaVersion=" + version,
                        "--image",
                        "busybox=" + ContainerStack.IMAGE));

        assertThat(output)
                .containsSubsequence(
                        "Pre-deploy task: web exited with code 0",
                        "CREATE_COMPLETE",
                        "Update to",
                        first,
                        second,
                        "0 tasks left");
    }

    @Test
    void aStopSendsSigtermAndThenKills() throws Exception {
        ContainerStack stubborn = ContainerStack.of(
                "StopTimeout: 15, " + shell("trap 'touch /tmp/told' TERM; while true; do sleep 1; done"));

        try (Program.Running running = rehearsal(stubborn).start()) {
            running.await(Podman.ADDRESS);
            String name = Podman.running(running.await(Podman.LABEL)).get(0);
            String process = Podman.run("inspect", "--format", "{{.State.Pid}}", name);
            running.await(Pattern.compile("(Draining the service)"));
            Path root = Path.of("/proc", process, "root");
            while (Files.exists(root) && !Files.exists(root.resolve("tmp/told"))) {
                Thread.sleep(100);
            }

            assertThat(root.resolve("tmp/told")).as("it runs on after SIGTERM").exists();
            ends(0, running);
        }
    }

    @Test
    void aCrashQuotesTheLog() throws Exception {
        assertThat(failure(ContainerStack.of(shell("echo starting; echo no DATABASE_URL >&2; exit 3"))))
                .contains("Container \"web\" keeps crashing: exit code 3", "| starting", "| no DATABASE_URL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Command: [node, app.js]                         | is not in its image           | exec: "node": executable file not found in $PATH
            EntryPoint: [/app/run.sh]                       | is not in its image           | no such file or directory
            EntryPoint: [/etc/hosts]                        | is not executable             | permission denied
            Essential: true                                 | is not in its image           | no command specified
            Command: [id], User: nobody-here                | CannotStartContainerError     | unable to find user nobody-here
            Command: [id], Image: localhost/absent          | does not exist                | give --image localhost/absent=IMAGE
            Command: [id], Image: "localhost/busybox:arm64" | is not built for this platform | is built for arm64, and the task runs on amd64
            Command: [tail, /dev/zero], Memory: 32          | exit code 137, out of memory  | killed at its memory limit of 32 MiB
            Command: [sh, -c, exit 137], Memory: 32         | keeps crashing: exit code 137 ( | web exited with code 137
            """)
    void whatTheEngineReportsGetsEcssCause(String web, String cause, String evidence) throws Exception {
        assertThat(failure(ContainerStack.of(web))).containsSubsequence(cause, evidence);
    }

    @Test
    void aWrongHealthPathIsNamedWithItsStatus() throws Exception {
        ContainerStack stack = ContainerStack.of(SERVER)
                .withTargetGroup(QUICK_CHECKS + ", HealthCheckPath: /healthz")
                .withService(IMPATIENT);

        assertThat(failure(stack))
                .contains("load balancer's health checks", "GET /healthz to port 8080 got 404, and the matcher is 200");
    }

    @Test
    void aServerBoundToLoopbackFailsTheLoadBalancersCheck() throws Exception {
        ContainerStack stack = ContainerStack.of(serving("httpd -f -p 127.0.0.1:8080 -h /tmp"))
                .withTargetGroup(QUICK_CHECKS)
                .withService(IMPATIENT);

        assertThat(failure(stack)).contains("load balancer's health checks", "does not listen on 0.0.0.0:8080");
    }

    @Test
    void aHealthCheckThatNeedsAMissingProgramQuotesItsOutput() throws Exception {
        String check =
                ", HealthCheck: {Command: [CMD-SHELL, 'curl -f localhost:8080 || exit 1'], Interval: 5, Retries: 2}";

        assertThat(failure(ContainerStack.of(SERVER + check).withService(IMPATIENT)))
                .contains("keeps failing its health check", "curl: not found");
    }

    @Test
    void aFailedInitContainerKeepsTheOthersFromStarting() throws Exception {
        ContainerStack stack = ContainerStack.of(
                SERVER + ", " + AFTER_INIT, "Name: init, Essential: false, " + shell("echo migration failed; exit 4"));

        assertThat(failure(stack))
                .contains(
                        "Container \"init\" keeps the others from starting",
                        "init exited with code 4",
                        "| migration failed");
    }

    @Test
    void theTaskDefinitionIsHonoured() throws Exception {
        String report = "id -u; pwd; echo $0 $GREETING $TOKEN $MODE; cat /data/note; wget -qO- localhost:8080; "
                + "touch /tmp/x /data/y; touch /scratch/z && echo scratch; exit 7";
        ContainerStack stack = ContainerStack.of(
                        SERVER + ", " + AFTER_INIT
                                + ", HealthCheck: {Command: [CMD, wget, -qO-, 'localhost:8080'], Interval: 5}",
                        "Name: init, Essential: false, MountPoints: [{SourceVolume: data, ContainerPath: /out}], "
                                + shell("echo from init >/out/note"),
                        "Name: report, EntryPoint: [sh, -c], Command: ['" + report
                                + "', --help], User: '1234', WorkingDirectory: /not/in/image, "
                                + "ReadonlyRootFilesystem: true, Environment: [{Name: GREETING, Value: '$(id) a,b'}], Secrets: [{Name: TOKEN, ValueFrom: token}], "
                                + "LinuxParameters: {Tmpfs: [{ContainerPath: /scratch, Size: 1}]}, "
                                + "MountPoints: [{SourceVolume: data, ContainerPath: /data, ReadOnly: true}], DependsOn: [{ContainerName: web, Condition: HEALTHY}]")
                .withTask("Volumes: [{Name: data}]")
                .withService(IMPATIENT);

        assertThat(ends(1, rehearsal(stack, "--secret", "TOKEN=hunter22", "--env", "MODE=local")))
                .contains(
                        "| 1234\n",
                        "| /not/in/image\n",
                        "| --help $(id) a,b **** local\n",
                        "| from init\n",
                        "| one\n",
                        "| scratch\n")
                .contains("/tmp/x: Read-only file system", "/data/y: Read-only file system")
                .doesNotContain("hunter22");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Name: data                                                        | /data | refused
            Name: data                                                        | /own  | written
            Name: data, EFSVolumeConfiguration: {FilesystemId: fs-0123abcd}   | /data | written
            Name: data, Host: {SourcePath: /srv/data}                         | /data | written
            """)
    void aVolumesOwnerDoesNotDependOnWhoMountsItFirst(String volume, String path, String outcome) throws Exception {
        String mount = "MountPoints: [{SourceVolume: data, ContainerPath: " + path;
        ContainerStack stack = ContainerStack.of(
                        "Image: " + imageWithAFolderOfUser1000() + ", User: '1000', " + mount + "}], " + AFTER_INIT
                                + ", " + shell("touch " + path + "/x && echo written || echo refused; exit 7"),
                        "Name: init, Essential: false, Command: [id], User: '2000', " + mount + ", ReadOnly: true}]")
                .withTask("Volumes: [{" + volume + "}]")
                .withMode("bridge")
                .withService(IMPATIENT);

        assertThat(failure(stack)).contains("| " + outcome);
    }

    private static synchronized String imageWithAFolderOfUser1000() throws Exception {
        Path folder = Files.createTempDirectory("build");
        Files.writeString(folder.resolve("file"), "");
        Files.writeString(
                folder.resolve("Containerfile"),
                "FROM " + ContainerStack.IMAGE + "\nCOPY --chown=1000 file /own/file\n");
        Podman.run("build", "--quiet", "--tag", "own", folder.toString());
        return "localhost/own";
    }

    @Test
    void defaultCapabilitiesThatAreAddedBackStayAndSystemFilesAreNotMounted() throws Exception {
        ContainerStack stack = ContainerStack.of(
                        "LinuxParameters: {Capabilities: {Drop: [ALL], Add: [CHOWN, SYS_ADMIN]}}, "
                                + "MountPoints: [{SourceVolume: sys, ContainerPath: /sys, ReadOnly: true}, {SourceVolume: file, ContainerPath: /bin/busybox}], "
                                + shell("grep CapEff /proc/1/status; exit 7"))
                .withTask(
                        "Volumes: [{Name: sys, Host: {SourcePath: /sys}}, {Name: file, Host: {SourcePath: /usr/bin/busybox}}]")
                .withMode("bridge");

        assertThat(failure(stack)).contains("CapEff: 0000000000000001");
    }

    @Test
    void inBridgeModeEachContainerHasItsOwnPortsAndFindsItsLinks() throws Exception {
        ContainerStack stack = ContainerStack.of(
                        "Links: ['api:backend'], "
                                + shell("httpd -p 8080 || exit 1; sleep 2; wget -qO- backend:8080; exit 7"),
                        "Name: api, " + SERVER)
                .withMode("bridge")
                .withService(IMPATIENT);

        assertThat(failure(stack)).contains("exit code 7", "| one\n");
    }

    @Test
    void dockersCommandDrivesPodmansEngineToTheSameResult() throws Exception {
        Assumptions.assumeTrue(
                Program.of("bash", "-c", "command -v docker").run().exitCode() == 0,
                "Docker's client is not installed");
        Path settings = Files.createTempDirectory("docker");
        Files.writeString(
                settings.resolve("config.json"),
                "{\"proxies\": {\"default\": {\"httpProxy\": \"http://user:hunter22@proxy.invalid\"}}}");
        ContainerStack stack = ContainerStack.of(
                        SERVER + ", HealthCheck: {Command: [CMD, wget, -qO-, 'localhost:8080'], Interval: 5}",
                        "Name: client, MountPoints: [{SourceVolume: data, ContainerPath: /data}], DependsOn: [{ContainerName: web, Condition: HEALTHY}], "
                                + shell("env | grep -i http_proxy; wget -Y off -qO- localhost:8080; exit 7"))
                .withTask("Volumes: [{Name: data}]")
                .withService(IMPATIENT);
        String socket = Podman.newSocket();

        Program.Running service = Podman.service(socket);
        try (service) {
            Program docker = Program.steady("rehearse", stack.write(), "--containers")
                    .env("DOCKER_HOST", socket)
                    .env("DOCKER_CONFIG", settings);

            assertThat(ends(1, docker))
                    .contains("containers in docker", "exit code 7", "| one\n")
                    .doesNotContain("hunter22");
        }
    }
}
