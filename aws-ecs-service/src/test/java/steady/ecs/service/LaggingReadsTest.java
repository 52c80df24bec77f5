package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.Propagation;

/** Reads that trail the truth by up to the five minutes that AWS allows for, with and without Steady's tags. */
@ParameterizedClass
@CsvSource({"20, true", "20, false", "90, true", "300, true", "300, false"})
class LaggingReadsTest {
    private final Duration lag;

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    LaggingReadsTest(int lagSeconds, boolean tags) {
        lag = Duration.ofSeconds(lagSeconds);
        fixture.web.typeConfiguration("{BookkeepingTags: " + tags + "}");
    }

    @Test
    void aRollbackUndoesAWriteThatNoReadShowsYet() {
        fixture.running("");
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        fixture.ecs.lagReads(lag);
        fixture.cancelUpdate("TaskDefinition: 'shop:2', DesiredCount: 3");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
        assertThat(fixture.liveCount()).isEqualTo(2);
    }

    @Test
    void aRollbackIsNotEndedByAReadFromBeforeTheFailedUpdate() {
        fixture.running("");
        fixture.ecs.lagReads(lag);
        fixture.cancelUpdate("TaskDefinition: 'shop:2'");
        fixture.ecs.advance(Duration.ofSeconds(40));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.live().get("deployments")).hasSize(1);
    }

    @Test
    void norIsTheRollbackOfALowerCount() {
        fixture.running("DesiredCount: 3");
        fixture.ecs.lagReads(lag);
        fixture.cancelUpdate("DesiredCount: 2");
        fixture.ecs.advance(Duration.ofSeconds(10));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.live().get("runningCount").asInt()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void instancesThatComeWithinThePlacementGraceFailNothing(boolean update) {
        if (update) {
            fixture.running("");
        }
        fixture.ecs.inject(Fault.LATE_INSTANCES, "shop:2");
        fixture.ecs.lagReads(lag);
        ObjectNode template = fargate("TaskDefinition: 'shop:2', Convergence: {PlacementGraceSeconds: 420}");

        succeeded(update ? fixture.web.update(template) : fixture.web.create(template));
    }

    @Test
    void aDeleteFindsTheServiceOfACancelledCreate() {
        fixture.ecs.lagReads(lag);
        Operation create = fixture.web.startCreate(fargate(""));
        while (fixture.live().isMissingNode()) {
            create.step();
        }

        succeeded(fixture.web.undoCreate().orElseThrow());

        assertThat(fixture.live().get("status").asText()).isEqualTo("INACTIVE");
        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void aDeleteLeavesAStrangersServiceThatNoReadShowsYet() {
        fixture.web.readings(Readings.DEFAULT.withDeleteModel(Readings.DeleteModel.TEMPLATE_AND_IDENTIFIER));
        fixture.ecs.lagReads(lag);
        fixture.ecs.propagate(Propagation.TARGET_GROUP_NOT_ATTACHED, Duration.ofMinutes(3));
        fixture.web.startCreate(fargate(ServiceFixture.BALANCED)).step();
        fixture.call(
                "CreateService",
                "{cluster: 'prod', serviceName: 'web', taskDefinition: 'shop:2', desiredCount: 1, launchType: 'FARGATE',"
                        + " networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}}");

        failed(fixture.web.undoCreate().orElseThrow(), "NotFound");

        assertThat(fixture.live().get("status").asText()).isEqualTo("ACTIVE");
        assertThat(EcsJson.tagsOf(fixture.live())).isEmpty();
    }

    @Test
    void aPropertyThatIsRemovedAndAddedAgainIsLiveAndAReadShowsIt() {
        fixture.running("EnableECSManagedTags: true");
        fixture.ecs.lagReads(lag);
        succeeded(fixture.web.update(fargate("")));

        succeeded(fixture.web.update(fargate("EnableECSManagedTags: true")));

        assertThat(fixture.live().get("enableECSManagedTags").asBoolean()).isTrue();
        assertThat(fixture.web.read().model().get("EnableECSManagedTags").asBoolean())
                .isTrue();
    }

    @Test
    void aChangeOfTagsStraightAfterAnUpdateCallsNoUpdateService() {
        fixture.running("");
        fixture.ecs.lagReads(lag);
        succeeded(fixture.web.update(fargate("DesiredCount: 1")));
        fixture.ecs.clearCalls();

        succeeded(fixture.web.update(fargate("DesiredCount: 1, Tags: [{Key: 'a'}]")));

        assertThat(fixture.calls("UpdateService")).isEmpty();
    }
}
