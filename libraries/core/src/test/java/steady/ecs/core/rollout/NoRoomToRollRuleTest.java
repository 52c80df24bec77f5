package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.ecs.model.Deployment;

class NoRoomToRollRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();
    private final Deployment.Builder old = ecs.oldDeployment(2);

    NoRoomToRollRuleTest() {
        ecs.service.deploymentConfiguration(
                settings -> settings.minimumHealthyPercent(100).maximumPercent(100));
        ecs.event(
                5, "(service web) was unable to stop or start tasks during a deployment because of its configuration.");
    }

    @Test
    void failsWithTheNumbers() {
        assertThat(ecs.textAt(10))
                .isEqualTo(
                        "ECS may neither add a task nor stop one: at a count of 2, MinimumHealthyPercent 100 keeps at least 2 and MaximumPercent 100 allows at most 2. Raise MaximumPercent or lower MinimumHealthyPercent.");
    }

    @ParameterizedTest
    @CsvSource({"51, 149, NoRoomToRoll", "50, 149, Waiting", "51, 150, Waiting", "100, , Waiting", ", 100, Waiting"})
    void thePercentagesMustLeaveNoRoomAfterRounding(Integer minimum, Integer maximum, String outcome) {
        ecs.service.deploymentConfiguration(
                settings -> settings.minimumHealthyPercent(minimum).maximumPercent(maximum));

        assertThat(ecs.outcomeAt(10)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @ValueSource(strings = {"another event", "a pending task", "a draining task", "no old task", "a daemon"})
    void waitsWith(String circumstance) {
        switch (circumstance) {
            case "another event" ->
                ecs.events.replaceAll(event ->
                        event.toBuilder().message(PreparedRollout.NO_INSTANCES).build());
            case "a pending task" -> ecs.pending(5);
            case "a draining task" -> ecs.oldTask(5, "DEACTIVATING");
            case "no old task" -> old.runningCount(0);
            default -> ecs.service.schedulingStrategy("DAEMON");
        }

        assertThat(ecs.outcomeAt(10)).isEqualTo("Waiting");
    }
}
