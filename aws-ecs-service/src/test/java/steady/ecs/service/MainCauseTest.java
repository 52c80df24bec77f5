package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** A failure names what most tasks failed of, and blames no task for an ending that has another reason. */
class MainCauseTest {
    private static final String NO_INTERFACE = "Timeout waiting for network interface provisioning to complete.";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @Test
    void oneOddStopAtTheEndDoesNotHideTheMainCause() {
        fixture.ecs.behave(
                "shop:2",
                launch -> launch.ordinal() < 11
                        ? TaskOutcome.outOfMemory(Duration.ofSeconds(10))
                        : TaskOutcome.failsToStart(NO_INTERFACE));

        assertThat(failed(fixture.deploy(false, "DesiredCount: 1, Convergence: {Strikes: 12}"), "NotStabilized"))
                .contains("out of memory (11 tasks in", "Raise the memory")
                .doesNotContain("network interface");
    }

    @Test
    void aStallIsNotBlamedOnOneOldCrash() {
        oneCrashAndThenASlowTask();

        assertThat(failed(fixture.deploy(false, "DesiredCount: 1"), "NotStabilized"))
                .startsWith("The rollout is stuck at 0/1 running, 1 pending")
                .doesNotContain("keeps crashing");
    }

    @Test
    void anOperatorsStopIsNotBlamedOnOneOldCrash() {
        fixture.running("DesiredCount: 1");
        oneCrashAndThenASlowTask();
        fixture.ecs.after(Duration.ofMinutes(5), () -> {
            String arn = fixture.live().get("currentServiceDeployment").asText();
            fixture.call("StopServiceDeployment", "{serviceDeploymentArn: '" + arn + "', stopType: 'ROLLBACK'}");
        });

        assertThat(failed(fixture.web.update(fargate("DesiredCount: 1, TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("by user")
                .doesNotContain("keeps crashing");
    }

    @Test
    void eachFailureIsHeldBackForItsCause() {
        fixture.ecs.inject(Fault.MISSING_ENTRY_POINT, "shop:1");
        Operation create = fixture.web.startCreate(fargate(""));
        create.step();
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.ecs.injectNext("DescribeTaskDefinition", 1, ApiFaults.Kind.THROTTLE);
        assertThat(create.step().message()).isEqualTo("Checking what went wrong");
        fixture.ecs.injectNext("ListTasks", 1, ApiFaults.Kind.THROTTLE);
        assertThat(create.step().message()).startsWith("0/2 running");

        fixture.ecs.advance(Duration.ofMinutes(5));
        fixture.ecs.injectNext("DescribeTaskDefinition", 1, ApiFaults.Kind.THROTTLE);

        assertThat(create.step().message()).isEqualTo("Checking what went wrong");
    }

    private void oneCrashAndThenASlowTask() {
        fixture.ecs.behave(
                "shop:2",
                launch -> launch.ordinal() == 0
                        ? TaskOutcome.exits(1, Duration.ofSeconds(5))
                        : TaskOutcome.runs().pullingFor(Duration.ofHours(2)));
    }
}
