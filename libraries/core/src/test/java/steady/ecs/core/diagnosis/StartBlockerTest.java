package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.ContainerDependency;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;

class StartBlockerTest {
    private static final Container.Builder APP = container("app", "PENDING");

    private final Task.Builder task =
            Task.builder().taskArn("task/prod/abc").desiredStatus("RUNNING").lastStatus("PENDING");
    private Optional<TaskDefinition> definition = Optional.empty();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SUCCESS  | STOPPED | 1 |           | it stopped with exit code 1, and "app" needs it to succeed
            SUCCESS  | RUNNING |   | UNKNOWN   | it is RUNNING, and "app" needs it to succeed
            COMPLETE | RUNNING |   |           | it is RUNNING, and "app" needs it to finish
            HEALTHY  | RUNNING |   | UNHEALTHY | it is RUNNING and UNHEALTHY, and "app" needs it to be HEALTHY
            HEALTHY  | RUNNING |   | UNKNOWN   | it is RUNNING with health UNKNOWN, and "app" needs it to be HEALTHY
            START    | PENDING |   |           | it is PENDING, and "app" needs it to start
            START    |         |   |           | it has not started, and "app" needs it to start
            SUCCESS  | STOPPED | 0 |           |
            COMPLETE | STOPPED | 1 |           |
            HEALTHY  | RUNNING |   | HEALTHY   |
            START    | RUNNING |   | UNHEALTHY |
            """)
    void namesTheContainerWhoseConditionIsUnmet(
            String condition, String status, Integer exitCode, String health, String quote) {
        define(waiting("app", "init", condition));

        assertThat(blocker(APP, container("init", status).exitCode(exitCode).healthStatus(health)))
                .isEqualTo(Optional.ofNullable(quote).map("dependency-unmet init: "::concat));
    }

    @Test
    void followsAChainToItsFirstContainerAndPrefersOneThatHasFailed() {
        define(
                waiting("app", "migrate", "SUCCESS"),
                waiting("migrate", "db", "START"),
                waiting("job", "slow", "COMPLETE"));

        assertThat(blocker(
                        container("job", "PENDING"),
                        container("slow", "RUNNING"),
                        APP,
                        container("migrate", "PENDING"),
                        container("db", "STOPPED").reason("Cannot pull")))
                .contains("dependency-unmet db: it is STOPPED, and \"migrate\" needs it to start, Cannot pull");
    }

    @ParameterizedTest
    @CsvSource({
        "RUNNING, UNHEALTHY, true",
        "RUNNING, UNKNOWN, true",
        "RUNNING, HEALTHY, false",
        "PENDING, UNKNOWN, false"
    })
    void everyContainerWaitsForAProxyThatHasStarted(String status, String health, boolean named) {
        Optional<String> blocker =
                blocker(APP, container("ecs-service-connect-a1", status).healthStatus(health));

        assertThat(blocker.filter(
                        text -> text.startsWith("service-connect-unhealthy ecs-service-connect-a1: it is RUNNING")))
                .isEqualTo(blocker)
                .matches(found -> found.isPresent() == named);
    }

    @Test
    void withoutTheDefinitionOnlyAContainerThatHasFailedIsNamed() {
        assertThat(blocker(APP, container("init", "STOPPED").exitCode(1)))
                .contains("dependency-unmet init: it stopped with exit code 1, and \"app\" waits for it");
        assertThat(blocker(APP, container("init", "RUNNING"))).isEmpty();
        assertThat(blocker(APP, container("aws-guardduty-agent-a1", "STOPPED").reason("Cannot pull")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"RUNNING, PROVISIONING", "RUNNING, RUNNING", "STOPPED, PENDING"})
    void onlyATaskThatIsStartingIsLookedAt(String desired, String last) {
        define(waiting("app", "init", "START"));
        task.desiredStatus(desired).lastStatus(last);

        assertThat(blocker(APP, container("init", "PENDING"))).isEmpty();
    }

    private Optional<String> blocker(Container.Builder... containers) {
        task.containers(Stream.of(containers).map(Container.Builder::build).toList());
        return StartBlocker.of(List.of(task.build()), definition, Instant.EPOCH)
                .map(found ->
                        found.cause().code() + " " + found.task().orElseThrow().container() + ": " + found.quote());
    }

    private void define(ContainerDefinition... containers) {
        definition = Optional.of(
                TaskDefinition.builder().containerDefinitions(containers).build());
    }

    private static ContainerDefinition waiting(String name, String other, String condition) {
        return ContainerDefinition.builder()
                .name(name)
                .dependsOn(ContainerDependency.builder()
                        .containerName(other)
                        .condition(condition)
                        .build())
                .build();
    }

    private static Container.Builder container(String name, String status) {
        return Container.builder().name(name).lastStatus(status);
    }
}
