package steady.ecs.cli.containers;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.containers.Podman.SERVER;
import static steady.ecs.cli.containers.Podman.ends;
import static steady.ecs.cli.containers.Podman.rehearsal;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Program;
import steady.ecs.simulator.support.Json;

/** However a run ends, it leaves nothing, and it never removes what another run is using. */
@NeedsPodman
class CleanUpIT {
    /** A pause container, two containers, a volume and a network. */
    private static final ContainerStack STACK = ContainerStack.of(
                    SERVER + ", MountPoints: [{SourceVolume: data, ContainerPath: /data}]",
                    "Name: helper, Command: [sleep, '1000'], StopTimeout: 2")
            .withTask("Volumes: [{Name: data}]");

    /** As a terminal starts it: in a process group of its own, and with no signal ignored. */
    private static Program.Running inTerminal(Program program) throws IOException {
        return program.inShell("exec setsid env --default-signal \"$@\"").start();
    }

    private static void signal(String name, long target) throws Exception {
        assertThat(Program.of("bash", "-c", "kill -s " + name + " -- " + target)
                        .run()
                        .exitCode())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"INT, true, 130", "TERM, false, 143"})
    void aSignalRemovesEverything(String name, boolean toWholeGroup, int exitCode) throws Exception {
        try (Program.Running running = inTerminal(rehearsal(STACK))) {
            running.await(Podman.ADDRESS);
            assertThat(Podman.leftBy(running.await(Podman.LABEL))).hasSize(7);

            signal(name, toWholeGroup ? -running.pid() : running.pid());

            assertThat(ends(exitCode, running)).doesNotContain("steady: ", "exited", "_FAILED");
        }
    }

    @Test
    void aSignalDuringAStopLeavesNoProcess() throws Exception {
        try (Program.Running running =
                inTerminal(rehearsal(ContainerStack.of("Command: [sleep, '1000'], StopTimeout: 120")))) {
            running.await(Podman.ADDRESS);
            List<ProcessHandle> processes = processesOf(running);
            // ECS's clock keeps to real time from the stop signal on, so this line comes seconds after that.
            running.await(Pattern.compile("(Waiting for the service's tasks to stop)"));

            signal("TERM", running.pid());

            ends(143, running);
            assertThat(processes).hasSize(1).noneMatch(ProcessHandle::isAlive);
        }
    }

    private static List<ProcessHandle> processesOf(Program.Running running) throws Exception {
        List<ProcessHandle> processes = new ArrayList<>();
        for (String name : Podman.running(running.await(Podman.LABEL))) {
            processes.add(ProcessHandle.of(Long.parseLong(Podman.run("inspect", "--format", "{{.State.Pid}}", name)))
                    .orElseThrow());
        }
        return processes;
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143", "HUP, 129"})
    void moreSignalsDoNotStopTheCleanUp(String name, int exitCode) throws Exception {
        try (Program.Running running = inTerminal(rehearsal(STACK))) {
            running.await(Podman.ADDRESS);
            List<ProcessHandle> processes = processesOf(running);

            // Often enough that each command of the clean-up gets one before it has left the process group.
            Program.of("bash", "-c", "while kill -s " + name + " -- -" + running.pid() + "; do sleep 0.001; done")
                    .run();

            assertThat(ends(exitCode, running)).doesNotContain("steady: ");
            assertThat(processes).hasSize(3).noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    void anInterruptWhileContainersAreBeingMadeRemovesThemToo() throws Exception {
        try (Program.Running running = inTerminal(rehearsal(STACK.withCount(4)))) {
            String label = running.await(Podman.LABEL);
            running.await(Pattern.compile("(Left out)"));
            while (Podman.running(label).size() < 4) {
                Thread.sleep(50);
            }

            signal("INT", -running.pid());

            ends(130, running);
        }
    }

    @Test
    void theNextRunRemovesAKilledRunsContainersAndNotThoseOfOneThatGoesOn() throws Exception {
        try (Program.Running going = rehearsal(STACK).start();
                Program.Running killed = inTerminal(rehearsal(STACK))) {
            String address = going.await(Podman.ADDRESS);
            killed.await(Podman.ADDRESS);
            String label = killed.await(Podman.LABEL);
            assertThat(Podman.running(label)).hasSize(3);
            signal("KILL", killed.pid());
            killed.end();

            ends(1, rehearsal(ContainerStack.of("Command: ['false']")));

            assertThat(Podman.leftBy(label)).isEmpty();
            assertThat(ends(0, going)).contains(address).doesNotContain("last stop");
        }
    }

    @Test
    void twoRehearsalsOfOneTemplateRunAtOnce() throws Exception {
        Path template = STACK.withTargetGroup("Protocol: HTTP").write();
        try (Program.Running first =
                        rehearsal(template, "--env", "VERSION=first").start();
                Program.Running second =
                        rehearsal(template, "--env", "VERSION=second").start()) {
            assertThat(Podman.get(first.await(Podman.ADDRESS))).isEqualTo("first");
            assertThat(Podman.get(second.await(Podman.ADDRESS))).isEqualTo("second");

            ends(0, first);
            ends(0, second);
        }
    }

    @Test
    void keepLeavesACappedStackUpUntilCtrlC() throws Exception {
        try (Program.Running running =
                inTerminal(rehearsal(ContainerStack.of(SERVER).withCount(200), "--keep", "--json"))) {
            running.await(Pattern.compile("(stays up until Ctrl-C)"));
            JsonNode report = Json.parse(running.output());

            assertThat(report.path("succeeded").asBoolean()).isTrue();
            assertThat(report.path("tasksLeft").asInt()).isEqualTo(200);
            assertThat(report.path("containerLog").findValuesAsText("message"))
                    .anyMatch(line -> line.contains("capped at 4 tasks"));
            assertThat(Podman.running(running.await(Podman.LABEL))).hasSize(4);
            assertThat(report.path("addresses")).hasSize(4);
            assertThat(Podman.get(report.at("/addresses/3/address").asText())).isEqualTo("one");

            signal("INT", -running.pid());
            ends(130, running);
        }
    }
}
