package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_INSTANCES;
import static steady.ecs.core.rollout.PreparedRollout.NO_START;
import static steady.ecs.core.rollout.PreparedRollout.STARTED;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;

class FailingRollbackRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    FailingRollbackRuleTest() {
        ecs.settings = ecs.settings.withSoak(Duration.ofHours(1)).forRollback();
    }

    @Test
    void failsNinetyMinutesAfterTheFirstFailedTask() {
        ecs.failedToStart(0, 25, "CannotPullContainerError: shop:v2: not found");

        ecs.assertChangesAt(5425, "FailingRollback");
        assertThat(ecs.textAt(5425)).contains("shop:v2: not found", "the rollback has been failing for 90 min");
    }

    @Test
    void failsNinetyMinutesAfterTheLastProgressIfTasksCannotBePlaced() {
        ecs.event(5, NO_INSTANCES);

        ecs.assertChangesAt(5400, "FailingRollback");
    }

    @Test
    void laterProgressPutsThatOffUntilItHasStalled() {
        ecs.failedToStart(0, 25, NO_START);
        ecs.oldTask(5000, "STOPPED");

        ecs.assertChangesAt(6800, "FailingRollback");
    }

    @ParameterizedTest
    @ValueSource(strings = {STARTED, "(service web) operations are being throttled. Will try again later."})
    void slownessAloneNeverFailsIt(String event) {
        ecs.exited(0, 5, 1);
        ecs.pending(10);
        ecs.event(10, event);
        ecs.pollAt(10);

        assertThat(ecs.outcomeAt(100_000)).isEqualTo("Waiting");
    }

    @ParameterizedTest
    @CsvSource({
        "RUNNING, , UNKNOWN, Waiting",
        "STOPPED, 1, UNKNOWN, FailingRollback",
        "RUNNING, , UNHEALTHY, FailingRollback"
    })
    void aContainerThatOthersWaitForFailsItOnlyIfItHasFailed(
            String status, Integer exitCode, String health, String outcome) {
        ecs.definition(
                ContainerDefinition.builder().name("migrate").essential(false).build(),
                ContainerDefinition.builder()
                        .name("app")
                        .dependsOn(on -> on.containerName("migrate").condition("SUCCESS"))
                        .build());
        ecs.pending(0)
                .containers(
                        Container.builder()
                                .name("migrate")
                                .lastStatus(status)
                                .exitCode(exitCode)
                                .healthStatus(health)
                                .build(),
                        Container.builder().name("app").lastStatus("PENDING").build());
        ecs.pollAt(0);

        assertThat(ecs.outcomeAt(5400)).isEqualTo(outcome);
    }

    @Test
    void aRollbackHasNoSoakAndNeedNotOutliveEarlierCrashes() {
        ecs.exited(-400, -100, 1);
        ecs.running(2, -50);
        ecs.ours.rolloutState("COMPLETED");

        assertThat(ecs.outcomeAt(5)).isEqualTo("Converged");
    }

    @Test
    void aRollbackToNoTasksConvergesDespiteFailures() {
        ecs.exited(0, 5, 1);
        ecs.service.desiredCount(0);

        assertThat(ecs.outcomeAt(10)).isEqualTo("Converged");
    }
}
