package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.TaskOutcome;

class EarlySuccessTest extends SimulatorTestBase {
    @ParameterizedTest
    @CsvSource({"BLOCKING, 0", "DEFERRED, 2"})
    void aDeploymentCompletesBelowItsCountAndTheRestFollows(String cleanup, int oldRunningAtCompletion) {
        createSteady("desiredCount: 4");
        account.behave(v2, launch -> TaskOutcome.runs().pullingFor(Duration.ofMinutes(launch.ordinal() < 2 ? 0 : 10)));

        update("taskDefinition: 'web:2', "
                + criteria("enable: true, healthyPercent: 50, sourceServiceRevisionCleanup: '" + cleanup + "'"));
        await(() -> lastRollout().completedAt().isPresent());

        Instant completed = lastRollout().completedAt().orElseThrow();
        assertThat(primary().runningCount()).isEqualTo(2);
        assertThat(account.tasks())
                .filteredOn(task -> task.taskDefinition().equals(v1)
                        && task.stoppingAt().filter(completed::isAfter).isEmpty())
                .hasSizeBetween(oldRunningAtCompletion, 2 * oldRunningAtCompletion);
        awaitSteady();
        assertThat(running()).extracting(TaskRecord::taskDefinition).containsExactly(v2, v2, v2, v2);
    }

    @Test
    void enabledCriteriaNeedBothOtherMembers() {
        assertInvalid(() -> create(criteria("enable: true, healthyPercent: 50")), "are required");
        assertInvalid(() -> create(criteria("healthyPercent: 50")), "enable is required");
    }

    private static String criteria(String members) {
        return "deploymentConfiguration: {minimumHealthyPercent: 50, earlySuccessCriteria: {" + members + "}}";
    }
}
