package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_INSTANCES;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskProtectionTest {
    private static final String PROTECTED =
            "(service web, taskSet ecs-svc/1) was unable to scale in due to (reason 2 tasks under protection)";

    private final PreparedRollout ecs = new PreparedRollout();

    TaskProtectionTest() {
        ecs.oldDeployment(2).desiredCount(0);
    }

    @Test
    void theHoldIsRememberedUntilTheOldTasksAreToldToStop() {
        ecs.running(2, 0);
        ecs.event(50, PROTECTED);
        ecs.pollAt(50);
        ecs.events.clear();
        assertThat(ecs.textAt(100_000)).isEqualTo("2/2 running; waiting for 2 old tasks under scale-in protection");

        ecs.oldTask(100_010, "DEACTIVATING");
        ecs.oldTask(100_010, "DEACTIVATING");

        assertThat(ecs.textAt(100_010)).isEqualTo("2/2 running; old tasks draining");
        ecs.assertChangesAt(100_010 + 1800 + 3720, "Stalled");
    }

    @ParameterizedTest
    @CsvSource({
        "5, placement, Waiting",
        "5, pending, Waiting",
        "-5, nothing, Waiting",
        "-5, placement, Blocked",
        "-5, pending, Stalled",
        "-5, crash, Stalled"
    })
    void anEventFromBeforeTheRolloutExplainsAWaitOnlyIfNothingElseDoes(int eventAt, String trouble, String outcome) {
        ecs.event(eventAt, PROTECTED);
        switch (trouble) {
            case "placement" -> ecs.event(6, NO_INSTANCES);
            case "pending" -> ecs.pending(6);
            case "crash" -> ecs.exited(0, 6, 1);
            default -> {}
        }
        ecs.pollAt(10);

        assertThat(ecs.outcomeAt(10_000)).isEqualTo(outcome);
    }

    @Test
    void newTasksThatKeepFailingEndTheHold() {
        ecs.event(5, PROTECTED);
        ecs.exited(0, 10, 1);
        ecs.exited(20, 30, 1);
        ecs.pollAt(30);

        assertThat(ecs.textAt(1830)).contains("keeps crashing", "no progress for 31 min");
    }
}
