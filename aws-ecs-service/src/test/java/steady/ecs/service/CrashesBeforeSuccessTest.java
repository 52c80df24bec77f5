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
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** No way to success passes over a failed task that no later task has outlived. */
class CrashesBeforeSuccessTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @ParameterizedTest
    @CsvSource({"330, 400", "700, 800"})
    void tasksThatCrashWhileTheOldOnesDrainFailTheUpdate(int lifetime, int drain) {
        fixture.ecs.setDeregistrationDelay(Duration.ofSeconds(drain));
        fixture.ecs.behave("shop:2", launch -> TaskOutcome.exits(1, Duration.ofSeconds(lifetime)));

        assertThat(failed(fixture.deploy(true, ServiceFixture.BALANCED), "NotStabilized"))
                .contains("keeps crashing: exit code 1");
    }

    @Test
    void tasksThatTurnUnhealthyWhileTheOldOnesDrainFailTheUpdate() {
        fixture.ecs.setDeregistrationDelay(Duration.ofSeconds(600));
        fixture.ecs.behave(
                "shop:2",
                launch -> TaskOutcome.turnsUnhealthy(TaskOutcome.Check.LOAD_BALANCER, Duration.ofSeconds(400)));

        assertThat(failed(fixture.deploy(true, ServiceFixture.BALANCED), "NotStabilized"))
                .contains("load balancer's health checks");
    }

    @Test
    void oneLateCrashOnlyDelaysSuccessUntilItsReplacementHasOutlivedIt() {
        fixture.ecs.setDeregistrationDelay(Duration.ofSeconds(400));
        fixture.ecs.behave(
                "shop:2",
                launch -> launch.ordinal() == 0 ? TaskOutcome.exits(1, Duration.ofSeconds(330)) : TaskOutcome.runs());

        succeeded(fixture.deploy(true, ServiceFixture.BALANCED));

        assertThat(fixture.runningTasks())
                .allMatch(task -> fixture.since(task.startedAt().orElseThrow()).toSeconds() > 330);
    }

    @ParameterizedTest
    @CsvSource({"CRASH_LOOP, true, exit code 1", "CRASH_LOOP, false, exit code 1", "ACCESS_DENIED, true, secret"})
    void aCountOfZeroDoesNotAnswerFailedTasks(Fault fault, boolean failFast, String cause) {
        String settings = "Convergence: {FailFast: " + failFast + "}";
        fixture.running(settings);
        fixture.ecs.inject(fault, "shop:2");
        fixture.ecs.after(Duration.ofSeconds(130), () -> fixture.outOfBand("desiredCount: 0"));

        assertThat(failed(fixture.web.update(fargate(settings + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains(cause, "the desired count was set to 0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSoakThatAnotherDeploymentCutsShortFailsOnlyAfterCrashes(boolean crashes) {
        String soak = "Convergence: {SoakSeconds: 1800}";
        fixture.running("");
        fixture.ecs.behave(
                "shop:2", launch -> crashes ? TaskOutcome.exits(1, Duration.ofMinutes(7)) : TaskOutcome.runs());
        fixture.ecs.after(Duration.ofMinutes(10), () -> fixture.outOfBand("taskDefinition: 'shop:1'"));

        Reply reply = fixture.web.update(fargate(soak + ", TaskDefinition: 'shop:2'"));

        if (crashes) {
            assertThat(failed(reply, "NotStabilized"))
                    .contains("Another deployment", "shop:1", "2 tasks", "exit code 1");
        } else {
            succeeded(reply);
        }
    }
}
