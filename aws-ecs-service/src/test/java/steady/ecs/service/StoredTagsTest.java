package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.simulator.cloudformation.Readings;

/** A service with the tags of format 1, which has no owner and no history, is rolled back, updated and deleted. */
class StoredTagsTest {
    private static final String NONCE =
            "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: 'a'}";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @BeforeEach
    void runWithTheFirstFormatsTags() {
        fixture.web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running("");
        tag("steady:request", "0123456789abcdef0123456789abcdef");
    }

    @Test
    void theUndoTagBringsBackAPipelinesRevisionAndAnAutoscaledCount() {
        String pipelines = fixture.register("{}");
        succeeded(fixture.web.update(fargate("TaskDefinition: 'shop:2', DesiredCount: 3")));
        tag("steady:undo", "to=27cda60c6b37 task=" + pipelines + " count=7");

        succeeded(fixture.web.typeConfiguration("{}").rollBack());

        assertThat(fixture.liveRevision()).isEqualTo(pipelines);
        assertThat(fixture.liveCount()).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({"ee66de163be957851423bcc51e154890, 1", "0123456789abcdef0123456789abcdef, 0"})
    void theConfigHashSaysWhetherAForcedDeploymentIsTheFailedUpdates(String configHash, int stops) {
        fixture.cancelUpdate(NONCE);
        tag("steady:undo", "to=90799e5ced93 task=shop:1 count=2");
        tag("steady:config-hash", configHash);

        succeeded(fixture.web.typeConfiguration("{}").rollBack());

        assertThat(fixture.calls("StopServiceDeployment")).hasSize(stops);
    }

    @Test
    void itsNextUpdateAddsTheNewTagsAndLeavesAnAutoscaledCount() {
        fixture.outOfBand("desiredCount: 5");

        succeeded(fixture.web.typeConfiguration("{}").update(fargate("TaskDefinition: 'shop:2'")));

        assertThat(fixture.liveCount()).isEqualTo(5);
        assertThat(EcsJson.tagsOf(fixture.live())).containsKeys("steady:owner", "steady:update", "steady:template");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itIsDeleted(boolean lookUpsAllowed) {
        succeeded(fixture.web
                .readings(Readings.DEFAULT.withLookUpsAllowed(lookUpsAllowed))
                .typeConfiguration("{}")
                .delete());

        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    private void tag(String key, String value) {
        fixture.call(
                "TagResource",
                "{resourceArn: '" + fixture.web.identifier() + "', tags: [{key: '" + key + "', value: '" + value
                        + "'}]}");
    }
}
