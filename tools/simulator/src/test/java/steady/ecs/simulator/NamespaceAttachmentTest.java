package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.ClusterField;

class NamespaceAttachmentTest extends SimulatorTestBase {
    private static final String CONNECTED = "serviceConnectConfiguration: {enabled: true}";

    @Test
    void aClusterIsProvisioningUntilItsNamespaceIsAttached() {
        Cluster created = ecs.createCluster(request ->
                        request.clusterName("mesh").serviceConnectDefaults(defaults -> defaults.namespace("inner")))
                .cluster();
        assertThat(summary(created)).isEqualTo("PROVISIONING UPDATE_IN_PROGRESS [sc ATTACHING]");

        pass(60);
        assertThat(summary("mesh")).isEqualTo("ACTIVE UPDATE_COMPLETE [sc ATTACHED]");
    }

    @Test
    void aServiceCannotUseANamespaceBeforeItIsAttached() {
        setNamespace("inner");

        assertRefused(() -> create(CONNECTED), "NamespaceNotFoundException", "namespace");
        pass(60);
        assertThat(create(CONNECTED).status()).isEqualTo("ACTIVE");
    }

    @Test
    void aReplacedNamespaceStaysListedAndAnUnchangedOneIsLeftAlone() {
        setNamespace("inner");
        pass(60);
        setNamespace("inner");
        assertThat(summary("shop")).isEqualTo("ACTIVE UPDATE_COMPLETE [sc ATTACHED]");

        setNamespace("outer");
        assertThat(summary("shop")).isEqualTo("ACTIVE UPDATE_IN_PROGRESS [sc DELETED, sc ATTACHING]");
    }

    @Test
    void aFailedAttachmentShowsUntilTheNamespaceIsChanged() {
        account.failNextAttachment();
        setNamespace("inner");
        pass(60);
        assertThat(summary("shop")).isEqualTo("ACTIVE UPDATE_FAILED [sc FAILED]");

        setNamespace("");
        assertThat(summary("shop")).isEqualTo("ACTIVE UPDATE_COMPLETE [sc DELETED]");
    }

    private void setNamespace(String name) {
        ecs.updateCluster(
                request -> request.cluster("shop").serviceConnectDefaults(defaults -> defaults.namespace(name)));
    }

    private String summary(String name) {
        return summary(ecs.describeClusters(request -> request.clusters(name).include(ClusterField.ATTACHMENTS))
                .clusters()
                .get(0));
    }

    private static String summary(Cluster cluster) {
        return cluster.status() + " " + cluster.attachmentsStatus() + " "
                + cluster.attachments().stream()
                        .map(attachment -> attachment.type() + " " + attachment.status())
                        .toList();
    }
}
