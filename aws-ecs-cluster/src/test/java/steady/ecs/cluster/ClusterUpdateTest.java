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
    private final ClusterFixture site = new ClusterFixture();

    @Test
    void endsOnlyWhenNewProvidersAreAttached() {
        site.existing(FARGATE);

        succeeded(
                site.prod.update(
                        cluster(
                                "CapacityProviders: ['pool-a'], DefaultCapacityProviderStrategy: [{CapacityProvider: 'pool-a', Base: 2}]")));

        assertThat(site.providers()).containsExactly("pool-a");
        assertThat(site.live().at("/defaultCapacityProviderStrategy/0/base").asInt())
                .isEqualTo(2);
        assertThat(site.live().get("attachmentsStatus").asText()).isEqualTo("UPDATE_COMPLETE");
        assertThat(site.writes()).doesNotContain("UpdateCluster");
    }

    @Test
    void theProvidersAndStrategyOfAnotherResourceStay() {
        site.existing(FARGATE);
        site.attach("['FARGATE', 'pool-a']", "[{capacityProvider: 'pool-a', weight: 1}]");

        succeeded(site.prod.update(cluster(FARGATE + ", " + EXEC)));
        assertThat(site.writes()).doesNotContain("PutClusterCapacityProviders");

        succeeded(site.prod.update(cluster("")));
        assertThat(site.providers()).containsExactly("pool-a");
        assertThat(site.live()
                        .at("/defaultCapacityProviderStrategy/0/capacityProvider")
                        .asText())
                .isEqualTo("pool-a");
    }

    @Test
    void aManagedInstancesProviderIsLeftOutOfTheCall() {
        site.existing(FARGATE);
        site.call("CreateCapacityProvider", "{name: 'managed', cluster: 'prod', managedInstancesProvider: {}}");

        succeeded(site.prod.update(cluster(BOTH)));

        assertThat(Json.texts(EcsJson.calls(site.ecs, "PutClusterCapacityProviders")
                        .get(0)
                        .request()
                        .get("capacityProviders")))
                .containsExactly("FARGATE", "FARGATE_SPOT");
        assertThat(site.providers()).contains("managed");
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
        site.existing(BOTH);

        succeeded(site.prod.update(cluster(properties)));

        assertThat(site.writes()).containsOnly("TagResource");
        assertThat(drift(properties)).isEmpty();
    }

    @Test
    void aKeyIdAndANamespaceNameShowNoDriftThoughEcsReturnsArns() {
        String properties =
                "ServiceConnectDefaults: {Namespace: 'home'}, Configuration: {ManagedStorageConfiguration: {FargateEphemeralStorageKmsKeyId: 'abc'}}";
        site.existing(properties);

        assertThat(drift(properties)).isEmpty();
        assertThat(drift(properties.replace("abc", "xyz"))).hasSize(1);
    }

    @Test
    void aNewlyDeclaredNamespaceReplacesOneThatWasSetByHand() {
        site.existing("");
        site.call("UpdateCluster", "{cluster: 'prod', serviceConnectDefaults: {namespace: 'old'}}");
        JsonNode old = site.live().get("serviceConnectDefaults");

        succeeded(site.prod.update(cluster("ServiceConnectDefaults: {Namespace: 'new'}")));
        assertThat((Object) site.live().get("serviceConnectDefaults"))
                .isNotNull()
                .isNotEqualTo(old);

        succeeded(site.prod.update(cluster("")));
        assertThat(site.live().has("serviceConnectDefaults")).isFalse();
    }

    @Test
    void refusesANewName() {
        site.existing("");

        assertThat(failed(site.prod.update(cluster("ClusterName: 'other', " + EXEC)), "NotUpdatable"))
                .contains("ClusterName");
        assertThat(site.writes()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"CLUSTER_BUSY", "CLUSTER_NOT_ACTIVE", "CAPACITY_PROVIDER_NOT_ACTIVE"})
    void waitsOutABusyCluster(Propagation trouble) {
        site.existing("");
        site.ecs.propagate(trouble, Duration.ofSeconds(90));

        succeeded(site.prod.update(cluster("CapacityProviders: ['pool-a']")));

        assertThat(EcsJson.calls(site.ecs, "PutClusterCapacityProviders")).hasSizeGreaterThan(1);
        assertThat(site.providers()).containsExactly("pool-a");
    }

    @Test
    void namesTheServicesOnAProviderThatCannotBeDetached() {
        site.existing(BOTH);
        site.service("batch", ON_SPOT);
        site.service("web", "launchType: 'FARGATE'");

        assertThat(failed(site.prod.update(cluster(FARGATE)), "InvalidRequest"))
                .contains("in use", "service batch off FARGATE_SPOT");

        succeeded(site.prod.rollBack());
        assertThat(site.providers()).containsExactlyInAnyOrder("FARGATE", "FARGATE_SPOT");
    }

    @Test
    void aFailedAttachmentIsNamedAndRolledBack() {
        site.existing(FARGATE);
        site.ecs.failNextAttachment();

        assertThat(failed(site.prod.update(cluster("CapacityProviders: ['pool-a']")), "NotStabilized"))
                .contains("pool-a");

        succeeded(site.prod.rollBack());
        assertThat(site.providers()).containsExactly("FARGATE");
    }

    @ParameterizedTest
    @CsvSource({"disabled, enabled", "enhanced, disabled", "enabled, enhanced"})
    void anUndeclaredSettingMeansTheAccountsDefaultInUpdatesAndRollbacks(String accountDefault, String declared) {
        site.ecs.setContainerInsightsDefault(accountDefault);
        site.existing("");

        succeeded(site.prod.update(cluster(insights(declared))));
        succeeded(site.prod.rollBack());
        assertThat(liveInsights()).isEqualTo(accountDefault);

        succeeded(site.prod.update(cluster(insights(declared))));
        succeeded(site.prod.update(cluster("ClusterSettings: []")));
        assertThat(liveInsights()).isEqualTo(accountDefault);

        succeeded(site.prod.rollBack());
        assertThat(liveInsights()).isEqualTo(declared);
    }

    @Test
    void aRemovedSettingIsDisabledWhenTheAccountsDefaultCannotBeRead() {
        site.existing(insights("enhanced"));
        site.ecs.deny("ecs:ListAccountSettings");

        succeeded(site.prod.update(cluster("")));

        assertThat(liveInsights()).isEqualTo("disabled");
    }

    @Test
    void aNewConfigurationLeavesTheSettingsAndTheRestOfTheConfiguration() {
        site.existing(insights("enhanced"));
        site.call(
                "UpdateCluster",
                "{cluster: 'prod', configuration: {managedStorageConfiguration: {kmsKeyId: 'theirs'}}}");

        succeeded(site.prod.update(cluster(insights("enhanced") + ", " + EXEC)));

        assertThat(EcsJson.calls(site.ecs, "UpdateCluster"))
                .extracting(Call::request)
                .containsExactly(props("""
                {cluster: 'prod', configuration: {executeCommandConfiguration: {logging: 'NONE'},
                  managedStorageConfiguration: {kmsKeyId: 'theirs'}}}"""));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void aRollbackRestoresEverything(double staleReads) {
        PropertySamples samples = new ClusterPropertySamples();
        ObjectNode least = samples.prepare(site.ecs);
        site.existing(FARGATE);
        ObjectNode before = samples.state(site.ecs);
        site.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, staleReads));
        site.prod.startUpdate(least.setAll(samples.first())).step();

        succeeded(site.prod.rollBack());

        assertThat((Object) samples.state(site.ecs)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {SPOT_BY_DEFAULT, BOTH + ", ClusterSettings: [{Name: 'containerInsights', Value: 'enabled'}]"})
    void aRollbackUndoesWhatItHasSeenThoughItsLaterReadsAreOlder(String update) {
        // A stale read shows the cluster before its last write, which must not be a tag.
        site.prod.typeConfiguration("{BookkeepingTags: false}");
        site.existing(BOTH);
        site.ecs.setApiFaults(ApiFaults.none()
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE)
                .withStaleness(Duration.ofMinutes(1)));
        succeeded(site.prod.update(cluster(update)));
        // A short page does nothing to a describe, so the first read is the true one.
        site.ecs.injectNext("DescribeClusters", 1, ApiFaults.Kind.SHORT_PAGE);
        site.ecs.injectNext("DescribeClusters", 2, ApiFaults.Kind.STALE_READ);

        succeeded(site.prod.rollBack());

        assertThat(liveInsights()).isEqualTo("disabled");
        assertThat(site.live().get("defaultCapacityProviderStrategy")).isEmpty();
    }

    @Test
    void aRollbackLeavesWhatSomeoneHasChangedSince() {
        site.existing(FARGATE);
        succeeded(site.prod.update(cluster(BOTH + ", " + EXEC + ", " + insights("enabled"))));
        site.call("UpdateCluster", "{cluster: 'prod', settings: [{name: 'containerInsights', value: 'enhanced'}]}");
        site.attach("['FARGATE', 'FARGATE_SPOT', 'pool-a']", "[]");

        succeeded(site.prod.rollBack());

        assertThat(liveInsights()).isEqualTo("enhanced");
        assertThat(site.live()
                        .at("/configuration/executeCommandConfiguration/logging")
                        .asText())
                .isEqualTo("DEFAULT");
        assertThat(site.providers()).containsExactlyInAnyOrder("FARGATE", "pool-a");
    }

    @Test
    void aRollbackLeavesAttachedAProviderThatAServiceHasMovedTo() {
        site.existing(FARGATE);
        succeeded(site.prod.update(cluster(SPOT_BY_DEFAULT)));
        site.service("web", ON_SPOT);

        succeeded(site.prod.rollBack());

        assertThat(site.providers()).containsExactlyInAnyOrder("FARGATE", "FARGATE_SPOT");
        assertThat(site.live().get("defaultCapacityProviderStrategy")).isEmpty();
        assertThat(site.prod.log()).anyMatch(line -> line.contains("Leaving FARGATE_SPOT attached"));
    }

    @Test
    void aRollbackOfARefusedUpdateSendsNoSettings() {
        site.existing("");
        failed(site.prod.update(cluster(insights("loud"))), "InvalidRequest");
        site.ecs.clearCalls();

        succeeded(site.prod.rollBack());

        assertThat(site.writes()).doesNotContain("UpdateCluster");
    }

    @Test
    void anImportedClusterIsLabelledByItsNextUpdate() {
        site.call("CreateCluster", "{clusterName: 'prod', capacityProviders: ['FARGATE']}");
        site.prod.imported("prod", cluster(FARGATE));

        succeeded(site.prod.update(cluster(FARGATE + ", OnDelete: 'DRAIN'")));

        assertThat(site.writes()).containsOnly("TagResource");
        assertThat(EcsJson.tagsOf(site.live()))
                .containsOnlyKeys("steady:request", "steady:config-hash", "steady:on-delete");
    }

    private List<String> drift(String properties) {
        return new Drift(new Schema(ClusterFixture.HANDLERS.type().schema()))
                .between(cluster(properties), succeeded(site.prod.read()).model());
    }

    private static String insights(String value) {
        return "ClusterSettings: [{Name: 'containerInsights', Value: '" + value + "'}]";
    }

    private String liveInsights() {
        return site.live().at("/settings/0/value").asText();
    }
}
