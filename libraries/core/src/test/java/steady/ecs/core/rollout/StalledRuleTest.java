package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_INSTANCES;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.core.diagnosis.Cause;

class StalledRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    @Test
    void failsThirtyMinutesAfterTheLastProgress() {
        ecs.pending(0);
        ecs.event(5, PreparedRollout.STARTED);
        ecs.pollAt(10);

        assertThat(((Verdict.Waiting) ecs.pollAt(1800)).nextDecisionIn()).contains(Duration.ofSeconds(10));
        ecs.assertChangesAt(1810, "Stalled");
        assertThat(ecs.textAt(1810))
                .isEqualTo(
                        "The rollout is stuck at 0/2 running, 1 pending (no progress for 30 min; last event: (service web) has started 1 tasks.). Look at the service's tasks and events, or raise Convergence.StallSeconds.");
    }

    @Test
    void saysWhenTheStoppedTasksCouldNotBeRead() {
        ecs.onEachPoll(snapshot -> snapshot.withStopped(Optional.empty()));

        assertThat(ecs.textAt(1800)).contains("(no progress for 30 min; the stopped tasks could not be read)");
    }

    @Test
    void drainingGetsTheLongestTimeThatADrainCanTake() {
        ecs.behindALoadBalancer();
        ecs.event(
                -500,
                "deregistered 1 targets in (target-group arn:aws:elasticloadbalancing:r:1:targetgroup/tg-left/02)");
        ecs.running(2, 0);
        ecs.oldDeployment(0);
        ecs.oldTask(100, "DEACTIVATING");

        assertThat(ecs.textAt(100)).isEqualTo("2/2 running; old tasks draining from target group tg-a");
        ecs.assertChangesAt(100 + 1800 + 3720, "Stalled");
        assertThat(ecs.textAt(5620))
                .startsWith(
                        "The new tasks are running, but the old ones are stuck draining from target group tg-a (no progress for 92 min).");
    }

    @ParameterizedTest
    @CsvSource({"0, 1, false, 1900", "1, 1, false, 1800", "0, 1, true, 1800", "0, 0, false, 1800"})
    void theHealthCheckGracePeriodIsAddedWhileNewTasksRunAndNoneHasFailed(
            int alreadyRunning, int running, boolean crashed, int deadline) {
        ecs.service.healthCheckGracePeriodSeconds(100);
        ecs.rollout = ecs.rollout.withAlreadyRunning(alreadyRunning);
        ecs.running(running, -5);
        if (crashed) {
            ecs.exited(0, 0, 1);
        }
        ecs.pollAt(0);

        ecs.assertChangesAt(deadline, "Stalled");
    }

    @ParameterizedTest
    @CsvSource({"COMPLETED, Waiting", "IN_PROGRESS, Stalled"})
    void aCompletedDeploymentWhoseTasksOnlyNeedTimeIsNotStalled(String state, String outcome) {
        ecs.settings = ecs.settings.withStall(Duration.ofSeconds(10));
        ecs.ours.rolloutState(state);
        ecs.running(2, 0);
        ecs.pollAt(0);

        assertThat(ecs.outcomeAt(20)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"11, 0, NO_INSTANCES", "10, 0, EXITED", "11, 2, STALLED"})
    void namesTheLaterOfTheLastStrikeAndAPlacementFailureThatStillMatters(int placementAt, int running, Cause cause) {
        ecs.exited(0, 10, 1);
        ecs.event(placementAt, NO_INSTANCES);
        ecs.running(running, -5);
        ecs.pollAt(20);

        assertThat(((Verdict.Failed) ecs.pollAt(2000)).cause()).isEqualTo(cause);
    }

    @Test
    void fallsBackOnAFailureEvent() {
        ecs.event(1, "(service web) (port 80) is unhealthy in (elb web).");
        ecs.event(2, "(service web) (deployment ecs-svc/1) deployment failed.");

        assertThat(ecs.textAt(1800))
                .startsWith(
                        "Tasks keep failing the load balancer's health checks: (service web) (port 80) is unhealthy in (elb web) (no progress for 30 min, 0/2 running).");
    }

    @Test
    void aPendingCountBeyondTheDesiredOneIsNoProgress() {
        ecs.settings = ecs.settings.withStall(Duration.ofSeconds(150));
        for (int time = 0; time < 160; time += 10) {
            ecs.pending(time);
            assertThat(ecs.outcomeAt(time)).isEqualTo("Waiting");
        }
        ecs.pending(160);

        assertThat(ecs.outcomeAt(160)).isEqualTo("Stalled");
    }

    @ParameterizedTest
    @CsvSource({"1160, EXITED", "1159, STALLED"})
    void blamesTasksThatAreBeingReplacedOnlyIfOneHasFailedLately(int lastCrashAt, Cause cause) {
        ecs.exited(0, 0, 1);
        ecs.exited(lastCrashAt - 10, lastCrashAt, 1);
        ecs.pending(1700);
        ecs.settings = ecs.settings.withStrikes(100);
        ecs.state = RolloutState.atStartOf(ecs.rollout.withAlreadyRunning(1));

        assertThat(((Verdict.Failed) ecs.pollAt(1800)).cause()).isEqualTo(cause);
    }
}
