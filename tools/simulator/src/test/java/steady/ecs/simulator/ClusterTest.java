package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.ClusterField;
import software.amazon.awssdk.services.ecs.model.Failure;
import software.amazon.awssdk.services.ecs.model.Setting;
import software.amazon.awssdk.services.ecs.model.SettingName;
import software.amazon.awssdk.services.ecs.model.UpdateClusterRequest;

class ClusterTest extends SimulatorTestBase {
    private Cluster describe(ClusterField... include) {
        return ecs.describeClusters(request -> request.clusters("shop").include(include))
                .clusters()
                .get(0);
    }

    private void updateCluster(String members) {
        ecs.updateCluster(builder(UpdateClusterRequest.serializableBuilderClass(), "cluster: 'shop', " + members)
                .build());
    }

    private void deleteCluster() {
        ecs.deleteCluster(request -> request.cluster("shop"));
    }

    @Test
    void creatingATakenNameReturnsTheExistingClusterUnchanged() {
        Cluster again = ecs.createCluster(request ->
                        request.clusterName("shop").tags(tag -> tag.key("mine").value("yes")))
                .cluster();

        assertThat(again.clusterArn()).isEqualTo("arn:aws:ecs:us-east-1:123456789012:cluster/shop");
        assertThat(again.tags()).isEmpty();
        assertInvalid(
                () -> ecs.createCluster(request -> request.clusterName("shop").capacityProviders("FARGATE")),
                "inconsistent with arguments");
    }

    @Test
    void anUnknownClusterIsMissingAndADeletedOneInactiveAndReusable() {
        assertThat(ecs.describeClusters(request -> request.clusters("other")).failures())
                .extracting(Failure::reason)
                .containsExactly("MISSING");
        deleteCluster();

        assertThat(describe().status()).isEqualTo("INACTIVE");
        assertThat(ecs.listClusters().clusterArns()).isEmpty();
        assertRefused(this::deleteCluster, "ClusterNotFoundException", "Cluster not found.");
        assertThat(ecs.createCluster(request -> request.clusterName("shop"))
                        .cluster()
                        .status())
                .isEqualTo("ACTIVE");
    }

    @Test
    void describeGivesOnlyWhatIsIncluded() {
        account.setContainerInsightsDefault("enhanced");
        updateCluster("configuration: {executeCommandConfiguration: {kmsKeyId: 'key'}}");

        assertThat(describe().hasSettings()).isFalse();
        assertThat(describe().configuration()).isNull();
        assertThat(describe(ClusterField.SETTINGS).settings().get(0).value()).isEqualTo("enhanced");
        assertThat(describe(ClusterField.CONFIGURATIONS)
                        .configuration()
                        .executeCommandConfiguration()
                        .loggingAsString())
                .isEqualTo("DEFAULT");
        assertThat(describe(ClusterField.ATTACHMENTS).attachmentsStatus()).isNull();
        assertThat(ecs.listAccountSettings(request ->
                                request.name(SettingName.CONTAINER_INSIGHTS).effectiveSettings(true))
                        .settings())
                .extracting(Setting::value)
                .containsExactly("enhanced");
    }

    @Test
    void updatesKeepWhatIsOmittedAndClearByEmptyString() {
        updateCluster(
                "serviceConnectDefaults: {namespace: 'shop.local'}, configuration: {managedStorageConfiguration: {fargateEphemeralStorageKmsKeyId: 'k1'}}");
        updateCluster("configuration: {}");

        assertThat(describe().serviceConnectDefaults().namespace()).startsWith("arn:aws:servicediscovery:");
        assertThat(describe(ClusterField.CONFIGURATIONS)
                        .configuration()
                        .managedStorageConfiguration()
                        .fargateEphemeralStorageKmsKeyId())
                .endsWith(":key/k1");

        updateCluster(
                "serviceConnectDefaults: {namespace: ''}, configuration: {managedStorageConfiguration: {fargateEphemeralStorageKmsKeyId: ''}}");

        assertThat(describe().serviceConnectDefaults()).isNull();
        assertThat(describe(ClusterField.CONFIGURATIONS).configuration()).isNull();
        assertInvalid(() -> updateCluster("settings: []"), "Settings can only be modified, not removed");
    }

    @Test
    void isBusyWhileAttachmentsCycleEvenForFargate() {
        putProviders("capacityProviders: ['FARGATE']");

        assertRefused(() -> putProviders(""), "UpdateInProgressException", "busy state");
        assertRefused(this::deleteCluster, "UpdateInProgressException", "busy state");
        pass(10);
        assertThat(describe(ClusterField.ATTACHMENTS).attachmentsStatus()).isEqualTo("UPDATE_COMPLETE");

        account.failNextAttachment();
        putProviders("");
        pass(10);
        assertThat(describe(ClusterField.ATTACHMENTS).attachmentsStatus()).isEqualTo("UPDATE_FAILED");
    }

    @Test
    void anAutoScalingProviderServesOneClusterAndSlowsItsCreateAndDelete() {
        account.addCapacityProvider("asg", false);

        assertThat(ecs.createCluster(request -> request.clusterName("other").capacityProviders("asg"))
                        .cluster()
                        .status())
                .isEqualTo("PROVISIONING");
        assertInvalid(() -> putProviders("capacityProviders: ['asg']"), "already associated");
        pass(30);
        assertThat(ecs.deleteCluster(request -> request.cluster("other"))
                        .cluster()
                        .status())
                .isEqualTo("DEPROVISIONING");
        pass(30);
        putProviders("capacityProviders: ['asg']");
        assertThat(describe().capacityProviders()).containsExactly("asg");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            capacityProviders: ['unknown'] | is not in an ACTIVE state
            capacityProviders: null | capacityProviders is required
            defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE'}] | not associated with the cluster
            defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE', weight: 1001}] | between 0 and 1000
            defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE', base: 1}, {capacityProvider: 'FARGATE_SPOT', base: 1}] | can have a base
            """)
    void refusesBadProviders(String members, String message) {
        assertInvalid(() -> putProviders(members), message);
        assertThat(describe(ClusterField.ATTACHMENTS).attachmentsStatus()).isNull();
    }

    @Test
    void keepsAProviderThatAServiceUses() {
        putProviders(
                "capacityProviders: ['FARGATE_SPOT'], defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT'}]");
        createSteady("launchType: null");

        assertRefused(() -> putProviders(""), "ResourceInUseException", "is in use and cannot be removed");
    }

    @Test
    void cannotBeDeletedWhileAnythingIsInIt() {
        String instance = account.addInstances("shop", 1).get(0);
        createSteady("");
        assertRefused(this::deleteCluster, "ClusterContainsServicesException", "while Services are active");

        delete();
        await(() -> service().status().equals("INACTIVE"));
        assertRefused(this::deleteCluster, "ClusterContainsTasksException", "while Tasks are active");

        await(() -> account.tasksLeft() == 0);
        assertRefused(this::deleteCluster, "ClusterContainsContainerInstancesException", "active or draining");

        account.terminateInstance(instance);
        account.call("CreateCapacityProvider", json("name: 'managed', cluster: 'shop', managedInstancesProvider: {}"));
        assertRefused(
                this::deleteCluster, "ClusterContainsCapacityProviderException", "Cluster Scoped Capacity Providers");

        ecs.deleteCapacityProvider(request -> request.capacityProvider("managed"));
        deleteCluster();
        assertThat(describe().status()).isEqualTo("INACTIVE");
    }
}
