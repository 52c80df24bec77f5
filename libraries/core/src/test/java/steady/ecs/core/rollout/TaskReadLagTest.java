package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A task crashed after 10 s, and reads first showed that at 110 s. */
class TaskReadLagTest {
    private final PreparedRollout ecs = new PreparedRollout();

    TaskReadLagTest() {
        ecs.ours.rolloutState("COMPLETED");
        ecs.exited(0, 10, 1);
        ecs.pollAt(110);
    }

    @Test
    void tasksAreOnlyAsOldAsTheyWereWhenTheReadWasTrue() {
        ecs.running(2, 20);
        ecs.pollAt(120);

        assertThat(ecs.state.taskReadLag().estimate()).isEqualTo(Duration.ofSeconds(85));
        assertThat(ecs.state.strikes().areUnanswered()).isTrue();
        ecs.assertChangesAt(20 + 40 + 85, "Converged");
    }

    @ParameterizedTest
    @CsvSource({"109, 85", "110, 0"})
    void onlyAChangeThatAPollMissedShowsALag(int changeAt, int lag) {
        ecs.pending(changeAt);
        ecs.pollAt(300);

        assertThat(ecs.state.taskReadLag().estimate()).isEqualTo(Duration.ofSeconds(lag));
    }

    @Test
    void aLateFirstPollShowsNoLag() {
        ecs.pollAt(120);

        assertThat(ecs.state.taskReadLag().estimate()).isZero();
    }

    @Test
    void oneFreshReadOutweighsEveryStaleOne() {
        ecs.pending(20);
        ecs.pollAt(120);
        ecs.pending(125);
        ecs.pollAt(130);
        ecs.pending(126);
        ecs.pollAt(400);

        assertThat(ecs.state.taskReadLag().estimate()).isZero();
    }
}
