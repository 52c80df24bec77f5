package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_START;
import static steady.ecs.core.rollout.PreparedRollout.at;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrikesTest {
    private static final String REFUSED =
            "(service web) failed to launch a task with (error ECS was unable to assume the role 'exec').";

    private final PreparedRollout ecs = new PreparedRollout();

    @Test
    void aTaskIsCountedOnceAndHarmlessStopsAreNot() {
        ecs.exited(5, 20, 1);
        ecs.stoppedAfterRunning(0, 90, "Your Spot Task was interrupted.");
        strikesAt(95);

        Strikes strikes = strikesAt(100);

        assertThat(strikes.total()).isEqualTo(1);
        assertThat(strikes.sinceProof()).isEqualTo(new StrikesSinceProof(1, at(20), at(5), null, 0, null, null));
        assertThat(strikes.firstLaunchAt()).isEqualTo(at(5));
        assertThat(strikes.anyTaskRan()).isTrue();
    }

    @Test
    void keepsStrikesThatALaterSampleLacks() {
        ecs.exited(0, 10, 1);
        ecs.exited(0, 11, 1);
        strikesAt(15);
        ecs.stopped.remove(0);
        ecs.exited(12, 20, 2);

        Strikes strikes = strikesAt(30);

        assertThat(List.of(strikes.total(), strikes.sinceProof().count())).containsExactly(3, 3);
        assertThat(strikes.latest().quote()).isEqualTo("exit code 2");
    }

    @Test
    void findsStrikesThatAnEarlierSampleLacked() {
        ecs.exited(0, 11, 1);
        strikesAt(15);
        ecs.exited(0, 10, 2);

        Strikes strikes = strikesAt(30);

        assertThat(List.of(strikes.total(), strikes.sinceProof().count())).containsExactly(2, 2);
        assertThat(strikes.latest().quote()).isEqualTo("exit code 1");
    }

    @ParameterizedTest
    @CsvSource({"79, 2", "80, 1"})
    void aProvenTaskClearsTheStrikesFromBeforeItsProof(int time, int sinceProof) {
        ecs.exited(0, 30, 1);
        ecs.running(20);
        ecs.running(-500);
        strikesAt(35);
        ecs.failedToStart(60, 81, NO_START);

        Strikes strikes = strikesAt(time);

        assertThat(strikes.sinceProof().count()).isEqualTo(sinceProof);
        assertThat(strikes.lastProofAt()).isEqualTo(sinceProof == 1 ? at(80) : null);
        assertThat(strikes.total()).isEqualTo(2);
    }

    @Test
    void onlyARunThatEndedInAnExitCountsAsOne() {
        ecs.exited(0, 30, 1).stoppingAt(at(30).plusMillis(1));
        ecs.stoppedAfterRunning(0, 90, "Task failed ELB health checks");

        Strikes strikes = strikesAt(100);

        assertThat(List.of(strikes.longestRunSeconds(), strikes.longestExitSeconds()))
                .containsExactly(90L, 31L);
    }

    @ParameterizedTest
    @CsvSource({"a, a", "b, "})
    void remembersTheZoneThatAllStrikesShareAndTheEndOfTheFirstLateWave(String secondZone, String shared) {
        ecs.failedToStart(0, 10, NO_START).availabilityZone("a");
        ecs.failedToStart(181, 200, NO_START).availabilityZone(secondZone);
        ecs.failedToStart(185, 201, NO_START).availabilityZone("a");
        ecs.failedToStart(190, 202, NO_START).availabilityZone("a");

        assertThat(strikesAt(210).sinceProof())
                .isEqualTo(new StrikesSinceProof(4, at(10), at(190), shared, 3, at(185), at(200)));
    }

    @Test
    void aRiseInEcsFailedTasksRepeatsTheLastRefusedLaunch() {
        ecs.event(5, REFUSED);
        ecs.ours.failedTasks(1);
        assertThat(strikesAt(10).total()).isEqualTo(1);

        ecs.ours.failedTasks(3);
        Strikes strikes = strikesAt(60);

        assertThat(strikes.total()).isEqualTo(3);
        assertThat(strikes.fromTasks()).isFalse();
        assertThat(strikes.sinceProof().lastLaunchAt()).isEqualTo(at(45));

        ecs.event(70, REFUSED);
        ecs.ours.failedTasks(4);
        assertThat(strikesAt(75).total()).isEqualTo(4);
    }

    @Test
    void anEventThatRepeatsATasksErrorOrMayBeAnotherDeploymentsIsNoStrike() {
        ecs.event(5, "(service web) was unable to place a task. Reason: CannotPullContainerError: i/o timeout");
        assertThat(strikesAt(10).total()).isZero();

        ecs.oldDeployment(2);
        ecs.event(15, REFUSED);
        assertThat(strikesAt(20).total()).isZero();
    }

    private Strikes strikesAt(int time) {
        ecs.pollAt(time);
        return ecs.state.strikes();
    }
}
