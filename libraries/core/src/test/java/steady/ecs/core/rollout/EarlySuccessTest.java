package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EarlySuccessTest {
    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource({
        "true, 50, 10, 5",
        "true, 51, 10, 6",
        "true, 0, 10, 1",
        "true, 50, 0, 0",
        "true, , 10, 10",
        "false, 50, 10, 10"
    })
    void theHealthyShareIsRoundedUpAndIsAtLeastOneTask(boolean enable, Integer percent, int count, int needed) {
        ecs.wants(count);
        criteria(enable, percent, "BLOCKING");

        assertThat(ecs.viewAt(0).needed()).isEqualTo(needed);
    }

    @ParameterizedTest
    @CsvSource({"DEFERRED, COMPLETED, Converged", "BLOCKING, COMPLETED, Waiting", "DEFERRED, IN_PROGRESS, Waiting"})
    void ecsMustHaveCompletedAndOnlyADeferredCleanupMayLeaveOldTasks(String cleanup, String state, String outcome) {
        criteria(true, 50, cleanup);
        ecs.ours.rolloutState(state);
        ecs.running(0);
        ecs.oldDeployment(2);

        assertThat(ecs.outcomeAt(40)).isEqualTo(outcome);
    }

    @Test
    void aLowShareDoesNotLowerTheStrikeLimit() {
        ecs.wants(10);
        criteria(true, 10, "DEFERRED");
        IntStream.range(0, 9).forEach(each -> ecs.exited(each * 100, each * 100 + 10, 1));

        assertThat(ecs.outcomeAt(900)).isEqualTo("Waiting");
    }

    private void criteria(boolean enable, Integer percent, String cleanup) {
        ecs.service.deploymentConfiguration(settings -> settings.earlySuccessCriteria(
                criteria -> criteria.enable(enable).healthyPercent(percent).sourceServiceRevisionCleanup(cleanup)));
    }
}
