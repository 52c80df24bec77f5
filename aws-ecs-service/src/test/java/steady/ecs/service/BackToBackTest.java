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
    private final ServiceFixture fixture = new ServiceFixture();

    @BeforeEach
    void scaleDownFromThreeToTwo() {
        fixture.running("DesiredCount: 3");
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        // With no tag written after the update, the last state that a stale read can show is the one before it.
        succeeded(fixture.web.typeConfiguration("{BookkeepingTags: false}").update(fargate("DesiredCount: 2")));
        fixture.web.typeConfiguration("{}");
        fixture.ecs.advance(Duration.ofSeconds(10));
        fixture.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.STALE_READ);
    }

    @Test
    void stillWaitsForTheTasksThatItAdds() {
        succeeded(fixture.web.update(fargate("DesiredCount: 3")));

        assertThat(fixture.runningTasks()).hasSize(3);
    }

    @Test
    void rollsBackToTheCountThatWasTrulyLive() {
        succeeded(fixture.web.update(fargate("DesiredCount: 1")));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.live().get("desiredCount").asInt()).isEqualTo(2);
    }
}
