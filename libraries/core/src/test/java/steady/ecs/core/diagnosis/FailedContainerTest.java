package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.ContainerDependency;
import software.amazon.awssdk.services.ecs.model.PortMapping;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import software.amazon.awssdk.services.ecs.model.VolumeFrom;

/** Which container a stop is put down to. Each case is tried with the containers in both orders. */
class FailedContainerTest {
    private static final String PROXY = "ecs-service-connect-a1B2c3";
    private static final String ORDERING = "CannotStartContainerError: dependency graph: failed to resolve container "
            + "ordering dependency [%s(example.com/x:1) (STOPPED->RUNNING)] for target [y(example.com/y:1)] %s";

    private final Task.Builder task = Task.builder()
            .taskArn("task/prod/abc")
            .desiredStatus("STOPPED")
            .createdAt(Instant.EPOCH)
            .startedAt(Instant.EPOCH)
            .stoppingAt(Instant.EPOCH)
            .stopCode("EssentialContainerExited")
            .stoppedReason("Essential container in task exited");
    private Optional<TaskDefinition> definition = Optional.empty();

    @ParameterizedTest
    @CsvSource({
        "78, 'CannotPullContainerError: failed to resolve ref', true,  container-exited app: exit code 78",
        "1,  'CannotPullContainerError: 403 Forbidden',         false, container-exited app: exit code 1",
        "1,  'CannotPullContainerError: not found',             false, container-exited app: exit code 1",
        "0,  'OutOfMemoryError',                                true,  container-completed app: exit code 0"
    })
    void theGuardDutySidecarIsNeverBlamed(int exitCode, String reason, boolean started, String expected) {
        task.startedAt(started ? Instant.EPOCH : null);

        assertBlames(
                expected,
                exited("app", exitCode),
                exited("aws-guardduty-agent-a1B2c3", null).reason(reason));
    }

    @ParameterizedTest
    @CsvSource({
        "0,   137, ,                 container-completed app: exit code 0",
        "0,   137, Could not stop,   container-completed app: exit code 0",
        "0,   0,   ,                 container-completed app: exit code 0",
        "137, 137, ,                 container-exited app: exit code 137",
        "0,   139, ,                 container-exited router: exit code 139",
        "143, 0,   ,                 container-completed router: exit code 0",
        "1,   139, ,                 'container-exited app: exit code 1, and \"router\" exited with 139'",
        "0,   137, OutOfMemoryError, 'out-of-memory router: exit code 137, out of memory'"
    })
    void aLogRouterThatWasKilledAfterwardsIsNotBlamed(int ofApp, int ofRouter, String reason, String expected) {
        define(
                declared("app").logConfiguration(logs -> logs.logDriver("awsfirelens")),
                declared("router").firelensConfiguration(firelens -> firelens.type("fluentbit")));

        assertBlames(expected, exited("app", ofApp), exited("router", ofRouter).reason(reason));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dependsOn", "links", "volumesFrom", "proxy"})
    void norIsAnyOtherContainerThatEcsStopsAfterTheOneThatEnded(String relation) {
        String other = relation.equals("proxy") ? PROXY : "cache";
        define(
                switch (relation) {
                    case "dependsOn" -> waiting("app", other, "START");
                    case "links" -> declared("app").links("cache:redis");
                    case "volumesFrom" ->
                        declared("app")
                                .volumesFrom(VolumeFrom.builder()
                                        .sourceContainer(other)
                                        .build());
                    default -> declared("app");
                });

        assertBlames(
                "container-completed app: exit code 0",
                exited("app", 0),
                exited(other, 137).healthStatus("UNHEALTHY"));
    }

    @ParameterizedTest
    @CsvSource({"cache, container-unhealthy", PROXY + ", service-connect-unhealthy"})
    void aContainerThatFailedItsHealthCheckIsBlamedHoweverItWasStopped(String name, String code) {
        define(waiting("app", "cache", "START"));
        task.stopCode("ServiceSchedulerInitiated").stoppedReason("Task failed container health checks");

        assertBlames(
                code + " " + name + ": Task failed container health checks",
                exited("app", 0),
                exited(name, 137).healthStatus("UNHEALTHY"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SUCCESS  | 1   |           | it stopped with exit code 1, and "app" needs it to succeed
            SUCCESS  | 137 |           | it was killed with exit code 137, and "app" needs it to succeed
            COMPLETE | 143 |           | it was killed with exit code 143, and "app" needs it to finish
            HEALTHY  | 0   | UNHEALTHY | it was UNHEALTHY and stopped with exit code 0, and "app" needs it to be HEALTHY
            HEALTHY  | 2   | UNKNOWN   | it stopped with exit code 2, and "app" needs it to be HEALTHY
            """)
    void aContainerThatAnotherWaitedForIsBlamed(String condition, int exitCode, String health, String quote) {
        neverStarted();
        define(waiting("app", "migrate", condition), declared("migrate").essential(false));
        Container.Builder migrate = exited("migrate", exitCode).healthStatus(health);
        String expected = "dependency-unmet migrate: " + quote;

        assertBlames(expected, exited("app", null), migrate);
        assertBlames(expected, exited("app", 143).reason(ORDERING.formatted("migrate", "has timed out.")), migrate);
    }

    @Test
    void withoutTheDefinitionTheAgentsReasonsLeadToTheFirstContainerOfAChain() {
        neverStarted();

        assertBlames(
                "dependency-unmet fetch: it stopped with exit code 3, and \"migrate\" waits for it",
                exited("app", 143).reason(ORDERING.formatted("migrate", "because dependency will never start")),
                exited("migrate", 143).reason(ORDERING.formatted("fetch", "as dependency did not exit successfully.")),
                exited("fetch", 3));
    }

    @Test
    void aContainerThatAnotherWaitedForKeepsACauseOfItsOwn() {
        neverStarted();
        define(waiting("app", "init", "START"), declared("init").essential(false));

        assertBlames(
                "image-not-found init: CannotPullContainerError: not found",
                exited("app", 143).reason(ORDERING.formatted("init", "because dependency will never start")),
                exited("init", null).reason("CannotPullContainerError: not found"));
    }

    @Test
    void aConditionThatWasMetBlamesNothing() {
        neverStarted();
        define(waiting("app", "migrate", "SUCCESS"), declared("migrate").essential(false));

        assertBlames(
                "unrecognised app: Something new, Task failed to start",
                exited("app", null).reason("Something new"),
                exited("migrate", 0));
        assertBlames("unrecognised null: Task failed to start", exited("app", null), exited("migrate", 0));
    }

    @Test
    void aSidecarThatIsNotEssentialIsNotBlamedForAnExitBeforeTheTaskWasRunning() {
        task.startedAt(null);
        define(declared("app"), declared("metrics").essential(false));

        assertBlames(
                "container-exited app: exit code 1",
                exited("app", 1),
                exited("metrics", null).reason("CannotPullContainerError: not found"));
    }

    @Test
    void aReasonOfTheWholeTaskNamesNoContainer() {
        neverStarted();
        task.stoppedReason("Timeout waiting for network interface provisioning");

        assertBlames(
                "network-interface-timeout null: Timeout waiting for network interface provisioning",
                exited("app", null),
                exited("metrics", null));
    }

    @Test
    void aCommandThatCannotRunIsNotPutDownToASidecarThatEcsStopped() {
        neverStarted();
        task.stoppedReason("executable file not found");

        assertBlames(
                "entry-point-not-found null: executable file not found", exited("app", null), exited("metrics", 0));
        assertBlames("entry-point-not-found app: executable file not found", exited("app", null));
    }

    @Test
    void anUnhealthyTargetIsAContainerWithAPort() {
        define(
                declared("app")
                        .portMappings(PortMapping.builder().containerPort(80).build()),
                declared("metrics"));
        task.stopCode("ServiceSchedulerInitiated").stoppedReason("Task failed ELB health checks");

        assertBlames("target-unhealthy app: Task failed ELB health checks", exited("app", 143), exited("metrics", 137));
    }

    @Test
    void aProxyThatNeverBecameHealthyIsBlamedForATaskThatNeverStarted() {
        neverStarted();

        assertBlames(
                "service-connect-unhealthy " + PROXY
                        + ": it was UNHEALTHY and stopped with exit code 0, and \"app\" needs it to be HEALTHY",
                exited("app", null),
                exited(PROXY, 0).healthStatus("UNHEALTHY"));
    }

    private void assertBlames(String expected, Container.Builder... builders) {
        List<Container> containers = new ArrayList<>();
        List.of(builders).forEach(builder -> containers.add(builder.build()));
        assertThat(blamed(containers)).isEqualTo(expected);
        Collections.reverse(containers);
        assertThat(blamed(containers)).isEqualTo(expected);
    }

    private String blamed(List<Container> containers) {
        Finding finding = new StopClassifier(definition)
                .classify(task.containers(containers).build())
                .orElseThrow()
                .finding();
        return finding.cause().code() + " " + finding.task().orElseThrow().container() + ": " + finding.quote();
    }

    private void neverStarted() {
        task.startedAt(null).stopCode("TaskFailedToStart").stoppedReason("Task failed to start");
    }

    private void define(ContainerDefinition.Builder... containers) {
        definition = Optional.of(TaskDefinition.builder()
                .containerDefinitions(List.of(containers).stream()
                        .map(ContainerDefinition.Builder::build)
                        .toList())
                .build());
    }

    private static ContainerDefinition.Builder declared(String name) {
        return ContainerDefinition.builder().name(name);
    }

    private static ContainerDefinition.Builder waiting(String name, String other, String condition) {
        return declared(name)
                .dependsOn(ContainerDependency.builder()
                        .containerName(other)
                        .condition(condition)
                        .build());
    }

    private static Container.Builder exited(String name, Integer exitCode) {
        return Container.builder().name(name).lastStatus("STOPPED").exitCode(exitCode);
    }
}
