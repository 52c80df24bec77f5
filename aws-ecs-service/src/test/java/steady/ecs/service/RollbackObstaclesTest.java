package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What ECS will not take back, or shows in other words, never leaves a stack that cannot be updated. */
class RollbackObstaclesTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @Test
    void aDeregisteredPipelineRevisionGivesWayToTheEarlierTemplates() {
        fixture.running("");
        String pipelines = fixture.register("{}");
        fixture.outOfBand("taskDefinition: '" + pipelines + "'");
        fixture.ecs.advance(Duration.ofMinutes(10));
        deregister(pipelines);
        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:2'")));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @Test
    void withNoActiveRevisionToReturnToTheRestIsRestoredAndTheLogSaysWhichStays() {
        fixture.running("");
        deregister("shop:1");
        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:2', DesiredCount: 3")));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:2");
        assertThat(fixture.liveCount()).isEqualTo(2);
        assertThat(fixture.web.log())
                .anyMatch(line -> line.contains("stays on shop:2") && line.contains("deregistered"));
    }

    @ParameterizedTest
    @CsvSource({"binpack, memory", "binpack, cpu", "spread, host", "spread, attribute:CPU"})
    void aPlacementFieldThatEcsRespellsIsRolledBackAndShowsNoDrift(String type, String field) {
        Edits edits = new Edits(fixture);
        String strategy = "LaunchType: 'EC2', PlacementStrategies: [{Type: '" + type + "', Field: '" + field + "'}]";
        fixture.running("LaunchType: 'EC2'");
        edits.sent(strategy);
        assertThat(edits.drift(strategy)).isEmpty();

        succeeded(fixture.web.rollBack());

        assertThat(fixture.live().path("placementStrategy")).isEmpty();
    }

    private void deregister(String revision) {
        fixture.call("DeregisterTaskDefinition", "{taskDefinition: '" + revision + "'}");
    }
}
