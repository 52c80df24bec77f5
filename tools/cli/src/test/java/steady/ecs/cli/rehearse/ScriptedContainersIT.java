package steady.ecs.cli.rehearse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.containers.ContainerStack;
import steady.ecs.cli.containers.ScriptedEngine;
import steady.ecs.cli.containers.ScriptedEngine.Script;
import steady.ecs.cli.containers.agent.TaskContainers.Exit;
import steady.ecs.cli.containers.agent.TaskContainers.StartFailure.Kind;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.cli.containers.plan.Substitutions;
import steady.ecs.cli.containers.plan.TargetCheck;
import steady.ecs.cli.containers.plan.TaskPlan;

/** The agent, the scheduler and the shipped handlers together, with scripted containers. It needs no engine. */
class ScriptedContainersIT {
    private static final Rehearsals REHEARSALS = new Rehearsals();
    private static final String HTTP = "Protocol: HTTP";
    private static final String CHECK = "HealthCheck: {Command: [CMD, probe]}";
    private static final String INIT = "Name: init, Essential: false";
    private static final String AFTER_INIT = "DependsOn: [{ContainerName: init, Condition: SUCCESS}]";
    private static final String AFTER_DB = "DependsOn: [{ContainerName: db, Condition: HEALTHY}]";

    private final ScriptedEngine engine = new ScriptedEngine();
    private Substitutions given = new Substitutions(Map.of(), Map.of(), Map.of());

    @AfterAll
    static void close() {
        REHEARSALS.close();
    }

    @AfterEach
    void nothingStillRuns() {
        assertThat(engine.running()).isZero();
    }

    private Rehearsals.Run rehearse(ContainerStack... stacks) {
        return REHEARSALS.withContainers(
                engine.agent(given),
                engine,
                Stream.of(stacks).map(ContainerStack::write).toArray());
    }

    private TaskPlan planOf(ContainerStack stack) {
        rehearse(stack).succeeds();
        return engine.plans.get(0);
    }

    @Test
    void realTimePassesOnlyWhileAContainerHasSomethingToProve() {
        Rehearsals.Run run =
                rehearse(ContainerStack.of(CHECK).withTargetGroup(HTTP)).succeeds();

        assertThat(run.secondsAt("Service", "DELETE_COMPLETE")).isGreaterThan(300);
        assertThat(engine.secondsWaited()).isBetween(40L, 43L);
        assertThat(run.text()).containsOnlyOnce("Port 8080 of web is at 127.0.0.1:40000");
    }

    @Test
    void aLongIntervalDoesNotHoldUpASoundTask() {
        rehearse(ContainerStack.of("HealthCheck: {Command: [CMD, probe], Interval: 300}")
                        .withTargetGroup(HTTP + ", HealthCheckIntervalSeconds: 300"))
                .succeeds();

        assertThat(engine.secondsWaited()).isLessThan(45);
    }

    @Test
    void anUpdateStartsTheNewContainerBeforeItStopsTheOld() {
        rehearse(ContainerStack.of(""), ContainerStack.of("Command: [new]")).succeeds();

        assertThat(engine.history)
                .containsExactly("start web", "start web", "stop web", "stopped web", "stop web", "stopped web");
    }

    @Test
    void aPreDeployTaskRunsItsCommandInRealTimeAndNoHealthCheckStopsIt() {
        engine.withEach("web", earlier -> earlier == 0 ? Script.exits(0, 200, "migrated") : Script.RUNS);
        String task = "PreDeployTask: {Command: [migrate], Environment: [{Name: MODE, Value: new}]}";

        rehearse(ContainerStack.of(CHECK + ", Command: [serve], Environment: [{Name: MODE, Value: old}]")
                        .withService(task))
                .succeeds();

        ContainerPlan container = engine.plans.get(0).containers().get(0);
        assertThat(container.settings().get("command")).hasToString("[\"migrate\"]");
        assertThat(container.environment()).containsEntry("MODE", "new").containsKey("STEADY_PRE_DEPLOY");
        assertThat(container.healthCheck()).isEmpty();
        assertThat(engine.secondsWaited()).isGreaterThan(240);
    }

    @Test
    void aPreDeployTaskThatFailsIsQuotedAndNoOtherContainerStarts() {
        engine.withEach("web", earlier -> Script.exits(4, 0, "no such table"));

        rehearse(ContainerStack.of("").withService("PreDeployTask: {Command: [migrate]}"))
                .failsWith("The pre-deploy task failed ... exit code 4 ... | no such table");

        assertThat(engine.history).containsOnlyOnce("start web");
    }

    @Test
    void aFailedUpdateLeavesTheOldContainerRunning() {
        engine.withEach("web", earlier -> earlier == 0 ? Script.RUNS : Script.exits(2, 0, "bad flag"));

        Rehearsals.Run run = rehearse(ContainerStack.of(""), ContainerStack.of("Command: [new]"))
                .failsWith("exit code 2 ... | bad flag");

        assertThat(run.statuses()).containsExactly("CREATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE");
        assertThat(engine.history).containsOnlyOnce("stop web").endsWith("stop web", "stopped web");
    }

    @ParameterizedTest
    @CsvSource({"'', 30", "StopTimeout: 90, 90"})
    void aContainerThatIgnoresSigtermGetsItsStopTimeout(String setting, int seconds) {
        engine.with("web", Script.RUNS.withIgnoresSigterm(true));

        rehearse(ContainerStack.of(setting)).succeeds();

        assertThat(engine.secondsWaited() - 40).isBetween((long) seconds, seconds + 2L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 38})
    void aCrashBeforeTheTaskIsProvenFailsWithItsLog(int seconds) {
        engine.with("web", Script.exits(3, seconds, "no DATABASE_URL"));

        rehearse(ContainerStack.of(""))
                .failsWith(
                        "Container \"web\" keeps crashing: exit code 3 ... The log of web ends: ... | no DATABASE_URL");
    }

    @Test
    void aSoakRunsInRealTime() {
        engine.with("web", Script.exits(1, 100));

        rehearse(ContainerStack.of("").withService("Convergence: {SoakSeconds: 600}"))
                .failsWith("exit code 1");
    }

    @Test
    void aTaskThatFollowsACrashMustReallyOutliveIt() {
        engine.withEach("web", earlier -> earlier == 0 ? Script.exits(1, 35) : Script.RUNS);

        rehearse(ContainerStack.of("")).succeeds();

        assertThat(engine.secondsWaited()).isGreaterThanOrEqualTo(35 + 70);
    }

    @Test
    void aMemoryKillIsNamed() {
        engine.with("web", Script.exits(137, 2).withExit(new Exit(137, true, List.of())));

        rehearse(ContainerStack.of("Memory: 64")).failsWith("out of memory ... killed at its memory limit of 64 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IMAGE_MISSING      | why                                                   | Image localhost/busybox:1.37 does not exist
            IMAGE_MALFORMED    | why                                                   | is not a valid image reference
            WRONG_ARCHITECTURE | why                                                   | is not built for this platform
            CANNOT_START       | exec: "x": executable file not found in $PATH         | The command of container "web" is not in its image
            CANNOT_START       | exec: "/x": permission denied                         | The command of container "web" is not executable
            CANNOT_START       | container init was OOM-killed (memory limit too low?) | has too little memory to start
            """)
    void whatKeepsAContainerFromStartingGetsItsCause(Kind kind, String detail, String cause) {
        engine.with("web", Script.fails(kind, detail));

        rehearse(ContainerStack.of("")).failsWith(cause + " ... web did not start: " + detail);
        rehearse(ContainerStack.of("").withMode("bridge")).failsWith(cause);
    }

    @Test
    void failedChecksQuoteTheirOutputAndTheLog() {
        engine.with("web", Script.RUNS.withPasses(age -> false));

        rehearse(ContainerStack.of(CHECK)).failsWith("keeps failing its health check ... | not ready ... | listening");
        Rehearsals.Run balanced = rehearse(ContainerStack.of("").withTargetGroup(HTTP))
                .failsWith("load balancer's health checks ... got 503");
        assertThat(balanced.saidByEcs())
                .anyMatch(event -> event.contains("(reason Health checks failed with these codes: [503])"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # The server is ready after 100 s.
            false |                                                         | Protocol: HTTP                                 |
            false |                                                         | Protocol: HTTP                                 | HealthCheckGracePeriodSeconds: 170
            true  |                                                         | Protocol: HTTP, HealthyThresholdCount: 2       | HealthCheckGracePeriodSeconds: 170
            true  |                                                         | Protocol: HTTP, UnhealthyThresholdCount: 4     |
            true  |                                                         | Protocol: HTTP, HealthCheckIntervalSeconds: 60 |
            true  |                                                         | Protocol: HTTP, UnhealthyThresholdCount: !Ref Outside |
            false | HealthCheck: {Command: [CMD, x]}                        |                                                |
            true  | HealthCheck: {Command: [CMD, x], StartPeriod: 60}       |                                                |
            true  | HealthCheck: {Command: [CMD, x], Retries: 4}            |                                                |
            true  | HealthCheck: {Command: [CMD, x]}                        |                                                | HealthCheckGracePeriodSeconds: 130
            """)
    void aSlowStartPassesOnlyIfTheChecksAllowIt(boolean passes, String web, String group, String service) {
        engine.with("web", Script.healthyAfter(100));
        ContainerStack stack = ContainerStack.of(Objects.toString(web, ""))
                .withTargetGroup(Objects.toString(group, ""))
                .withService(Objects.toString(service, ""));

        Rehearsals.Run run = rehearse(stack);

        assertThat(run.result().succeeded()).as("%s", run.text()).isEqualTo(passes);
    }

    @Test
    void containersStartInTheOrderOfTheirDependenciesAndStopInReverse() {
        engine.with("init", Script.exits(0, 50)).with("db", Script.healthyAfter(20));

        rehearse(ContainerStack.of(AFTER_DB, "Name: db, " + CHECK + ", " + AFTER_INIT, INIT))
                .succeeds();

        assertThat(engine.history)
                .containsExactly(
                        "start init",
                        "stopped init",
                        "start db",
                        "start web",
                        "stop web",
                        "stopped web",
                        "stop db",
                        "stopped db");
    }

    @Test
    void aFailedInitContainerIsNamedAndQuoted() {
        engine.with("init", Script.exits(4, 1, "relation exists"));

        rehearse(ContainerStack.of(AFTER_INIT, INIT))
                .failsWith("Container \"init\" keeps the others from starting ... | relation exists");

        assertThat(engine.history).doesNotContain("start web");
    }

    @Test
    void completeAcceptsAnyExitCode() {
        engine.with("init", Script.exits(4, 1));

        rehearse(ContainerStack.of(AFTER_INIT.replace("SUCCESS", "COMPLETE"), INIT))
                .succeeds();
    }

    @Test
    void aDependencyThatOutlastsItsStartTimeoutFailsTheTask() {
        rehearse(ContainerStack.of(AFTER_INIT, INIT + ", StartTimeout: 20"))
                .failsWith("\"init\" keeps the others from starting ... outlasted its StartTimeout");
    }

    @Test
    void aDependencyThatStaysUnhealthyStallsWithoutAllOfThatTimeBeingReal() {
        engine.with("db", Script.RUNS.withPasses(age -> false));

        rehearse(ContainerStack.of(AFTER_DB, "Name: db, Essential: false, " + CHECK))
                .failsWith("db ... | not ready");

        assertThat(engine.secondsWaited()).isLessThan(200);
    }

    @Test
    void containersThatAreNotEssentialFailNothing() {
        engine.with("init", Script.exits(1, 5))
                .with("sick", Script.RUNS.withPasses(age -> false))
                .with("absent", Script.fails(Kind.IMAGE_MISSING, "no image"));

        Rehearsals.Run run = rehearse(ContainerStack.of(
                        "", INIT, "Name: sick, Essential: false, " + CHECK, "Name: absent, Essential: false"))
                .succeeds();

        assertThat(run.text())
                .contains("init exited with code 1", "sick failed its health check", "absent did not start");
    }

    @Test
    void anEssentialSidecarsExitIsBlamedOnItAndStopsTheOthersQuickly() {
        engine.with("proxy", Script.exits(9, 1)).with("web", Script.RUNS.withIgnoresSigterm(true));

        rehearse(ContainerStack.of("", "Name: proxy")).failsWith("Container \"proxy\" keeps crashing: exit code 9");

        assertThat(engine.secondsWaited()).isLessThan(30);
    }

    @Test
    void aLargeCountIsCappedAndSaysSo() {
        Rehearsals.Run run = rehearse(
                        ContainerStack.of("").withCount(300),
                        ContainerStack.of("").withCount(2))
                .succeeds();

        assertThat(engine.mostRunning()).isEqualTo(4);
        assertThat(run.text()).containsOnlyOnce("Real containers are capped at 4 tasks");
    }

    @Test
    void tasksBeyondTheCapShareTheRealOnesFate() {
        engine.with("web", Script.exits(3, 1));

        rehearse(ContainerStack.of("").withCount(300)).failsWith("exit code 3");

        assertThat(engine.mostRunning()).isLessThanOrEqualTo(4);
    }

    @Test
    void awsSidecarsAreLeftOutAndCountAsHealthy() {
        Rehearsals.Run run = rehearse(ContainerStack.of(
                        "DependsOn: [{ContainerName: traces, Condition: HEALTHY}]",
                        "Name: traces, Image: amazon/aws-xray-daemon, " + CHECK,
                        "Name: router, FirelensConfiguration: {Type: fluentbit}"))
                .succeeds();

        assertThat(run.text()).contains("Not run, since they work only on AWS: traces, router");
        assertThat(engine.history).containsExactly("start web", "stop web", "stopped web");
    }

    @Test
    void whatWouldReachThisMachineIsLeftOutAndListed() {
        ContainerStack stack = ContainerStack.of("""
                        Privileged: true, DockerSecurityOptions: [no-new-privileges], DockerLabels: {steady.run: other},
                        LinuxParameters: {Capabilities: {Add: [SYS_ADMIN], Drop: [CHOWN]}, Devices: [{HostPath: /dev/null}]},
                        MountPoints: [{SourceVolume: root, ContainerPath: /host}]""".replace('\n', ' '))
                .withMode("host")
                .withTask("PidMode: host, Volumes: [{Name: root, Host: {SourcePath: /}}]");

        String text = rehearse(stack).succeeds().text();

        assertThat(text)
                .contains(
                        "PidMode",
                        "Volumes.Host",
                        "NetworkMode host",
                        "web.Privileged",
                        "web.DockerSecurityOptions",
                        "web.LinuxParameters.Capabilities.Add",
                        "web.LinuxParameters.Devices");
        assertThat(engine.plans.get(0).containers().get(0).settings().toString())
                .contains("CHOWN")
                .doesNotContain("privileged", "SYS_ADMIN", "/dev/null", "steady.run");
    }

    @Test
    void secretsAndVariablesAreGivenAndSecretsNeverShown() {
        given = new Substitutions(Map.of(), Map.of("TOKEN", "hunter22", "SPARE", "x"), Map.of("MODE", "local"));
        engine.with("web", Script.exits(1, 0, "token hunter22 \u001b[2J refused"));

        Rehearsals.Run run = rehearse(
                ContainerStack.of(
                        "Environment: [{Name: MODE, Value: aws}], Secrets: [{Name: TOKEN, ValueFrom: a}, {Name: KEY, ValueFrom: b}]"));

        assertThat(engine.plans.get(0).containers().get(0).environment())
                .isEqualTo(Map.of("MODE", "local", "TOKEN", "hunter22", "KEY", "stand-in"));
        assertThat(run.text())
                .contains("token **** \\u001B[2J refused", "gives them a value: KEY")
                .doesNotContain("hunter22");
        assertThat(given.unused()).containsExactly("--secret SPARE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Protocol: HTTP                                                     | HTTP  | 8080 | /   | 200
            Protocol: HTTPS, HealthCheckPath: /up, Matcher: {HttpCode: 200-302} | HTTPS | 8080 | /up | 200-302
            Protocol: HTTP, HealthCheckPort: 9090                              | HTTP  | 9090 | /   | 200
            Protocol: TCP                                                      | TCP   | 8080 | ''  | ''
            Protocol: TCP, HealthCheckProtocol: HTTP                           | HTTP  | 8080 | /   | 200-399
            Protocol: HTTP, ProtocolVersion: GRPC                              | TCP   | 8080 | ''  | ''
            Protocol: HTTP, HealthCheckPath: !Ref Outside                      | TCP   | 8080 | ''  | ''
            Protocol: !Ref Outside                                             | TCP   | 8080 | ''  | ''
            """)
    void theTargetGroupDecidesTheCheckAndAStandInNeverDoes(
            String group, TargetCheck.Protocol protocol, int port, String path, String codes) {
        TaskPlan.Target target =
                planOf(ContainerStack.of("").withTargetGroup(group)).targets().get(0);

        assertThat(List.<Object>of(
                        target.check().protocol(),
                        target.port(),
                        target.check().path(),
                        target.check().codes()))
                .containsExactly(protocol, port, path, codes);
    }

    @Test
    void aTaskThatAnUpdateAddsGetsTheTargetGroupsNewCheck() {
        ContainerStack stack = ContainerStack.of("").withTargetGroup(HTTP);

        rehearse(stack, stack.withCount(2).withTargetGroup(HTTP + ", HealthCheckPath: /new"))
                .succeeds();

        assertThat(engine.plans)
                .extracting(plan -> plan.targets().get(0).check().path())
                .containsExactly("/", "/new");
    }

    @Test
    void aFixedCheckPortInBridgeModeLeadsToTheContainerThatMapsIt() {
        ContainerStack stack =
                ContainerStack.of("", "Name: admin, PortMappings: [{ContainerPort: 81, HostPort: 9090}]");
        String fixed = stack.containers().replace("ContainerPort: 8080", "ContainerPort: 8080, HostPort: 80");

        TaskPlan.Target target = planOf(stack.withContainers(fixed)
                        .withMode("bridge")
                        .withTargetGroup(HTTP + ", HealthCheckPort: 9090"))
                .targets()
                .get(0);

        assertThat(target.container() + ":" + target.port()).isEqualTo("admin:81");
    }

    @Test
    void aWindowsTaskStaysSimulatedAndSaysSo() {
        ContainerStack windows = ContainerStack.of("")
                .withMode("bridge")
                .withTask("RuntimePlatform: {OperatingSystemFamily: WINDOWS_SERVER_2022_CORE}");

        assertThat(rehearse(windows).succeeds().text()).contains("The tasks are simulated: Windows");
        assertThat(engine.history).isEmpty();
    }
}
