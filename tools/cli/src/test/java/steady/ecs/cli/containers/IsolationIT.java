package steady.ecs.cli.containers;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.containers.Podman.SERVER;
import static steady.ecs.cli.containers.Podman.ends;
import static steady.ecs.cli.containers.Podman.rehearsal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Program;

/** A template is code from someone else. */
@NeedsPodman
class IsolationIT {
    @Test
    void aTemplateGetsNoHostMountNoPrivilegeAndNoCredentials() throws Exception {
        Path folder = Files.createTempDirectory("host");
        Files.writeString(folder.resolve("credentials"), "canary");
        ContainerStack stack = ContainerStack.of(SERVER + ", Privileged: true, "
                        + "MountPoints: [{SourceVolume: home, ContainerPath: /host}, {SourceVolume: bound, ContainerPath: /bound}], "
                        + "Environment: [{Name: AWS_SECRET_ACCESS_KEY}, {Name: 'CANARY*', Value: ''}, {Name: --privileged, Value: 'true'}], "
                        + "LinuxParameters: {Capabilities: {Add: [SYS_ADMIN]}, Devices: [{HostPath: /dev/kmsg}]}")
                .withMode("host")
                .withTask("PidMode: host, IpcMode: host, Volumes: [{Name: home, Host: {SourcePath: '" + folder + "'}}, "
                        + "{Name: bound, DockerVolumeConfiguration: {Scope: task, DriverOpts: {type: none, o: bind, device: '"
                        + folder + "'}}}]");
        Program program = rehearsal(stack)
                .env("AWS_SECRET_ACCESS_KEY", "canary")
                .env("CANARY_TOKEN", "canary")
                .env("https_proxy", "http://user:canary@proxy.invalid");

        try (Program.Running running = program.start()) {
            running.await(Podman.ADDRESS);
            String name = Podman.running(running.await(Podman.LABEL)).get(0);
            String inside = Podman.run(
                    "exec",
                    name,
                    "sh",
                    "-c",
                    "touch /host/written; ls /host /bound /dev; cat /proc/1/environ /proc/1/status");
            String namespaces =
                    Podman.run("exec", name, "sh", "-c", "for kind in net pid ipc; do readlink /proc/1/ns/$kind; done");
            long capabilities = Long.parseLong(inside.replaceFirst("(?s).*CapEff:\\s(\\w+).*", "$1"), 16);

            assertThat(inside)
                    .contains("written", "AWS_SECRET_ACCESS_KEY=")
                    .doesNotContain("canary", "credentials", "kmsg");
            assertThat(folder.resolve("written")).doesNotExist();
            assertThat(capabilities & 1L << 21).as("CAP_SYS_ADMIN").isZero();
            for (String kind : List.of("net", "pid", "ipc")) {
                assertThat(namespaces)
                        .contains(kind + ":")
                        .doesNotContain(Files.readSymbolicLink(Path.of("/proc/self/ns", kind))
                                .toString());
            }
            assertThat(Podman.run("port", name)).matches("8080/tcp -> 127\\.0\\.0\\.1:\\d+");
            assertThat(ends(0, running)).contains("web.Privileged", "Volumes.Host", "NetworkMode host");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Command: [--privileged, id]                  | exec: "--privileged": executable file not found
            EntryPoint: ['--volume=/:/host']             | exec: "--volume=/:/host"
            Command: [id], User: --privileged            | unable to find user --privileged
            Command: [id], Image: --privileged           | is not a valid image reference
            Command: [id], Image: "dir:/etc"             | is not a valid image reference
            """)
    void textIsNeverTakenForAnOptionOrAFile(String web, String failure) throws Exception {
        assertThat(ends(1, rehearsal(ContainerStack.of(web)))).contains(failure);
    }

    @Test
    void aPathThatWouldAddAMountOptionIsRefused() throws Exception {
        ContainerStack stack = ContainerStack.of(
                        SERVER + ", MountPoints: [{SourceVolume: data, ContainerPath: '/data:O,upperdir=/etc'}]")
                .withTask("Volumes: [{Name: data}]");

        assertThat(ends(2, rehearsal(stack)))
                .containsOnlyOnce("steady: ")
                .contains("Container web is refused: the path");
    }

    @Test
    void aSettingThatTheEngineRefusesIsNoFailedDeployment() throws Exception {
        ContainerStack stack = ContainerStack.of(SERVER + ", LinuxParameters: {Capabilities: {Drop: [TELEPORT]}}");

        assertThat(ends(2, rehearsal(stack)))
                .containsOnlyOnce("steady: ")
                .contains("podman could not start container web", "TELEPORT")
                .doesNotContain("_FAILED");
    }
}
