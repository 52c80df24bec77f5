package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

class LaunchPaceTest extends SimulatorTestBase {
    @Test
    void aCrashedTaskIsLaunchedAgainEverySixtyToEightySeconds() {
        account.inject(Fault.CRASH_LOOP, v1);
        create("desiredCount: 1");
        pass(900);

        List<TaskRecord> tasks = account.tasks();
        assertThat(IntStream.range(1, tasks.size())
                        .mapToObj(index -> Duration.between(
                                        tasks.get(index - 1).createdAt(),
                                        tasks.get(index).createdAt())
                                .toSeconds()))
                .hasSizeGreaterThan(10)
                .allSatisfy(seconds -> assertThat(seconds).isBetween(60L, 80L));
    }

    @Test
    void oneTaskStartsAheadOfTheRest() {
        create("desiredCount: 5");

        pass(20);
        assertThat(account.tasks()).hasSize(1);
        pass(20);
        assertThat(account.tasks()).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"image: 'app@sha256:0123'", "image: 'app:v1', versionConsistency: 'disabled'"})
    void tasksStartTogetherWhenNoTagNeedsResolving(String image) {
        String revision = register("containerDefinitions: [{name: 'app', " + image + "}]");

        create("desiredCount: 5, taskDefinition: '" + revision + "'");
        pass(5);

        assertThat(account.tasks()).hasSize(5);
    }

    @Test
    void backoffGrowsToTwentySevenMinutes() {
        assertThat(minutesOfBackoff(1)).containsExactly(0L, 3L, 6L, 12L, 24L, 27L, 27L);
    }

    @Test
    void backoffGrowsFasterOnceTasksFailTogether() {
        assertThat(minutesOfBackoff(10)).containsExactly(0L, 3L, 6L, 24L, 27L, 27L, 27L);
        assertThat(account.tasks()).hasSize(3 + 5 * 10);
    }

    @Test
    void aTaskThatRunsEndsTheBackoff() {
        account.behave(
                v1,
                launch -> launch.ordinal() == 2 || launch.ordinal() > 3
                        ? TaskOutcome.runs()
                        : TaskOutcome.failsToStart("Timeout waiting for network interface provisioning to complete."));
        create("");
        await(() -> account.tasks().size() == 4);

        assertThat(await(() -> account.tasks().size() == 5)).isLessThan(60);
    }

    /** The waits between a failed task and the next launch, over two hours. */
    private List<Long> minutesOfBackoff(int desired) {
        account.inject(Fault.ACCESS_DENIED, v1);
        create("desiredCount: " + desired);
        pass(2 * 3600 + 300);
        List<TaskRecord> tasks = account.tasks();
        return IntStream.range(1, tasks.size())
                .mapToObj(index -> Duration.between(
                        tasks.get(index - 1).stoppingAt().orElseThrow(),
                        tasks.get(index).createdAt()))
                .filter(wait -> !wait.isNegative())
                .map(wait -> Math.round(wait.toSeconds() / 60.0))
                .toList();
    }
}
