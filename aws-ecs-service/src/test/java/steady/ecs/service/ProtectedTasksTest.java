package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Old tasks under scale-in protection hold a rollout on purpose. */
class ProtectedTasksTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @ParameterizedTest
    @ValueSource(strings = {"", "DeploymentConfiguration: {MinimumHealthyPercent: 50, MaximumPercent: 100}"})
    void theUpdateWaitsForThemAndSaysSo(String limits) {
        protectOldTasksFor(Duration.ofHours(2), limits);
        Operation update = fixture.web.startUpdate(fargate(limits).put("TaskDefinition", "shop:2"));

        succeeded(update.run());

        assertThat(fixture.tasksOf("shop:1")).noneMatch(TaskRecord::isRunning);
        assertThat(update.events().get(update.events().size() / 2).reply().message())
                .contains("waiting for 2 old tasks under scale-in protection")
                .doesNotContain("draining");
    }

    @Test
    void theTimeLimitNamesTheProtection() {
        protectOldTasksFor(Duration.ofHours(48), "");
        Operation update = fixture.web.startUpdate(fargate("TaskDefinition: 'shop:2'"));
        while (!update.isDone()) {
            update.step();
            fixture.ecs.advance(Duration.ofMinutes(update.events().size() < 20 ? 0 : 4));
        }

        assertThat(failed(update.result(), "NotStabilized")).contains("time limit", "scale-in protection");
    }

    @Test
    void theHoldOutlastsAnUpdateThatWasCancelled() {
        protectOldTasksFor(Duration.ofHours(3), "");
        fixture.outOfBand("taskDefinition: 'shop:2'");
        fixture.ecs.advance(Duration.ofMinutes(10));

        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:2'")));
    }

    @Test
    void servingDoesNotWaitForThem() {
        String serving = "Convergence: {WaitFor: 'SERVING'}";
        protectOldTasksFor(Duration.ofHours(2), serving);

        succeeded(fixture.web.update(fargate(serving + ", TaskDefinition: 'shop:2'")));

        assertThat(fixture.tasksOf("shop:1")).allMatch(TaskRecord::isRunning);
    }

    @Test
    void newTasksThatCrashDuringTheHoldStillFailIt() {
        protectOldTasksFor(Duration.ofHours(10), "");
        fixture.ecs.behave("shop:2", launch -> TaskOutcome.exits(1, Duration.ofMinutes(4)));
        Instant began = fixture.ecs.now();

        assertThat(failed(fixture.web.update(fargate("TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("exit code 1");
        assertThat(fixture.since(began)).isLessThan(Duration.ofMinutes(30));
    }

    private void protectOldTasksFor(Duration duration, String properties) {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().protectedFor(duration));
        fixture.running(properties);
    }
}
