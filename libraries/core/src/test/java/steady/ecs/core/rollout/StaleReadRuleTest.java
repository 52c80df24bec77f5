package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaleReadRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource({"2, 179, NotShown", "2, 180, Waiting", "1, 0, Waiting", ", 0, Waiting"})
    void aReadWithTheCountThatWeReplacedIsStaleForThreeMinutes(Integer countBefore, int time, String outcome) {
        ecs.rollout = ecs.rollout.withDesiredBefore(countBefore);

        assertThat(ecs.outcomeAt(time)).isEqualTo(outcome);
    }

    @Test
    void aReadWithoutOurDeploymentIsStaleForThreeMinutesAndIsNoProgress() {
        ecs.deployments.clear();

        assertThat(ecs.textAt(179)).isEqualTo("Waiting for ECS to show the deployment");
        assertThat(ecs.state.progress()).isEqualTo(Progress.atStartOf(ecs.rollout));
        assertThat(ecs.textAt(180)).isEqualTo("0/2 running");
    }
}
