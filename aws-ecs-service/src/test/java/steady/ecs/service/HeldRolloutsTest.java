package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Rollouts that ECS holds up: while tasks drain, and for bakes, hooks and alarms. */
class HeldRolloutsTest {
    private static final String HOOK = "arn:aws:lambda:us-east-1:123456789012:function:smoke-test";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @Test
    void aTaskStuckStoppingSinceBeforeTheRolloutIsNotWaitedFor() {
        fixture.ecs.behave(
                "shop:1", launch -> TaskOutcome.runs().drainingFor(Duration.ofDays(launch.ordinal() == 0 ? 2 : 0)));
        fixture.running(ServiceFixture.BALANCED);
        fixture.call(
                "StopTask",
                "{cluster: 'prod', task: '" + fixture.tasksOf("shop:1").get(0).id() + "'}");
        Instant began = fixture.ecs.now();

        succeeded(fixture.web.update(fargate(ServiceFixture.BALANCED + ", DesiredCount: 3")));

        assertThat(fixture.since(began)).isLessThan(Duration.ofMinutes(8));
    }

    @Test
    void aLongDrainIsNoStall() {
        fixture.ecs.setDeregistrationDelay(Duration.ofMinutes(10));

        succeeded(fixture.deploy(true, ServiceFixture.BALANCED + ", Convergence: {StallSeconds: 120}"));

        assertThat(fixture.tasksOf("shop:1"))
                .noneMatch(task -> List.of("RUNNING", "DEACTIVATING").contains(task.lastStatus()));
    }

    @Test
    void aDrainThatOutlastsAnyDelayNamesTheOldTargetGroup() {
        fixture.running(ServiceFixture.BALANCED);
        fixture.ecs.inject(Fault.STUCK_DRAINING, "shop:2");

        assertThat(failed(
                        fixture.web.update(fargate("TaskDefinition: 'shop:2', Convergence: {StallSeconds: 120}")),
                        "NotStabilized"))
                .contains("old ones are stuck draining from target group tg-a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Strategy: 'BLUE_GREEN', BakeTimeInMinutes: 8",
                "Strategy: 'LINEAR', BakeTimeInMinutes: 0, LinearConfiguration: {StepPercent: 50, StepBakeTimeInMinutes: 8}",
                "Strategy: 'CANARY', BakeTimeInMinutes: 0, CanaryConfiguration: {CanaryPercent: 10, CanaryBakeTimeInMinutes: 8}",
                "Alarms: {AlarmNames: ['errors'], Enable: true, Rollback: true}"
            })
    void followsAStagedRolloutThroughItsBake(String settings) {
        succeeded(fixture.deploy(true, "DeploymentConfiguration: {" + settings + "}, Convergence: {StallSeconds: 90}"));

        assertThat(fixture.since(
                        fixture.ecs.rollouts("web").get(1).completedAt().orElseThrow()))
                .isLessThanOrEqualTo(Duration.ofSeconds(20));
    }

    @Test
    void namesTheHookAndTheStageThatFailed() {
        String service =
                "DeploymentConfiguration: {Strategy: 'BLUE_GREEN', BakeTimeInMinutes: 1, LifecycleHooks: [{HookTargetArn: '"
                        + HOOK
                        + "', RoleArn: 'arn:aws:iam::123456789012:role/hooks', LifecycleStages: ['POST_SCALE_UP']}]}";
        fixture.running(service);
        fixture.ecs.failHook(HOOK);

        assertThat(failed(fixture.web.update(fargate(service + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("hook smoke-test", "POST_SCALE_UP");
    }

    @Test
    void namesTheAlarmThoughTheDeploymentsRecordIsThrottledAtFirst() {
        String service = "DeploymentConfiguration: {Alarms: {AlarmNames: ['errors'], Enable: true, Rollback: true}}";
        fixture.running(service);
        fixture.ecs.after(Duration.ofSeconds(60), () -> {
            fixture.ecs.setAlarm("errors", true);
            fixture.ecs.injectNext("DescribeServiceDeployments", 3, ApiFaults.Kind.THROTTLE);
        });

        assertThat(failed(fixture.web.update(fargate(service + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("alarm errors");
    }

    @Test
    void namesTheAlarmThatFired() {
        String service =
                "DeploymentConfiguration: {Alarms: {AlarmNames: ['latency', 'errors'], Enable: true, Rollback: true}}";
        fixture.running(service);
        fixture.ecs.after(Duration.ofSeconds(60), () -> fixture.ecs.setAlarm("errors", true));

        assertThat(failed(fixture.web.update(fargate(service + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("alarm errors")
                .doesNotContain("latency");
    }
}
