package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_INSTANCES;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.core.diagnosis.Cause;

class BlockedRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    BlockedRuleTest() {
        ecs.capacity(0, false, false);
    }

    @Test
    void failsTenMinutesAfterTheFirstPlacementFailure() {
        ecs.event(5, NO_INSTANCES);

        assertThat(ecs.textAt(10)).isEqualTo("0/2 running; " + NO_INSTANCES);
        ecs.event(300, NO_INSTANCES);
        assertThat(((Verdict.Waiting) ecs.pollAt(600)).nextDecisionIn()).contains(Duration.ofSeconds(5));
        ecs.assertChangesAt(605, "Blocked");
        assertThat(ecs.textAt(605))
                .startsWith("There is no container instance to run tasks on: " + NO_INSTANCES
                        + " (no progress for 10 min).");
    }

    @Test
    void aTaskThatCouldNotBePlacedBlocksLikeAnEvent() {
        ecs.failedToStart(0, 20, "TaskFailedToStart: RESOURCE:MEMORY");

        ecs.assertChangesAt(620, "Blocked");
    }

    @Test
    void anInstanceThatJoinsRestartsTheGrace() {
        ecs.event(5, NO_INSTANCES);
        ecs.pollAt(10);
        ecs.capacity(1, false, false);
        ecs.pollAt(100);

        ecs.assertChangesAt(700, "Blocked");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whereCapacityScalesOrIsUnknownOnlyTheStallLimitApplies(boolean known) {
        ecs.onEachPoll(snapshot -> snapshot.withCapacity(
                Optional.of(new Snapshot.Capacity(0, false, true)).filter(capacity -> known)));
        ecs.event(5, NO_INSTANCES);

        ecs.assertChangesAt(1800, "Blocked");
        assertThat(ecs.textAt(1800)).contains("(no progress for 30 min)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void doesNotFailWhileATaskIsStartingOrAnOldOneIsDraining(boolean starting) {
        ecs.oldDeployment(1);
        ecs.event(5, NO_INSTANCES);
        if (starting) {
            ecs.pending(0);
        } else {
            ecs.oldTask(0, "DEACTIVATING");
        }
        ecs.pollAt(10);

        assertThat(ecs.outcomeAt(1000)).isEqualTo("Waiting");
    }

    @Test
    void newTasksGetTheHealthCheckGracePeriodToMakeRoom() {
        ecs.service.healthCheckGracePeriodSeconds(100);
        ecs.running(0);
        ecs.event(50, NO_INSTANCES);
        ecs.pollAt(50);

        ecs.assertChangesAt(750, "Blocked");
    }

    @Test
    void aRefusedLaunchGetsBothGraces() {
        ecs.event(5, "(service web) failed to launch a task with (error ECS was unable to assume the role 'exec').");

        assertThat(ecs.textAt(10)).startsWith("0/2 running; last stop: (service web) failed to launch");
        ecs.assertChangesAt(785, "Blocked");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLaterLaunchShowsThatTheBlockerHasGone(boolean launchesAll) {
        ecs.event(5, NO_INSTANCES);
        if (launchesAll) {
            ecs.running(2, 10);
        } else {
            ecs.exited(6, 10, 1);
        }
        ecs.pollAt(10);
        ecs.live.clear();

        assertThat(ecs.textAt(1000)).startsWith("0/2 running").doesNotContain("unable to place");
    }

    @ParameterizedTest
    @CsvSource({
        "60, nothing, true",
        "59, nothing, false",
        "60, a start event, false",
        "60, a pending task, false",
        "60, a stopped task, false"
    })
    void anEventFromBeforeTheRolloutExplainsAMinuteWithoutAnyLaunch(int time, String since, boolean explains) {
        ecs.event(-500, NO_INSTANCES);
        ecs.event(-400, "(service web) is unhealthy in (elb web).");
        switch (since) {
            case "a start event" -> ecs.event(-300, PreparedRollout.STARTED);
            case "a pending task" -> ecs.pending(0);
            case "a stopped task" -> ecs.failedToStart(0, 1, "Task stopped by user");
            default -> ecs.event(-300, PreparedRollout.STEADY);
        }

        assertThat(ecs.textAt(time).contains(NO_INSTANCES)).isEqualTo(explains);
    }

    @ParameterizedTest
    @CsvSource({
        "false, 0, false, NO_CAPACITY_CHOSEN",
        "true, 0, false, NO_INSTANCES",
        "false, 1, false, NO_INSTANCES",
        "false, 0, true, NO_INSTANCES"
    })
    void aServiceThatNamesNoCapacityOnAClusterWithoutAnyIsToldSo(
            boolean choosesCapacity, int instances, boolean hasDefault, Cause cause) {
        ecs.settings = ecs.settings.withChoosesCapacity(choosesCapacity);
        ecs.capacity(instances, hasDefault, false);
        ecs.event(0, NO_INSTANCES);

        assertThat(ecs.textAt(1).contains("no LaunchType")).isEqualTo(cause == Cause.NO_CAPACITY_CHOSEN);
        assertThat(ecs.textAt(600))
                .startsWith(cause.headline())
                .contains(NO_INSTANCES)
                .endsWith(cause.fix());
    }
}
