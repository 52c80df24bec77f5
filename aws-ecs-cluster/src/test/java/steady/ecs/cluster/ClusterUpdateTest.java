package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.Drift;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.provider.testing.PropertySamples;
import steady.ecs.provider.testing.Schema;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;

class ClusterUpdateTest {
    private static final String FARGATE = "CapacityProviders: ['FARGATE']";
    private static final String BOTH = "CapacityProviders: ['FARGATE', 'FARGATE_SPOT']";
    private static final String SPOT_BY_DEFAULT =
            BOTH + ", DefaultCapacityProviderStrategy: [{CapacityProvider: 'FARGATE_SPOT', Weight: 1}]";
    private static final String ON_SPOT = "capacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT'}]";
    private static final String EXEC = "Configuration: {ExecuteCommandConfiguration: {Logging: 'NONE'}}";

    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    @Test
    void endsOnlyWhenNewProvidersAreAttached() {
        fixture.existing(FARGATE);

        succeeded(
                fixture.prod.update(
                        cluster(
                                "CapacityProviders: ['pool-a'], DefaultCapacityProviderStrategy: [{CapacityProvider: 'pool-a', Base: 2}]")));

        assertThat(fixture.providers()).containsExactly("pool-a");
        assertThat(fixture.live().at("/defaultCapacityProviderStrategy/0/base").asInt())
                .isEqualTo(2);
        assertThat(fixture.live().get("attachmentsStatus").asText()).isEqualTo("UPDATE_COMPLETE");
        assertThat(fixture.writes()).doesNotContain("UpdateCluster");
    }

    @Test
    void theProvidersAndStrategyOfAnotherResourceStay() {
        fixture.existing(FARGATE);
        fixture.attach("['FARGATE', 'pool-a']", "[{capacityProvider: 'pool-a', weight: 1}]");

        succeeded(fixture.prod.update(cluster(FARGATE + ", " + EXEC)));
        assertThat(fixture.writes()).doesNotContain("PutClusterCapacityProviders");

        succeeded(fixture.prod.update(cluster("")));
        assertThat(fixture.providers()).containsExactly("pool-a");
        assertThat(fixture.live()
                        .at("/defaultCapacityProviderStrategy/0/capacityProvider")
                        .asText())
                .isEqualTo("pool-a");
    }

    @Test
    void aManagedInstancesProviderIsLeftOutOfTheCall() {
        fixture.existing(FARGATE);
        fixture.call("CreateCapacityProvider", "{name: 'managed', cluster: 'prod', managedInstancesProvider: {}}");

        succeeded(fixture.prod.update(cluster(BOTH)));

        assertThat(Json.texts(EcsJson.calls(fixture.ecs, "PutClusterCapacityProviders")
                        .get(0)
                        .request()
                        .get("capacityProviders")))
                .containsExactly("FARGATE", "FARGATE_SPOT");
        assertThat(fixture.providers()).contains("managed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CapacityProviders: ['FARGATE_SPOT', 'FARGATE']",
                "CapacityProviders: ['FARGATE', 'FARGATE_SPOT'], DefaultCapacityProviderStrategy: [], OnDelete: 'WAIT'",
                BOTH
                        + ", Configuration: {ExecuteCommandConfiguration: {Logging: 'DEFAULT'}}, ServiceConnectDefaults: {}",
                BOTH + ", ClusterSettings: [{Name: 'containerInsights', Value: 'disabled'}]"
            })
    void aChangeOfSpellingWritesOnlyTagsAndShowsNoDrift(String properties) {
        fixture.existing(BOTH);

        succeeded(fixture.prod.update(cluster(properties)));

        assertThat(fixture.writes()).containsOnly("TagResource");
        assertThat(drift(properties)).isEmpty();
    }

    @Test
    void aKeyIdAndANamespaceNameShowNoDriftThoughEcsReturnsArns() {
        String properties =
                "ServiceConnectDefaults: {Namespace: 'home'}, Configuration: {ManagedStorageConfiguration: {FargateEphemeralStorageKmsKeyId: 'abc'}}";
        fixture.existing(properties);

        assertThat(drift(properties)).isEmpty();
        assertThat(drift(properties.replace("abc", "xyz"))).hasSize(1);
    }

    @Test
    void aNewlyDeclaredNamespaceReplacesOneThatWasSetByHand() {
        fixture.existing("");
        fixture.call("UpdateCluster", "{cluster: 'prod', serviceConnectDefaults: {namespace: 'old'}}");
        JsonNode old = fixture.live().get("serviceConnectDefaults");

        succeeded(fixture.prod.update(cluster("ServiceConnectDefaults: {Namespace: 'new'}")));
        assertThat((Object) fixture.live().get("serviceConnectDefaults"))
                .isNotNull()
                .isNotEqualTo(old);

        succeeded(fixture.prod.update(cluster("")));
        assertThat(fixture.live().has("serviceConnectDefaults")).isFalse();
    }

    @Test
    void refusesANewName() {
        fixture.existing("");

        assertThat(failed(fixture.prod.update(cluster("ClusterName: 'other', " + EXEC)), "NotUpdatable"))
                .contains("ClusterName");
        assertThat(fixture.writes()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"CLUSTER_BUSY", "CLUSTER_NOT_ACTIVE", "CAPACITY_PROVIDER_NOT_ACTIVE"})
    void waitsOutABusyCluster(Propagation delay) {
        fixture.existing("");
        fixture.ecs.propagate(delay, Duration.ofSeconds(90));

        succeeded(fixture.prod.update(cluster("CapacityProviders: ['pool-a']")));

        assertThat(EcsJson.calls(fixture.ecs, "PutClusterCapacityProviders")).hasSizeGreaterThan(1);
        assertThat(fixture.providers()).containsExactly("pool-a");
    }

    @Test
    void namesTheServicesOnAProviderThatCannotBeDetached() {
        fixture.existing(BOTH);
        fixture.service("batch", ON_SPOT);
        fixture.service("web", "launchType: 'FARGATE'");

        assertThat(failed(fixture.prod.update(cluster(FARGATE)), "InvalidRequest"))
                .contains("in use", "service batch off FARGATE_SPOT");

        succeeded(fixture.prod.rollBack());
        assertThat(fixture.providers()).containsExactlyInAnyOrder("FARGATE", "FARGATE_SPOT");
    }

    @Test
    void aFailedAttachmentIsNamedAndRolledBack() {
        fixture.existing(FARGATE);
        fixture.ecs.failNextAttachment();

        assertThat(failed(fixture.prod.update(cluster("CapacityProviders: ['pool-a']")), "NotStabilized"))
                .contains("pool-a");

        succeeded(fixture.prod.rollBack());
        assertThat(fixture.providers()).containsExactly("FARGATE");
    }

    @ParameterizedTest
    @CsvSource({"disabled, enabled", "enhanced, disabled", "enabled, enhanced"})
    void anUndeclaredSettingMeansTheAccountsDefaultInUpdatesAndRollbacks(String accountDefault, String declared) {
        fixture.ecs.setContainerInsightsDefault(accountDefault);
        fixture.existing("");

        succeeded(fixture.prod.update(cluster(insights(declared))));
        succeeded(fixture.prod.rollBack());
        assertThat(liveInsights()).isEqualTo(accountDefault);

        succeeded(fixture.prod.update(cluster(insights(declared))));
        succeeded(fixture.prod.update(cluster("ClusterSettings: []")));
        assertThat(liveInsights()).isEqualTo(accountDefault);

        succeeded(fixture.prod.rollBack());
        assertThat(liveInsights()).isEqualTo(declared);
    }

    @Test
    void aRemovedSettingIsDisabledWhenTheAccountsDefaultCannotBeRead() {
        fixture.existing(insights("enhanced"));
        fixture.ecs.deny("ecs:ListAccountSettings");

        succeeded(fixture.prod.update(cluster("")));

        assertThat(liveInsights()).isEqualTo("disabled");
    }

    @Test
    void aNewConfigurationLeavesTheSettingsAndTheRestOfTheConfiguration() {
        fixture.existing(insights("enhanced"));
        fixture.call(
                "UpdateCluster",
                "{cluster: 'prod', configuration: {managedStorageConfiguration: {kmsKeyId: 'theirs'}}}");

        succeeded(fixture.prod.update(cluster(insights("enhanced") + ", " + EXEC)));

        assertThat(EcsJson.calls(fixture.ecs, "UpdateCluster"))
                .extracting(Call::request)
                .containsExactly(props("""
                {cluster: 'prod', configuration: {executeCommandConfiguration: {logging: 'NONE'},
                  managedStorageConfiguration: {kmsKeyId: 'theirs'}}}"""));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void aRollbackRestoresEverything(double staleReads) {
        PropertySamples samples = new ClusterPropertySamples();
        ObjectNode minimal = samples.prepare(fixture.ecs);
        fixture.existing(FARGATE);
        ObjectNode before = samples.state(fixture.ecs);
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, staleReads));
        fixture.prod.startUpdate(minimal.setAll(samples.first())).step();

        succeeded(fixture.prod.rollBack());

        assertThat((Object) samples.state(fixture.ecs)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {SPOT_BY_DEFAULT, BOTH + ", ClusterSettings: [{Name: 'containerInsights', Value: 'enabled'}]"})
    void aRollbackUndoesWhatItHasSeenThoughItsLaterReadsAreOlder(String update) {
        // A stale read shows the cluster before its last write, which must not be a tag.
        fixture.prod.typeConfiguration("{BookkeepingTags: false}");
        fixture.existing(BOTH);
        fixture.ecs.setApiFaults(ApiFaults.none()
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE)
                .withStaleness(Duration.ofMinutes(1)));
        succeeded(fixture.prod.update(cluster(update)));
        // A short page does nothing to a describe, so the first read is the true one.
        fixture.ecs.injectNext("DescribeClusters", 1, ApiFaults.Kind.SHORT_PAGE);
        fixture.ecs.injectNext("DescribeClusters", 2, ApiFaults.Kind.STALE_READ);

        succeeded(fixture.prod.rollBack());

        assertThat(liveInsights()).isEqualTo("disabled");
        assertThat(fixture.live().get("defaultCapacityProviderStrategy")).isEmpty();
    }

    @Test
    void aRollbackLeavesWhatSomeoneHasChangedSince() {
        fixture.existing(FARGATE);
        succeeded(fixture.prod.update(cluster(BOTH + ", " + EXEC + ", " + insights("enabled"))));
        fixture.call("UpdateCluster", "{cluster: 'prod', settings: [{name: 'containerInsights', value: 'enhanced'}]}");
        fixture.attach("['FARGATE', 'FARGATE_SPOT', 'pool-a']", "[]");

        succeeded(fixture.prod.rollBack());

        assertThat(liveInsights()).isEqualTo("enhanced");
        assertThat(fixture.live()
                        .at("/configuration/executeCommandConfiguration/logging")
                        .asText())
                .isEqualTo("DEFAULT");
        assertThat(fixture.providers()).containsExactlyInAnyOrder("FARGATE", "pool-a");
    }

    @Test
    void aRollbackLeavesAttachedAProviderThatAServiceHasMovedTo() {
        fixture.existing(FARGATE);
        succeeded(fixture.prod.update(cluster(SPOT_BY_DEFAULT)));
        fixture.service("web", ON_SPOT);

        succeeded(fixture.prod.rollBack());

        assertThat(fixture.providers()).containsExactlyInAnyOrder("FARGATE", "FARGATE_SPOT");
        assertThat(fixture.live().get("defaultCapacityProviderStrategy")).isEmpty();
        assertThat(fixture.prod.log()).anyMatch(line -> line.contains("Leaving FARGATE_SPOT attached"));
    }

    @Test
    void aRollbackOfARefusedUpdateSendsNoSettings() {
        fixture.existing("");
        failed(fixture.prod.update(cluster(insights("loud"))), "InvalidRequest");
        fixture.ecs.clearCalls();

        succeeded(fixture.prod.rollBack());

        assertThat(fixture.writes()).doesNotContain("UpdateCluster");
    }

    @Test
    void anImportedClusterIsLabelledByItsNextUpdate() {
        fixture.call("CreateCluster", "{clusterName: 'prod', capacityProviders: ['FARGATE']}");
        fixture.prod.imported("prod", cluster(FARGATE));

        succeeded(fixture.prod.update(cluster(FARGATE + ", OnDelete: 'DRAIN'")));

        assertThat(fixture.writes()).containsOnly("TagResource");
        assertThat(EcsJson.tagsOf(fixture.live()))
                .containsOnlyKeys(
                        "steady:request",
                        "steady:owner",
                        "steady:update",
                        "steady:template",
                        "steady:config-hash",
                        "steady:on-delete");
    }

    private List<String> drift(String properties) {
        return new Drift(new Schema(ClusterFixture.HANDLERS.type().schema()))
                .between(cluster(properties), succeeded(fixture.prod.read()).model());
    }

    private static String insights(String value) {
        return "ClusterSettings: [{Name: 'containerInsights', Value: '" + value + "'}]";
    }

    private String liveInsights() {
        return fixture.live().at("/settings/0/value").asText();
    }
}
