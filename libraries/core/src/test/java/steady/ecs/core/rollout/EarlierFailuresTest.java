package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rollout joins a completed deployment whose two tasks are running. */
class EarlierFailuresTest {
    private final PreparedRollout ecs = new PreparedRollout();

    EarlierFailuresTest() {
        ecs.rollout = ecs.rollout.withAlreadyRunning(2).withDeploymentWasComplete(true);
        ecs.ours.rolloutState("COMPLETED");
        ecs.running(-10_000);
    }

    @Test
    void aTaskFromBeforeTheRolloutMustHaveRunForFortySecondsToo() {
        ecs.running(-10);

        ecs.assertChangesAt(30, "Converged");
    }

    @Test
    void aReplacementMustOutliveAnEarlierCrash() {
        ecs.exited(-200, -100, 1);
        ecs.running(-90);

        ecs.assertChangesAt(110, "Converged");
        assertThat(ecs.state.strikes().total()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1800, Waiting", "1801, Converged"})
    void aTaskThatRanForOverHalfAnHourWasNoPartOfACrashLoop(int run, String outcome) {
        ecs.exited(-100 - run, -100, 1);
        ecs.running(-90);

        assertThat(ecs.outcomeAt(5)).isEqualTo(outcome);
    }

    @Test
    void aCrashThatWasOutlivedDoesNotLengthenTheProofOfNewTasks() {
        ecs.wants(3);
        ecs.exited(-1000, -700, 1);
        ecs.running(-690);
        ecs.running(20);

        ecs.assertChangesAt(60, "Converged");
    }
}
