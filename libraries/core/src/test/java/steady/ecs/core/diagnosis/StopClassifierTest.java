package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;

class StopClassifierTest {
    private static final Instant LAUNCH = Instant.parse("2026-01-01T00:00:00Z");
    private static final String EXITED = "Essential container in task exited";

    private final Task.Builder task = Task.builder()
            .taskArn("task/prod/abc")
            .desiredStatus("STOPPED")
            .createdAt(LAUNCH)
            .startedAt(LAUNCH.plusSeconds(10))
            .stoppingAt(LAUNCH.plusSeconds(25))
            .stoppedReason(EXITED);
    private Optional<TaskDefinition> definition = Optional.empty();

    @Test
    void givesTheCauseTheContainerAndTheTimes() {
        task.availabilityZone("a")
                .containers(container("app", 1).image("shop:2").build());

        Finding finding = new Finding(
                Cause.EXITED,
                "exit code 1",
                LAUNCH.plusSeconds(25),
                Optional.of(new Finding.TaskRef("abc", "app", "shop:2")));
        assertThat(classify()).contains(new StoppedTask(finding, LAUNCH, Duration.ofSeconds(15), "a"));
    }

    @ParameterizedTest
    @CsvSource({
        "RUNNING, RUNNING, true, true, false",
        "RUNNING, DELETED, true, true, true",
        "STOPPED, RUNNING, false, true, false",
        "STOPPED, RUNNING, true, false, false"
    })
    void needsATaskThatIsStoppingAndBothOfItsTimes(
            String desired, String last, boolean hasLaunch, boolean hasStop, boolean classified) {
        task.desiredStatus(desired)
                .lastStatus(last)
                .createdAt(hasLaunch ? LAUNCH : null)
                .stoppingAt(null)
                .stoppedAt(hasStop ? LAUNCH : null);

        assertThat(classify().isPresent()).isEqualTo(classified);
    }

    @ParameterizedTest
    @CsvSource({
        "EssentialContainerExited, Essential container in task exited, 0,   ,                 COMPLETED,     exit code 0,                   true",
        "EssentialContainerExited, Essential container in task exited, 2,   bad flag,         EXITED,        'exit code 2, bad flag',       true",
        "EssentialContainerExited, ,                                   ,    ,                 EXITED,        an essential container exited, true",
        "EssentialContainerExited, Something new,                      0,   ,                 UNKNOWN,       'exit code 0, Something new',  false",
        "EssentialContainerExited, Essential container in task exited, 137, OutOfMemoryError, OUT_OF_MEMORY, 'exit code 137, out of memory', true",
        "TaskFailedToStart,        Failed,                             ,    Failed,           UNKNOWN,       Failed,                        false",
        "TaskFailedToStart,        ,                                   ,    ,                 UNKNOWN,       ECS gave no reason,            false",
        "TaskFailedToStart,        No space left on device,            ,    Failed,           DISK_FULL,     No space left on device,       false",
        "UserInitiated,            OutOfMemoryError,                   137, ,                 USER_STOPPED,  ECS gave no reason,            false",
        ",                         Deployment failed,                  143, ,                 SCALE_IN,      ECS gave no reason,            false",
    })
    void findsTheCauseAndItsQuote(
            String stopCode,
            String stoppedReason,
            Integer exitCode,
            String containerReason,
            Cause cause,
            String quote,
            boolean isExit) {
        task.stopCode(stopCode)
                .stoppedReason(stoppedReason)
                .containers(container("app", exitCode).reason(containerReason).build());

        StoppedTask stopped = classify().orElseThrow();

        assertThat(stopped.cause()).isEqualTo(cause);
        assertThat(stopped.finding().quote()).isEqualTo(quote);
        assertThat(stopped.endedInAnExit()).isEqualTo(isExit);
    }

    @Test
    void blamesTheContainerThatIsLeastLikelyToHaveBeenStoppedByEcs() {
        List<Container> leastLikelyFirst = List.of(
                container("no exit code", null).build(),
                container("SIGTERM", 143).build(),
                container("clean exit", 0).build(),
                container("SIGKILL", 137).build(),
                container("error", 1).build(),
                container("unhealthy", 143).healthStatus("UNHEALTHY").build(),
                container("unknown reason", 143).reason("Something new").build(),
                container("known reason", 143).reason("OutOfMemoryError").build());
        for (int count = 1; count <= leastLikelyFirst.size(); count++) {
            task.containers(leastLikelyFirst.subList(0, count));

            assertThat(failedTask().container())
                    .isEqualTo(leastLikelyFirst.get(count - 1).name());
        }
    }

    @ParameterizedTest
    @CsvSource({"true, app", "false, sidecar"})
    void aContainerThatIsNotEssentialIsBlamedOnlyIfTheTaskNeverStarted(boolean started, String blamed) {
        definition = Optional.of(TaskDefinition.builder()
                .containerDefinitions(
                        each -> each.name("app").essential(true),
                        each -> each.name("sidecar").essential(false))
                .build());
        task.startedAt(started ? LAUNCH : null)
                .containers(
                        container("app", 143).build(), container("sidecar", 1).build());

        assertThat(failedTask().container()).isEqualTo(blamed);
    }

    @ParameterizedTest
    @CsvSource({"cannot pull shop:22, , shop:22", "cannot pull, , ", "cannot pull, failed, shop:2"})
    void theImageIsTheLongestThatEcsNamesOrThatOfAContainerWithAReason(
            String stoppedReason, String containerReason, String image) {
        task.stoppedReason(stoppedReason)
                .containers(
                        container("a", null)
                                .image("shop:2")
                                .reason(containerReason)
                                .build(),
                        container("b", null).image("shop:22").build(),
                        container("c", null).build());

        assertThat(failedTask().image()).isEqualTo(image);
    }

    private Finding.TaskRef failedTask() {
        return classify().orElseThrow().finding().task().orElseThrow();
    }

    private Optional<StoppedTask> classify() {
        return new StopClassifier(definition).classify(task.build());
    }

    private static Container.Builder container(String name, Integer exitCode) {
        return Container.builder().name(name).exitCode(exitCode);
    }
}
