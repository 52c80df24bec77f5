package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** EarlySuccessCriteria let ECS complete a deployment below the full count, or before the old tasks have gone. */
class EarlySuccessTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @ParameterizedTest
    @ValueSource(strings = {"BLOCKING", "DEFERRED"})
    void theHealthyShareIsEnough(String cleanup) {
        fixture.running(service(50, cleanup));
        fixture.ecs.behave(
                "shop:2", launch -> TaskOutcome.runs().pullingFor(Duration.ofHours(launch.ordinal() < 2 ? 0 : 2)));

        succeeded(fixture.web.update(fargate(service(50, cleanup) + ", TaskDefinition: 'shop:2'")));

        assertThat(fixture.tasksOf("shop:2")).filteredOn(TaskRecord::isRunning).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"BLOCKING, false", "DEFERRED, true"})
    void onlyADeferredCleanupLeavesOldTasksBehind(String cleanup, boolean oldTasksRemain) {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().protectedFor(Duration.ofMinutes(30)));
        fixture.running(service(100, cleanup));

        succeeded(fixture.web.update(fargate(service(100, cleanup) + ", TaskDefinition: 'shop:2'")));

        assertThat(fixture.tasksOf("shop:1").stream().anyMatch(TaskRecord::isRunning))
                .isEqualTo(oldTasksRemain);
    }

    @Test
    void aCrashLoopStillFails() {
        fixture.running(service(50, "DEFERRED"));
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");

        assertThat(failed(
                        fixture.web.update(fargate(service(50, "DEFERRED") + ", TaskDefinition: 'shop:2'")),
                        "NotStabilized"))
                .contains("exit code 1");
    }

    @Test
    void aChangeOfCountIsNoDeploymentAndNeedsEveryTask() {
        fixture.running(service(50, "DEFERRED"));

        succeeded(fixture.web.update(fargate(service(50, "DEFERRED")).put("DesiredCount", 6)));

        assertThat(fixture.runningTasks()).hasSize(6);
    }

    private static String service(int percent, String cleanup) {
        return "DesiredCount: 4, DeploymentConfiguration: {MinimumHealthyPercent: 50, EarlySuccessCriteria: {Enable: true,"
                + " HealthyPercent: " + percent + ", SourceServiceRevisionCleanup: '" + cleanup + "'}}";
    }
}
