package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.history.Call;

/** Moving between launch types, capacity provider strategies and the cluster's default. */
class CapacityTest {
    private static final String NEITHER = "LaunchType: null";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private final Edits edits = new Edits(fixture);

    @Test
    void movesFromALaunchTypeToAStrategyAndBackInPlace() {
        fixture.running("");
        String created = edits.live("/createdAt");

        assertThat((Object) edits.forced(Edits.ON_SPOT))
                .isEqualTo(
                        props(
                                "{capacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT', weight: 1}], forceNewDeployment: true}"));
        assertThat(providersOfTasks()).containsExactly("FARGATE_SPOT", "FARGATE_SPOT");
        assertThat(edits.drift(Edits.ON_SPOT)).isEmpty();

        assertThat((Object) edits.forced(""))
                .isEqualTo(props("{capacityProviderStrategy: [], forceNewDeployment: true}"));
        assertThat(edits.drift("")).isEmpty();
        assertThat(edits.live("/createdAt")).isEqualTo(created);
        assertThat(edits.rollouts()).isEqualTo(3);
    }

    @Test
    void placementRulesAreClearedInTheCallThatMovesToFargate() {
        fixture.ecs.addInstances("prod", 2);
        fixture.running(
                "LaunchType: 'EC2', PlacementStrategies: [{Type: 'random'}], PlacementConstraints: [{Type: 'distinctInstance'}]");

        JsonNode sent = edits.forced(Edits.ON_SPOT + ", PlacementStrategies: []");

        assertThat(List.of(sent.get("placementStrategy"), sent.get("placementConstraints")))
                .containsOnly(Json.array());
        assertThat(providersOfTasks()).containsExactly("FARGATE_SPOT", "FARGATE_SPOT");
    }

    @Test
    void noPlatformVersionIsSentOnTheWayBackToInstances() {
        fixture.ecs.addInstances("prod", 2);
        fixture.running("LaunchType: 'EC2'");
        edits.forced(Edits.ON_SPOT + ", PlatformVersion: '1.4.0'");

        succeeded(fixture.web.rollBack());

        assertThat(fixture.calls("UpdateService"))
                .last()
                .extracting(Call::request)
                .isEqualTo(props(
                        "{cluster: 'prod', service: 'web', capacityProviderStrategy: [], forceNewDeployment: true}"));
        assertThat(edits.live("/launchType")).isEqualTo("EC2");
    }

    @Test
    void aStrategysOrderDefaultsAndArnsAreNoChange() {
        String strategy = NEITHER + ", CapacityProviderStrategy: [%s, %s]";
        fixture.running(strategy.formatted(
                "{CapacityProvider: 'FARGATE', Base: 1}", "{CapacityProvider: 'FARGATE_SPOT', Weight: 2}"));

        assertThat(edits.sent(strategy.formatted(
                        "{CapacityProvider: 'arn:aws:ecs:us-east-1:123456789012:capacity-provider/FARGATE_SPOT', Weight: 2, Base: 0}",
                        "{CapacityProvider: 'FARGATE', Base: 1, Weight: 0}")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {NEITHER, NEITHER + ", CapacityProviderStrategy: []"})
    void anInheritedStrategyIsNeverTakenForAChange(String choice) {
        edits.defaultStrategy("FARGATE_SPOT");
        fixture.running(choice);
        assertThat(providersOfTasks()).containsExactly("FARGATE_SPOT", "FARGATE_SPOT");

        assertThat(edits.sent(choice + ", DesiredCount: 3")).containsExactly(props("{desiredCount: 3}"));
        assertThat(edits.sent(NEITHER + ", CapacityProviderStrategy: [], DesiredCount: 3"))
                .isEmpty();
        assertThat(edits.sent(Edits.ON_SPOT + ", DesiredCount: 3")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void droppingTheChoiceMovesToTheClustersDefault(boolean byWayOfAStrategy) {
        edits.defaultStrategy("FARGATE");
        fixture.running("");
        if (byWayOfAStrategy) {
            edits.forced(Edits.ON_SPOT);
        }

        edits.forced(NEITHER);

        assertThat(providersOfTasks()).containsExactly("FARGATE", "FARGATE");
    }

    @Test
    void aServiceThatWasCreatedOnAStrategyCannotTakeALaunchType() {
        fixture.running(Edits.ON_SPOT);

        assertThat(edits.refused("LaunchType: 'EC2'", "NotUpdatable")).contains("LaunchType");
        assertThat(failed(
                        fixture.web
                                .imported(fixture.web.identifier(), fargate(Edits.ON_SPOT))
                                .update(fargate("")),
                        "NotUpdatable"))
                .contains("LaunchType cannot become FARGATE in place");
        assertThat(edits.rollouts()).isOne();
    }

    @Test
    void refusesBothAtOnce() {
        fixture.running("");

        assertThat(edits.refused(Edits.SPOT, "InvalidRequest")).contains("LaunchType and CapacityProviderStrategy");
    }

    private List<String> providersOfTasks() {
        return fixture.runningTasks().stream()
                .map(task -> task.capacityProvider().orElse("none"))
                .toList();
    }
}
