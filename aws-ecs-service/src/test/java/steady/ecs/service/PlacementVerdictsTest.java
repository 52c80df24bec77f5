package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.InstanceType;

/** Rollouts that wait for somewhere to run. */
class PlacementVerdictsTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @Test
    void aServiceWithNowhereToRunIsToldSoAndHowToFixIt() {
        assertThat(failed(fixture.web.create(fargate("LaunchType: null")), "NotStabilized"))
                .contains(
                        "no LaunchType and no CapacityProviderStrategy",
                        "no default strategy and no container instances",
                        "Set LaunchType: FARGATE");
    }

    @Test
    void anOldRevisionThatKeepsCrashingDoesNotHoldOffThePlacementVerdict() {
        fixture.ecs.setDeregistrationDelay(Duration.ofSeconds(20));
        fixture.running(ServiceFixture.BALANCED);
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:1");
        fixture.outOfBand("desiredCount: 6");
        fixture.ecs.inject(Fault.NO_INSTANCES, "shop:2");
        Instant began = fixture.ecs.now();

        assertThat(failed(
                        fixture.web.update(fargate(ServiceFixture.BALANCED + ", TaskDefinition: 'shop:2'")),
                        "NotStabilized"))
                .contains("No Container Instances");
        assertThat(fixture.since(began)).isLessThan(Duration.ofMinutes(13));
    }

    @Test
    void aSecondTryFailsAtThePlacementGraceThoughEcsDoesNotRepeatItsEvent() {
        fixture.ecs.addInstances("prod", 1, InstanceType.sized(512, 1024));
        fixture.running("LaunchType: 'EC2'");
        failed(
                fixture.web.update(
                        fargate("LaunchType: 'EC2', DesiredCount: 3, Convergence: {PlacementGraceSeconds: 60}")),
                "NotStabilized");
        Instant began = fixture.ecs.now();

        assertThat(failed(
                        fixture.web.update(fargate(
                                "LaunchType: 'EC2', DesiredCount: 4, Convergence: {PlacementGraceSeconds: 120}")),
                        "NotStabilized"))
                .contains("No instance has room");
        assertThat(fixture.since(began)).isLessThan(Duration.ofSeconds(150));
    }

    @Test
    void instancesThatKeepJoiningRestartThePlacementGrace() {
        InstanceType small = InstanceType.sized(256, 512);
        Stream.of(8, 16, 24)
                .forEach(minutes -> fixture.ecs.after(
                        Duration.ofMinutes(minutes), () -> fixture.ecs.addInstances("prod", 1, small)));

        succeeded(fixture.web.create(fargate("LaunchType: 'EC2', DesiredCount: 3")));
    }

    @Test
    void managedScalingGetsTheStallLimitInsteadOfThePlacementGrace() {
        fixture.ecs.addCapacityProvider("fleet", true);
        fixture.ecs.limitScaling("fleet", 5, Duration.ofMinutes(20));
        fixture.call(
                "PutClusterCapacityProviders",
                "{cluster: 'prod', capacityProviders: ['fleet'], defaultCapacityProviderStrategy: [{capacityProvider: 'fleet', weight: 1}]}");
        fixture.ecs.advance(Duration.ofMinutes(5));

        succeeded(fixture.web.create(fargate("LaunchType: null")));
    }
}
