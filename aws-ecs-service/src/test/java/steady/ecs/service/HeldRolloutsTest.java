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
    private final ServiceFixture shop = new ServiceFixture();

    @Test
    void aTaskStuckStoppingSinceBeforeTheRolloutIsNotWaitedFor() {
        shop.ecs.behave(
                "shop:1", launch -> TaskOutcome.runs().drainingFor(Duration.ofDays(launch.ordinal() == 0 ? 2 : 0)));
        shop.running(ServiceFixture.BALANCED);
        shop.call(
                "StopTask",
                "{cluster: 'prod', task: '" + shop.tasksOf("shop:1").get(0).id() + "'}");
        Instant began = shop.ecs.now();

        succeeded(shop.web.update(fargate(ServiceFixture.BALANCED + ", DesiredCount: 3")));

        assertThat(shop.since(began)).isLessThan(Duration.ofMinutes(8));
    }

    @Test
    void aLongDrainIsNoStall() {
        shop.ecs.setDeregistrationDelay(Duration.ofMinutes(10));

        succeeded(shop.deploy(true, ServiceFixture.BALANCED + ", Convergence: {StallSeconds: 120}"));

        assertThat(shop.tasksOf("shop:1"))
                .noneMatch(task -> List.of("RUNNING", "DEACTIVATING").contains(task.lastStatus()));
    }

    @Test
    void aDrainThatOutlastsAnyDelayNamesTheOldTargetGroup() {
        shop.running(ServiceFixture.BALANCED);
        shop.ecs.inject(Fault.STUCK_DRAINING, "shop:2");

        assertThat(failed(
                        shop.web.update(fargate("TaskDefinition: 'shop:2', Convergence: {StallSeconds: 120}")),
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
        succeeded(shop.deploy(true, "DeploymentConfiguration: {" + settings + "}, Convergence: {StallSeconds: 90}"));

        assertThat(shop.since(shop.ecs.rollouts("web").get(1).completedAt().orElseThrow()))
                .isLessThanOrEqualTo(Duration.ofSeconds(20));
    }

    @Test
    void namesTheHookAndTheStageThatFailed() {
        String service =
                "DeploymentConfiguration: {Strategy: 'BLUE_GREEN', BakeTimeInMinutes: 1, LifecycleHooks: [{HookTargetArn: '"
                        + HOOK
                        + "', RoleArn: 'arn:aws:iam::123456789012:role/hooks', LifecycleStages: ['POST_SCALE_UP']}]}";
        shop.running(service);
        shop.ecs.failHook(HOOK);

        assertThat(failed(shop.web.update(fargate(service + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("hook smoke-test", "POST_SCALE_UP");
    }

    @Test
    void namesTheAlarmThoughTheDeploymentsRecordIsThrottledAtFirst() {
        String service = "DeploymentConfiguration: {Alarms: {AlarmNames: ['errors'], Enable: true, Rollback: true}}";
        shop.running(service);
        shop.ecs.after(Duration.ofSeconds(60), () -> {
            shop.ecs.setAlarm("errors", true);
            shop.ecs.injectNext("DescribeServiceDeployments", 3, ApiFaults.Kind.THROTTLE);
        });

        assertThat(failed(shop.web.update(fargate(service + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("alarm errors");
    }

    @Test
    void namesTheAlarmThatFired() {
        String service =
                "DeploymentConfiguration: {Alarms: {AlarmNames: ['latency', 'errors'], Enable: true, Rollback: true}}";
        shop.running(service);
        shop.ecs.after(Duration.ofSeconds(60), () -> shop.ecs.setAlarm("errors", true));

        assertThat(failed(shop.web.update(fargate(service + ", TaskDefinition: 'shop:2'")), "NotStabilized"))
                .contains("alarm errors")
                .doesNotContain("latency");
    }
}
