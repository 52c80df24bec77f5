package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaleReadRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource({"2, 329, NotShown", "2, 330, Waiting", "1, 0, Waiting", ", 0, Waiting"})
    void aReadWithTheCountThatWeReplacedIsStaleAtFirst(Integer countBefore, int time, String outcome) {
        ecs.rollout = ecs.rollout.withDesiredBefore(countBefore);

        assertThat(ecs.outcomeAt(time)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"-1, NotShown", "0, Converged"})
    void aDeploymentThatWasCompletedBeforeTheReturnToItIsStale(int updatedAt, String outcome) {
        ecs.rollout = ecs.rollout.withResumedAt(PreparedRollout.at(0));
        ecs.ours.rolloutState("COMPLETED").updatedAt(PreparedRollout.at(updatedAt));
        ecs.running(2, -500);

        assertThat(ecs.outcomeAt(60)).isEqualTo(outcome);
    }

    @Test
    void aReadWithoutOurDeploymentIsStaleAtFirstAndIsNoProgress() {
        ecs.deployments.clear();

        assertThat(ecs.textAt(329)).isEqualTo("Waiting for ECS to show the deployment");
        assertThat(ecs.state.progress()).isEqualTo(Progress.atStartOf(ecs.rollout));
        assertThat(ecs.textAt(330)).isEqualTo("0/2 running");
    }

    @ParameterizedTest
    @CsvSource({"true, 0, 329, NotShown", "true, 0, 330, Converged", "true, 3, 0, Waiting", "false, 0, 0, Converged"})
    void afterAChangeOfCountAnyLowerCountMayBeStale(boolean onlyTheCount, int count, int time, String outcome) {
        ecs.rollout = ecs.rollout.withDesiredBefore(1).withDeploymentWasComplete(onlyTheCount);
        ecs.service.desiredCount(count);

        assertThat(ecs.outcomeAt(time)).isEqualTo(outcome);
    }
}
