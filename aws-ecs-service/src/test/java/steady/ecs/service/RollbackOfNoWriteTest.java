package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;

/** A rollback undoes only what its update really wrote, whatever the live service happens to share with the template. */
class RollbackOfNoWriteTest {
    private static final String NONCE =
            "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: '%s'}";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAutoscaledCountThatARefusedTemplateSharesStays(boolean tags) {
        fixture.web.typeConfiguration("{BookkeepingTags: " + tags + "}");
        fixture.running("");
        fixture.outOfBand("desiredCount: 6");
        failed(fixture.web.update(fargate("DesiredCount: 6, TaskDefinition: 'shop:9'")), "InvalidRequest");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.changes()).isEmpty();
        assertThat(fixture.liveCount()).isEqualTo(6);
    }

    /** With no steady state between them, ECS's events do not show that the count changed after the rollback. */
    @Test
    void withoutTagsTheStacksEventsDateARollbackThatTheAutoscalerFollowedAtOnce() {
        fixture.web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running("");
        fixture.cancelUpdate("TaskDefinition: 'shop:2'");
        Operation rollback = fixture.web.startRollback();
        while (!rollback.step().message().startsWith("Stopping deployment")) {
            assertThat(rollback.isDone()).isFalse();
        }
        fixture.call("UpdateService", "{cluster: 'prod', service: 'web', desiredCount: 6}");
        succeeded(rollback.run());
        fixture.ecs.advance(Duration.ofMinutes(10));
        failed(fixture.web.update(fargate("DesiredCount: 6, TaskDefinition: 'shop:9'")), "InvalidRequest");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveCount()).isEqualTo(6);
    }

    @Test
    void withoutTagsAnEarlierRollbackIsNotTakenForThatOfTheRefusedUpdate() {
        fixture.web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running("");
        fixture.cancelUpdate("TaskDefinition: 'shop:2'");
        succeeded(fixture.web.rollBack());
        fixture.outOfBand("desiredCount: 6");
        failed(fixture.web.update(fargate("DesiredCount: 6, TaskDefinition: 'shop:9'")), "InvalidRequest");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveCount()).isEqualTo(6);
    }

    @Test
    void aPipelinesRevisionThatARefusedTemplateNamesStays() {
        fixture.running("");
        fixture.outOfBand("taskDefinition: 'shop:2'");
        failed(fixture.web.update(fargate("TaskDefinition: 'shop:2', Tags: [{Key: 'a*b'}]")), "InvalidRequest");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.writes()).extracting(Call::operation).containsOnly("TagResource");
        assertThat(fixture.liveRevision()).isEqualTo("shop:2");
    }

    @Test
    void aValueThatWasLiveBeforeTheUpdateSentItStays() {
        fixture.running("PropagateTags: 'SERVICE'");
        fixture.outOfBand("propagateTags: 'TASK_DEFINITION'");
        fixture.cancelUpdate("PropagateTags: 'TASK_DEFINITION', TaskDefinition: 'shop:2'");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
        assertThat(fixture.live().get("propagateTags").asText()).isEqualTo("TASK_DEFINITION");
    }

    @Test
    void anUpdateThatIsRefusedAfterTheSameOneWasRolledBackWritesNothing() {
        fixture.running("");
        fixture.cancelUpdate("DesiredCount: 6");
        succeeded(fixture.web.rollBack());
        fixture.outOfBand("desiredCount: 6");
        failed(fixture.web.update(fargate("DesiredCount: 6, Tags: [{Key: 'a*b'}]")), "InvalidRequest");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveCount()).isEqualTo(6);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOperatorsForcedDeploymentIsNotTakenForTheUpdates(boolean writeIsThrottled) {
        fixture.running("");
        succeeded(fixture.web.update(fargate(NONCE.formatted("a"))));
        Operation update = fixture.web.startUpdate(fargate(NONCE.formatted("b")));
        update.step();
        if (writeIsThrottled) {
            fixture.ecs.injectNext("UpdateService", 1, ApiFaults.Kind.THROTTLE);
            update.step();
        }
        fixture.outOfBand("forceNewDeployment: true");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.calls("StopServiceDeployment")).isEmpty();
    }

    @Test
    void aMisspeltDefaultIsRefusedBeforeTheCountIsRaised() {
        fixture.running("");

        Reply reply = fixture.web
                .typeConfiguration("{Convergence: {WaitFor: 'stable'}}")
                .update(fargate("DesiredCount: 3"));

        assertThat(failed(reply, "InvalidRequest")).contains("WaitFor is stable");
        assertThat(fixture.writes()).isEmpty();
    }

    @Test
    void aLaunchTypeThatProvesImpossibleLeavesTheServiceAsItWas() {
        String onFargate = "LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE', Weight: 1}]";
        fixture.running(onFargate);
        fixture.call(
                "PutClusterCapacityProviders",
                "{cluster: 'prod', capacityProviders: ['FARGATE', 'FARGATE_SPOT'],"
                        + " defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT', weight: 1}]}");
        fixture.ecs.advance(Duration.ofMinutes(1));

        failed(
                fixture.web.update(fargate("TaskDefinition: 'shop:2', DesiredCount: 3, Tags: [{Key: 'a'}]")),
                "NotUpdatable");

        assertThat(EcsJson.usersTagsOf(fixture.live())).isEmpty();
        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"))
                .allMatch(task -> task.capacityProvider().equals(Optional.of("FARGATE")));
    }

    @Test
    void aStrategyThatCannotBeRemovedIsAnInvalidRequest() {
        fixture.running(
                "Convergence: {WaitFor: 'ACCEPTED'}, LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE'}]");

        failed(fixture.web.update(fargate("LaunchType: null")), "InvalidRequest");
    }
}
