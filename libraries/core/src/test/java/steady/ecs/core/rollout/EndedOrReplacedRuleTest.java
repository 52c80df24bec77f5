package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.OLD;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.core.diagnosis.Cause;

class EndedOrReplacedRuleTest {
    private static final String BREAKER = "ECS deployment circuit breaker: tasks failed to start";
    private static final String RETURN = "ECS deployment circuit breaker: rolling back to deploymentId ecs-svc/1";

    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ECS deployment circuit breaker: tasks failed to start | CIRCUIT_BREAKER | ECS deployment circuit breaker: tasks failed to start
            ECS deployment: alarm detected                        | ALARM_TRIGGERED | ECS deployment: alarm detected
            Something new                                         | CIRCUIT_BREAKER | Something new
            ''                                                    | CIRCUIT_BREAKER | ECS gave no reason
            """)
    void aFailedDeploymentFailsWithItsReason(String reason, Cause cause, String quote) {
        ecs.ours.rolloutState("FAILED").rolloutStateReason(reason);

        assertThat(ecs.textAt(1)).isEqualTo(cause.headline() + ": " + quote + ". " + cause.fix());
    }

    @Test
    void aTrippedBreakerIsExplainedByTheTasks() {
        ecs.exited(10, 20, 1);
        ecs.ours.rolloutState("FAILED").rolloutStateReason(BREAKER);

        assertThat(ecs.textAt(30))
                .startsWith("Container \"app\" keeps crashing: exit code 1 (task 00000001; ECS ended the deployment: "
                        + BREAKER + ").");
    }

    @ParameterizedTest
    @CsvSource({"alarm detected, An alarm failed", "lifecycle hook failed, A lifecycle hook failed"})
    void anAlarmOrAHookIsTheCauseEvenIfTasksHaveFailed(String reason, String headline) {
        ecs.exited(10, 20, 1);
        ecs.ours.rolloutState("FAILED").rolloutStateReason(reason);

        assertThat(ecs.textAt(30)).startsWith(headline).doesNotContain("exit code");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0  | (service web) (deployment ecs-svc/2) deployment failed: tasks failed to start. | EndedByEcs
            -1 | (service web) (deployment ecs-svc/2) deployment failed: tasks failed to start. | Waiting
            5  | (service web) (deployment ecs-svc/1) deployment failed: tasks failed to start. | Waiting
            5  | (service web) (deployment ecs-svc/2) rolling back to deployment ecs-svc/2.     | Waiting
            5  | (service web) (deployment ecs-svc/2) is unhealthy in (elb web).                | Waiting
            """)
    void onlyAnEventThatFailsOurOwnDeploymentCounts(int time, String message, String outcome) {
        ecs.event(time, message);

        assertThat(ecs.outcomeAt(10)).isEqualTo(outcome);
    }

    @Test
    void aNewerDeploymentReplacesOurs() {
        ecs.exited(1, 5, 3);
        ecs.ours.status("ACTIVE");
        ecs.otherDeployment("ecs-svc/3", "PRIMARY", 1);

        assertThat(ecs.textAt(10))
                .isEqualTo(
                        "Another deployment, ecs-svc/3 of task definition shop:9, replaced this one (ecs-svc/2) before it finished; last stop: exit code 3. Deploy from one place at a time.");
    }

    @Test
    void aFailureOfOursComesBeforeItsReplacement() {
        ecs.ours.status("ACTIVE").rolloutState("FAILED");
        ecs.otherDeployment("ecs-svc/3", "PRIMARY", 1);

        assertThat(ecs.outcomeAt(10)).isEqualTo("EndedByEcs");
    }

    @Test
    void aDeploymentDuringTheSoakLeavesOursConverged() {
        ecs.settings = ecs.settings.withSoak(Duration.ofHours(1));
        ecs.running(2, 0);
        ecs.ours.rolloutState("COMPLETED");
        assertThat(ecs.outcomeAt(40)).isEqualTo("Soaking");

        ecs.ours.status("ACTIVE");
        ecs.otherDeployment("ecs-svc/3", "PRIMARY", 45);

        assertThat(ecs.outcomeAt(50)).isEqualTo("Converged");
    }

    @Test
    void anOlderPrimaryDeploymentIsAStaleReadAtFirst() {
        ecs.deployments.clear();
        ecs.otherDeployment(OLD, "PRIMARY", -1000);

        assertThat(ecs.pollAt(329)).isEqualTo(Verdict.NotShown.DEPLOYMENT);
        assertThat(ecs.textAt(330))
                .startsWith("ECS rolled the deployment back: the service is back on deployment ecs-svc/1.");
    }

    @ParameterizedTest
    @CsvSource({
        "true,  PRIMARY, -1000, IN_PROGRESS, EndedByEcs",
        "true,  PRIMARY, -1000, COMPLETED,   NotShown",
        "true,  PRIMARY, -1000, FAILED,      NotShown",
        "true,  ACTIVE,  -1000, IN_PROGRESS, NotShown",
        "false, PRIMARY, -1000, IN_PROGRESS, NotShown",
        "false, PRIMARY, 5,     IN_PROGRESS, EndedByEcs",
    })
    void aReturnToAnotherDeploymentFailsOursUnlessTheReadMayPredateIt(
            boolean showsOurs, String status, int createdAt, String state, String outcome) {
        ecs.ours.status("ACTIVE");
        ecs.deployments.removeIf(ours -> !showsOurs);
        ecs.otherDeployment(OLD, status, createdAt).rolloutState(state).rolloutStateReason(RETURN);

        assertThat(ecs.outcomeAt(10)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "STOPPED, false, EndedByEcs",
        "ROLLBACK_IN_PROGRESS, false, EndedByEcs",
        "STOPPED, true, Waiting",
        "IN_PROGRESS, false, Waiting"
    })
    void theServiceDeploymentDecidesUnlessItEndedBeforeThisRollout(String status, boolean wasComplete, String outcome) {
        ecs.rollout = ecs.rollout.withDeploymentWasComplete(wasComplete);
        ecs.serviceDeployment(deployment -> deployment.status(status));

        assertThat(ecs.outcomeAt(10)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"100, Replaced", "2000, Converged"})
    void aDeploymentDuringTheSoakFailsOursAfterACrashThatNoTaskHasOutlived(int replacedAt, String outcome) {
        ecs.settings = ecs.settings.withSoak(Duration.ofHours(1));
        ecs.running(2, 0);
        ecs.ours.rolloutState("COMPLETED");
        ecs.pollAt(40);
        ecs.exited(0, 90, 1);

        ecs.ours.status("ACTIVE");
        ecs.otherDeployment("ecs-svc/3", "PRIMARY", replacedAt);

        assertThat(ecs.outcomeAt(replacedAt)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"1, 30, ROLLED_BACK", "2, 650, EXITED", "2, 651, ROLLED_BACK"})
    void aStopIsBlamedOnTheTasksOnlyIfSeveralWereFailingAtTheTime(int crashes, int stoppedAt, Cause cause) {
        IntStream.range(0, crashes).forEach(each -> ecs.exited(0, 10, 1));
        ecs.serviceDeployment(deployment -> deployment
                .status("ROLLBACK_REQUESTED")
                .rollback(rollback -> rollback.reason("Service deployment rolled back by user.")));

        assertThat(((Verdict.Failed) ecs.pollAt(stoppedAt)).cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({"0, Converged", "1, ScaledToZero"})
    void aCountOfZeroFailsARolloutWhoseTasksWereFailing(int crashes, String outcome) {
        IntStream.range(0, crashes).forEach(each -> ecs.exited(0, 10, 1));
        ecs.service.desiredCount(0);

        assertThat(ecs.outcomeAt(20)).isEqualTo(outcome);
    }
}
