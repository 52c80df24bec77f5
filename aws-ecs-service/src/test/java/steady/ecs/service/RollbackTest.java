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
    private final ServiceFixture shop = new ServiceFixture();

    private static final String BREAKER =
            "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";
    private static final String NONCE =
            "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: '%s'}";

    @Test
    void stopsTheRolloutInFlightAndKeepsTheOldTasks() {
        shop.running("");
        List<TaskRecord> old = shop.runningTasks();
        shop.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        failed(shop.web.update(fargate("TaskDefinition: 'shop:2'")), "NotStabilized");
        shop.ecs.clearCalls();

        succeeded(shop.web.rollBack());

        assertThat(shop.calls("StopServiceDeployment")).hasSize(1);
        assertThat(shop.calls("UpdateService")).isEmpty();
        assertThat(shop.runningTasks()).isEqualTo(old);
        assertThat(liveRevision()).isEqualTo("shop:1");
    }

    @Test
    void deploysTheOldRevisionWhileStoppingKeepsFailing() {
        shop.running("");
        shop.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        shop.ecs.injectNext("StopServiceDeployment", 1000, ApiFaults.Kind.SERVER_ERROR);
        cancel("TaskDefinition: 'shop:2'");

        succeeded(shop.web.rollBack());

        assertThat(liveRevision()).isEqualTo("shop:1");
    }

    @Test
    void deploysTheOldRevisionWhereItMayNotStopTheRollout() {
        shop.running("");
        shop.ecs.deny("ecs:StopServiceDeployment");
        cancel("TaskDefinition: 'shop:2'");

        succeeded(shop.web.rollBack());

        assertThat(shop.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
        assertThat(shop.calls("UpdateService")).noneMatch(call -> call.request().has("forceNewDeployment"));
    }

    @Test
    void revertsAnUpdateThatHadSucceeded() {
        succeeded(shop.deploy(true, ""));

        succeeded(shop.web.rollBack());

        assertThat(shop.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @Test
    void onlyWaitsWhenEcsIsRollingBackAlready() {
        shop.running(BREAKER);
        shop.ecs.inject(Fault.NO_ROUTE_TO_REGISTRY, "shop:2");
        failed(shop.web.update(fargate(BREAKER + ", TaskDefinition: 'shop:2'")), "NotStabilized");
        shop.ecs.clearCalls();

        succeeded(shop.web.rollBack());

        assertThat(shop.writes()).extracting(Call::operation).containsOnly("TagResource");
        assertThat(shop.ecs.rollouts("web")).hasSize(2);
        assertThat(shop.live().get("deployments")).hasSize(1);
    }

    @Test
    void revertsADeploymentThatEcsFailedButDidNotRollBack() {
        String breaker = BREAKER.replace("Rollback: true", "Rollback: false");
        shop.running(breaker);
        shop.ecs.inject(Fault.NO_ROUTE_TO_REGISTRY, "shop:2");
        failed(shop.web.update(fargate(breaker + ", TaskDefinition: 'shop:2'")), "NotStabilized");

        succeeded(shop.web.rollBack());

        assertThat(liveRevision()).isEqualTo("shop:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TaskDefinition: 'shop:2'", "PlatformVersion: '1.4.0'"})
    void aHotfixDeployedMeanwhileStays(String change) {
        shop.running("");
        cancel(change + ", EnableECSManagedTags: true");
        String hotfix = shop.register("{}");
        shop.outOfBand("taskDefinition: '" + hotfix + "'");

        succeeded(shop.web.rollBack());

        assertThat(liveRevision()).isEqualTo(hotfix);
        assertThat(shop.calls("StopServiceDeployment")).isEmpty();
        assertThat(shop.live().get("enableECSManagedTags").asBoolean()).isFalse();
        assertThat(shop.live().get("platformVersion").asText()).isEqualTo("LATEST");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPipelinesImageAndAnAutoscaledCountComeBack(boolean finished) {
        shop.running("");
        String pipelines = shop.register("{}");
        shop.outOfBand("taskDefinition: '" + pipelines + "', desiredCount: 7");
        shop.ecs.advance(Duration.ofMinutes(10));
        cancel("TaskDefinition: 'shop:2', DesiredCount: 3");
        shop.ecs.advance(Duration.ofMinutes(finished ? 10 : 0));

        succeeded(shop.web.rollBack());

        assertThat(liveRevision()).isEqualTo(pipelines);
        assertThat(shop.runningTasks())
                .hasSize(7)
                .allMatch(task -> task.taskDefinition().endsWith(pipelines));
    }

    @Test
    void withoutTheUndoTagItGoesBackToTheTemplate() {
        shop.web.typeConfiguration("{BookkeepingTags: false}");
        shop.running("");
        shop.outOfBand("taskDefinition: '" + shop.register("{}") + "', desiredCount: 7");
        shop.ecs.advance(Duration.ofMinutes(10));
        cancel("TaskDefinition: 'shop:2', DesiredCount: 3");

        succeeded(shop.web.rollBack());

        assertThat(shop.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @Test
    void aCountThatTheAutoscalerHasMovedSinceStays() {
        shop.running("");
        cancel("DesiredCount: 3");
        shop.outOfBand("desiredCount: 9");

        succeeded(shop.web.rollBack());

        assertThat(shop.live().get("desiredCount").asInt()).isEqualTo(9);
    }

    @Test
    void anEarlierUpdatesUndoTagIsNotUsed() {
        shop.running("DesiredCount: 5");
        succeeded(shop.web.update(fargate("")));
        shop.ecs.denyTagKeys(key -> key.startsWith("steady:"));
        cancel("DesiredCount: 3");

        succeeded(shop.web.rollBack());

        assertThat(shop.live().get("desiredCount").asInt()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theOldNonceForcesNothing(boolean finished) {
        shop.running(NONCE.formatted("a"));
        cancel(NONCE.formatted("b"));
        shop.ecs.advance(Duration.ofMinutes(finished ? 10 : 0));

        succeeded(shop.web.rollBack());

        assertThat(shop.ecs.rollouts("web"))
                .extracting(rollout -> rollout.status())
                .containsExactly("SUCCESSFUL", finished ? "SUCCESSFUL" : "ROLLBACK_SUCCESSFUL");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMoveOntoCapacityProvidersIsUndone(boolean finished) {
        shop.running("");
        cancel("LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE_SPOT', Weight: 1}]");
        shop.ecs.advance(Duration.ofMinutes(finished ? 10 : 0));

        succeeded(shop.web.rollBack());

        assertThat(shop.live().path("launchType").asText()).isEqualTo("FARGATE");
        assertThat(shop.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.capacityProvider().isEmpty());
    }

    @Test
    void getsNoEarlyVerdictWhileTheOldRevisionWaitsForTheRestOfTheStack() {
        succeeded(shop.deploy(true, ""));
        shop.ecs.behave(
                "shop:1",
                launch -> launch.within(Duration.ofMinutes(12))
                        ? TaskOutcome.exits(1, Duration.ofSeconds(5))
                        : TaskOutcome.runs());

        succeeded(shop.web.rollBack());

        assertThat(shop.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @Test
    void returnsToARevisionThatWasDeregisteredMeanwhileByStopping() {
        shop.running("");
        cancel("TaskDefinition: 'shop:2'");
        shop.call("DeregisterTaskDefinition", "{taskDefinition: 'shop:1'}");

        succeeded(shop.web.rollBack());

        assertThat(liveRevision()).isEqualTo("shop:1");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1})
    void seesAWriteThatSomeReadsDoNotShowYet(double staleShare) {
        shop.running("");
        shop.ecs.setApiFaults(
                ApiFaults.none().with(ApiFaults.Kind.STALE_READ, staleShare).withStaleness(Duration.ofSeconds(45)));
        Operation update = shop.web.startUpdate(fargate("TaskDefinition: 'shop:2', DesiredCount: 3"));
        update.step();
        update.step();

        succeeded(shop.web.rollBack());

        assertThat(liveRevision()).isEqualTo("shop:1");
        assertThat(shop.live().get("desiredCount").asInt()).isEqualTo(2);
    }

    @Test
    void restoresTheTags() {
        shop.running("Tags: [{Key: 'team', Value: 'a'}]");
        cancel("TaskDefinition: 'shop:2', Tags: [{Key: 'cost', Value: 'b'}]");

        succeeded(shop.web.rollBack());

        assertThat(shop.web.read().model().get("Tags")).isEqualTo(Json.literal("[{Key: 'team', Value: 'a'}]"));
    }

    @Test
    void restoresGatewayConnectorsThoughNoReadShowsThem() {
        shop.running("GatewayConnectors: [{PortName: 'http'}]");
        cancel("GatewayConnectors: [{PortName: 'http', Filters: {AccessTypes: ['PRIVATE']}}]");

        succeeded(shop.web.rollBack());

        assertThat(shop.calls("StopServiceDeployment")).hasSize(1);
        assertThat(new ServicePropertySamples().state(shop.ecs).get("gatewayConnectors"))
                .isEqualTo(Json.literal("[{portName: 'http'}]"));
    }

    @Test
    void leavesSomeoneElsesDeploymentWhenAChangeOfGatewayConnectorsWasNeverSent() {
        shop.running("");
        shop.web.startUpdate(fargate("GatewayConnectors: [{PortName: 'http'}]")).step();
        shop.outOfBand("forceNewDeployment: true");

        succeeded(shop.web.rollBack());

        assertThat(shop.calls("StopServiceDeployment")).isEmpty();
    }

    /** Abandons an update a few seconds after its write. */
    private void cancel(String changes) {
        Operation update = shop.web.startUpdate(fargate(changes));
        update.step();
        update.step();
        shop.ecs.advance(Duration.ofSeconds(10));
    }

    private String liveRevision() {
        return shop.live().get("taskDefinition").asText().replaceFirst(".*/", "");
    }
}
