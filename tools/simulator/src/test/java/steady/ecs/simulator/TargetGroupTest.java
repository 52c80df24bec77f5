package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.scenario.TargetGroup;

class TargetGroupTest extends SimulatorTestBase {
    private static final TargetGroup BY_IP = TargetGroup.of("arn:tg", "ip");
    private static final TargetGroup BY_INSTANCE = TargetGroup.of("arn:tg", "instance");

    @Test
    void awsvpcTasksNeedTheTargetTypeIp() {
        account.putTargetGroup(BY_INSTANCE);
        assertInvalid(() -> create(BALANCED), "has target type instance, which is incompatible with the awsvpc");

        account.putTargetGroup(BY_IP);
        assertThat(create(BALANCED).loadBalancers()).hasSize(1);
    }

    @Test
    void bridgedTasksNeedTheTargetTypeInstance() {
        account.putTargetGroup(BY_IP);
        assertInvalid(() -> create(ON_EC2 + ", " + BALANCED), "type ip, which is incompatible with the bridge");

        account.putTargetGroup(BY_INSTANCE);
        assertThat(create(ON_EC2 + ", " + BALANCED).loadBalancers()).hasSize(1);
    }

    @Test
    void aGroupIsRefusedUntilALoadBalancerForwardsToIt() {
        account.putTargetGroup(BY_IP.withAssociated(false));
        assertInvalid(() -> create(BALANCED), "arn:tg does not have an associated load balancer");
        create("");
        assertInvalid(() -> update(BALANCED), "arn:tg does not have an associated load balancer");

        account.putTargetGroup(BY_IP);
        assertThat(update(BALANCED).loadBalancers()).hasSize(1);
    }

    @Test
    void aServiceCanBeScaledAfterItsListenerIsGone() {
        create(BALANCED);
        account.putTargetGroup(BY_IP.withAssociated(false));

        assertThat(update("desiredCount: 0").desiredCount()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30, 3600})
    void drainingTakesTheGroupsDelay(int seconds) {
        account.putTargetGroup(BY_IP.withDeregistrationDelay(Duration.ofSeconds(seconds)));
        createSteady(BALANCED);
        delete();

        assertThat(await(() -> account.tasksLeft() == 0)).isBetween(seconds, seconds + 35);
    }

    @Test
    void anUndeclaredGroupKeepsTheDefaultDelay() {
        account.putTargetGroup(TargetGroup.of("arn:other", "instance").withDeregistrationDelay(Duration.ZERO));
        createSteady(BALANCED);
        delete();

        assertThat(await(() -> account.tasksLeft() == 0)).isBetween(300, 335);
    }
}
