package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** A rollback, or a cancelled update, undoes only what is still ours. */
class RollbackTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private static final String BREAKER =
            "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";
    private static final String NONCE =
            "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: '%s'}";

    @Test
    void stopsTheRolloutInFlightAndKeepsTheOldTasks() {
        fixture.running("");
        List<TaskRecord> old = fixture.runningTasks();
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        failed(fixture.web.update(fargate("TaskDefinition: 'shop:2'")), "NotStabilized");
        fixture.ecs.clearCalls();

        succeeded(fixture.web.rollBack());

        assertThat(fixture.calls("StopServiceDeployment")).hasSize(1);
        assertThat(fixture.calls("UpdateService")).isEmpty();
        assertThat(fixture.runningTasks()).isEqualTo(old);
        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @Test
    void deploysTheOldRevisionWhileStoppingKeepsFailing() {
        fixture.running("");
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        fixture.ecs.injectNext("StopServiceDeployment", 1000, ApiFaults.Kind.SERVER_ERROR);
        fixture.cancelUpdate("TaskDefinition: 'shop:2'");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @Test
    void deploysTheOldRevisionWhereItMayNotStopTheRollout() {
        fixture.running("");
        fixture.ecs.deny("ecs:StopServiceDeployment");
        fixture.cancelUpdate("TaskDefinition: 'shop:2'");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
        assertThat(fixture.calls("UpdateService"))
                .noneMatch(call -> call.request().has("forceNewDeployment"));
    }

    @Test
    void revertsAnUpdateThatHadSucceeded() {
        succeeded(fixture.deploy(true, ""));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @Test
    void onlyWaitsWhenEcsIsRollingBackAlready() {
        fixture.running(BREAKER);
        fixture.ecs.inject(Fault.NO_ROUTE_TO_REGISTRY, "shop:2");
        failed(fixture.web.update(fargate(BREAKER + ", TaskDefinition: 'shop:2'")), "NotStabilized");
        fixture.ecs.clearCalls();

        succeeded(fixture.web.rollBack());

        assertThat(fixture.writes()).extracting(Call::operation).containsOnly("TagResource");
        assertThat(fixture.ecs.rollouts("web")).hasSize(2);
        assertThat(fixture.live().get("deployments")).hasSize(1);
    }

    @Test
    void revertsADeploymentThatEcsFailedButDidNotRollBack() {
        String breaker = BREAKER.replace("Rollback: true", "Rollback: false");
        fixture.running(breaker);
        fixture.ecs.inject(Fault.NO_ROUTE_TO_REGISTRY, "shop:2");
        failed(fixture.web.update(fargate(breaker + ", TaskDefinition: 'shop:2'")), "NotStabilized");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TaskDefinition: 'shop:2'", "PlatformVersion: '1.4.0'"})
    void aHotfixDeployedMeanwhileStays(String change) {
        fixture.running("");
        fixture.cancelUpdate(change + ", EnableECSManagedTags: true");
        String hotfix = fixture.register("{}");
        fixture.outOfBand("taskDefinition: '" + hotfix + "'");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo(hotfix);
        assertThat(fixture.calls("StopServiceDeployment")).isEmpty();
        assertThat(fixture.live().get("enableECSManagedTags").asBoolean()).isFalse();
        assertThat(fixture.live().get("platformVersion").asText()).isEqualTo("LATEST");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPipelinesImageAndAnAutoscaledCountComeBack(boolean finished) {
        fixture.running("");
        String pipelines = fixture.register("{}");
        fixture.outOfBand("taskDefinition: '" + pipelines + "', desiredCount: 7");
        fixture.ecs.advance(Duration.ofMinutes(10));
        fixture.cancelUpdate("TaskDefinition: 'shop:2', DesiredCount: 3");
        fixture.ecs.advance(Duration.ofMinutes(finished ? 10 : 0));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo(pipelines);
        assertThat(fixture.runningTasks())
                .hasSize(7)
                .allMatch(task -> task.taskDefinition().endsWith(pipelines));
    }

    @Test
    void withoutTheUndoTagItGoesBackToTheTemplate() {
        fixture.web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running("");
        fixture.outOfBand("taskDefinition: '" + fixture.register("{}") + "', desiredCount: 7");
        fixture.ecs.advance(Duration.ofMinutes(10));
        fixture.cancelUpdate("TaskDefinition: 'shop:2', DesiredCount: 3");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @Test
    void aCountThatTheAutoscalerHasMovedSinceStays() {
        fixture.running("");
        fixture.cancelUpdate("DesiredCount: 3");
        fixture.outOfBand("desiredCount: 9");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.live().get("desiredCount").asInt()).isEqualTo(9);
    }

    @Test
    void anEarlierUpdatesUndoTagIsNotUsed() {
        fixture.running("DesiredCount: 5");
        succeeded(fixture.web.update(fargate("")));
        fixture.ecs.denyTagKeys(key -> key.startsWith("steady:"));
        fixture.cancelUpdate("DesiredCount: 3");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.live().get("desiredCount").asInt()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theOldNonceForcesNothing(boolean finished) {
        fixture.running(NONCE.formatted("a"));
        fixture.cancelUpdate(NONCE.formatted("b"));
        fixture.ecs.advance(Duration.ofMinutes(finished ? 10 : 0));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.ecs.rollouts("web"))
                .extracting(rollout -> rollout.status())
                .containsExactly("SUCCESSFUL", finished ? "SUCCESSFUL" : "ROLLBACK_SUCCESSFUL");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMoveOntoCapacityProvidersIsUndone(boolean finished) {
        fixture.running("");
        fixture.cancelUpdate(
                "LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE_SPOT', Weight: 1}]");
        fixture.ecs.advance(Duration.ofMinutes(finished ? 10 : 0));

        succeeded(fixture.web.rollBack());

        assertThat(fixture.live().path("launchType").asText()).isEqualTo("FARGATE");
        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.capacityProvider().isEmpty());
    }

    @Test
    void getsNoEarlyVerdictWhileTheOldRevisionWaitsForTheRestOfTheStack() {
        succeeded(fixture.deploy(true, ""));
        fixture.ecs.behave(
                "shop:1",
                launch -> launch.within(Duration.ofMinutes(12))
                        ? TaskOutcome.exits(1, Duration.ofSeconds(5))
                        : TaskOutcome.runs());

        succeeded(fixture.web.rollBack());

        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @Test
    void returnsToARevisionThatWasDeregisteredMeanwhileByStopping() {
        fixture.running("");
        fixture.cancelUpdate("TaskDefinition: 'shop:2'");
        fixture.call("DeregisterTaskDefinition", "{taskDefinition: 'shop:1'}");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1})
    void seesAWriteThatSomeReadsDoNotShowYet(double staleShare) {
        fixture.running("");
        fixture.ecs.setApiFaults(
                ApiFaults.none().with(ApiFaults.Kind.STALE_READ, staleShare).withStaleness(Duration.ofSeconds(45)));
        Operation update = fixture.web.startUpdate(fargate("TaskDefinition: 'shop:2', DesiredCount: 3"));
        update.step();
        update.step();

        succeeded(fixture.web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
        assertThat(fixture.live().get("desiredCount").asInt()).isEqualTo(2);
    }

    @Test
    void restoresTheTags() {
        fixture.running("Tags: [{Key: 'team', Value: 'a'}]");
        fixture.cancelUpdate("TaskDefinition: 'shop:2', Tags: [{Key: 'cost', Value: 'b'}]");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.web.read().model().get("Tags")).isEqualTo(Json.literal("[{Key: 'team', Value: 'a'}]"));
    }

    @Test
    void restoresGatewayConnectorsThoughNoReadShowsThem() {
        fixture.running("GatewayConnectors: [{PortName: 'http'}]");
        fixture.cancelUpdate("GatewayConnectors: [{PortName: 'http', Filters: {AccessTypes: ['PRIVATE']}}]");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.calls("StopServiceDeployment")).hasSize(1);
        assertThat(new ServicePropertySamples().state(fixture.ecs).get("gatewayConnectors"))
                .isEqualTo(Json.literal("[{portName: 'http'}]"));
    }

    @Test
    void leavesSomeoneElsesDeploymentWhenAChangeOfGatewayConnectorsWasNeverSent() {
        fixture.running("");
        fixture.web
                .startUpdate(fargate("GatewayConnectors: [{PortName: 'http'}]"))
                .step();
        fixture.outOfBand("forceNewDeployment: true");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.calls("StopServiceDeployment")).isEmpty();
    }
}
