package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import steady.ecs.provider.testing.PermissionUsage;
import steady.ecs.simulator.cloudformation.Action;

/** Each handler's permissions are those of the calls that it can make, and it needs no others. */
class ClusterPermissionsTest {
    @AutoClose
    private final ClusterFixture site = new ClusterFixture();

    private final PermissionUsage ledger = new PermissionUsage(ClusterFixture.HANDLERS);

    /** Tags on a create, a storage key, and the service-linked role on first use are checked by AWS. */
    @Test
    void create() {
        succeeded(ledger.record(
                Action.CREATE,
                site.ecs,
                () -> site.prod.create(cluster("CapacityProviders: ['pool-a'], Tags: [{Key: 'a'}]"))));

        ledger.assertExact(Action.CREATE, "ecs:TagResource", "kms:DescribeKey", "iam:CreateServiceLinkedRole");
    }

    @Test
    void update() {
        site.existing(
                "CapacityProviders: ['FARGATE'], Tags: [{Key: 'a'}], ClusterSettings: [{Name: 'containerInsights', Value: 'enabled'}]");
        site.attach("['FARGATE', 'pool-a']", "[]");
        site.service("web", "capacityProviderStrategy: [{capacityProvider: 'FARGATE'}]");

        assertThat(failed(
                        ledger.record(Action.UPDATE, site.ecs, () -> site.prod.update(cluster(""))), "InvalidRequest"))
                .contains("service web");
        succeeded(ledger.record(Action.UPDATE, site.ecs, site.prod::rollBack));

        ledger.assertExact(Action.UPDATE, "kms:DescribeKey");
    }

    @Test
    void delete() {
        site.existing("OnDelete: 'DRAIN'");
        site.ecs.addInstances("prod", 1);
        site.run(1, "launchType: 'EC2'");

        succeeded(ledger.record(Action.DELETE, site.ecs, site.prod::delete));

        ledger.assertExact(Action.DELETE);
    }

    @Test
    void readAndList() {
        site.existing("");

        succeeded(ledger.record(Action.READ, site.ecs, site.prod::read));
        succeeded(ledger.record(Action.LIST, site.ecs, () -> site.prod.list(null)));

        ledger.assertExact(Action.READ);
        ledger.assertExact(Action.LIST);
    }
}
