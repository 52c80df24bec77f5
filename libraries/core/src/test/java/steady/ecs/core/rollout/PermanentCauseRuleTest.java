package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermanentCauseRuleTest {
    private static final String NO_IMAGE = "CannotPullContainerError: shop:v2: not found";
    private static final String OVER_QUOTA =
            "(service web) was unable to place a task. Reason: The requested CPU configuration is above your limit.";

    private final PreparedRollout ecs = new PreparedRollout();

    @Test
    void theFirstTaskWithAPermanentCauseFailsTheRollout() {
        ecs.failedToStart(0, 20, PreparedRollout.NO_START);
        assertThat(ecs.outcomeAt(20)).isEqualTo("Waiting");

        ecs.failedToStart(0, 25, NO_IMAGE);

        assertThat(ecs.pollAt(25)).isInstanceOfSatisfying(Verdict.Failed.class, failed -> {
            assertThat(failed.reason()).isEqualTo(new Reason.PermanentCause());
            assertThat(failed.cause().code()).isEqualTo("image-not-found");
        });
    }

    @Test
    void theCauseIsNotPermanentOnceAnyTaskHasRun() {
        ecs.running(10);
        ecs.pollAt(10);
        ecs.live.clear();
        ecs.failedToStart(0, 25, NO_IMAGE);

        assertThat(ecs.outcomeAt(25)).isEqualTo("Waiting");
    }

    @Test
    void tasksOfOtherDeploymentsAndOfEarlierRolloutsAreIgnored() {
        ecs.failedToStart(0, 25, NO_IMAGE).startedBy(PreparedRollout.OLD);
        ecs.failedToStart(-1, 25, NO_IMAGE);

        assertThat(ecs.textAt(25)).isEqualTo("0/2 running");
    }

    @Test
    void nothingFailsEarlyWithoutFailFast() {
        ecs.settings = ecs.settings.withFailFast(false);
        ecs.failedToStart(0, 25, NO_IMAGE);

        assertThat(ecs.outcomeAt(100_000)).isEqualTo("Waiting");
    }

    @ParameterizedTest
    @CsvSource({"0, , PermanentCause", "1, 0, PermanentCause", "0, 0, Waiting", "1, 1, Waiting"})
    void anEventCountsOnlyIfNoOtherDeploymentCouldHaveCausedIt(int ourFailures, Integer oldFailures, String outcome) {
        ecs.ours.failedTasks(ourFailures);
        if (oldFailures != null) {
            ecs.oldDeployment(2).failedTasks(oldFailures);
        }
        ecs.event(5, OVER_QUOTA);

        assertThat(ecs.outcomeAt(10)).isEqualTo(outcome);
    }

    @Test
    void anImageThatEcrLacksMayBeAReplicaThatHasYetToArrive() {
        String reason = "CannotPullContainerError: 123456789012.dkr.ecr.us-east-1.amazonaws.com/shop:v2: not found";
        ecs.failedToStart(0, 25, reason);
        ecs.failedToStart(180, 205, reason);
        assertThat(ecs.outcomeAt(205)).isEqualTo("Waiting");

        ecs.failedToStart(210, 235, reason);

        assertThat(ecs.textAt(235)).contains("does not exist", "3 tasks");
    }
}
