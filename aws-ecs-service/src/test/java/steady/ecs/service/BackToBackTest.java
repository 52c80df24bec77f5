package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import steady.ecs.simulator.scenario.ApiFaults;

/** An update whose first read is from before the update that it follows. */
class BackToBackTest {
    @AutoClose
    private final ServiceFixture shop = new ServiceFixture();

    @BeforeEach
    void scaleDownFromThreeToTwo() {
        shop.running("DesiredCount: 3");
        shop.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        // With no tag written after the update, the last state that a stale read can show is the one before it.
        succeeded(shop.web.typeConfiguration("{BookkeepingTags: false}").update(fargate("DesiredCount: 2")));
        shop.web.typeConfiguration("{}");
        shop.ecs.advance(Duration.ofSeconds(10));
        shop.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.STALE_READ);
    }

    @Test
    void stillWaitsForTheTasksThatItAdds() {
        succeeded(shop.web.update(fargate("DesiredCount: 3")));

        assertThat(shop.runningTasks()).hasSize(3);
    }

    @Test
    void rollsBackToTheCountThatWasTrulyLive() {
        succeeded(shop.web.update(fargate("DesiredCount: 1")));

        succeeded(shop.web.rollBack());

        assertThat(shop.live().get("desiredCount").asInt()).isEqualTo(2);
    }
}
