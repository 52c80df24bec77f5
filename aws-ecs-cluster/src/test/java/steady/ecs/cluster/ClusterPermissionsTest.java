package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import steady.ecs.provider.testing.PermissionUsage;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Readings;

/** Each handler's permissions are those of the calls that it can make, and it needs no others. */
class ClusterPermissionsTest {
    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    private final PermissionUsage usage = new PermissionUsage(ClusterFixture.HANDLERS);

    /** Tags on a create, a storage key, and the service-linked role on first use are checked by AWS. */
    @Test
    void create() {
        succeeded(usage.record(
                Action.CREATE,
                fixture.ecs,
                () -> fixture.prod.create(cluster("CapacityProviders: ['pool-a'], Tags: [{Key: 'a'}]"))));

        usage.assertExact(Action.CREATE, "ecs:TagResource", "kms:DescribeKey", "iam:CreateServiceLinkedRole");
    }

    @Test
    void update() {
        fixture.existing(
                "CapacityProviders: ['FARGATE'], Tags: [{Key: 'a'}], ClusterSettings: [{Name: 'containerInsights', Value: 'enabled'}]");
        fixture.attach("['FARGATE', 'pool-a']", "[]");
        fixture.service("web", "capacityProviderStrategy: [{capacityProvider: 'FARGATE'}]");

        assertThat(failed(
                        usage.record(Action.UPDATE, fixture.ecs, () -> fixture.prod.update(cluster(""))),
                        "InvalidRequest"))
                .contains("service web");
        succeeded(usage.record(Action.UPDATE, fixture.ecs, fixture.prod::rollBack));

        fixture.prod
                .readings(Readings.DEFAULT.withRollbackFlagSent(false))
                .typeConfiguration("{BookkeepingTags: false}");
        succeeded(usage.record(
                Action.UPDATE, fixture.ecs, () -> fixture.prod.update(cluster("CapacityProviders: ['FARGATE']"))));

        usage.assertExact(Action.UPDATE, "kms:DescribeKey");
    }

    @Test
    void delete() {
        fixture.existing("OnDelete: 'DRAIN'");
        fixture.ecs.addInstances("prod", 1);
        fixture.run(1, "launchType: 'EC2'");

        succeeded(usage.record(Action.DELETE, fixture.ecs, fixture.prod::delete));

        failed(usage.record(Action.DELETE, fixture.ecs, fixture.prod::delete), "NotFound");
        fixture.call("CreateCluster", "{clusterName: 'prod'}");
        succeeded(usage.record(Action.DELETE, fixture.ecs, fixture.prod.imported("prod", cluster(""))::delete));

        usage.assertExact(Action.DELETE);
    }

    @Test
    void readAndList() {
        fixture.existing("");

        succeeded(usage.record(Action.READ, fixture.ecs, fixture.prod::read));
        succeeded(usage.record(Action.LIST, fixture.ecs, () -> fixture.prod.list(null)));

        usage.assertExact(Action.READ);
        usage.assertExact(Action.LIST);
    }
}
