package steady.ecs.cluster;

import org.junit.jupiter.api.AutoClose;
import steady.ecs.provider.testing.ReadRetryContract;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;

class ClusterReadRetryTest extends ReadRetryContract {
    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    @Override
    protected Account account() {
        return fixture.ecs;
    }

    @Override
    protected String describeOperation() {
        return "DescribeClusters";
    }

    @Override
    protected void createByHand() {
        fixture.call("CreateCluster", "{clusterName: 'prod'}");
    }

    @Override
    protected ResourceDriver imported() {
        return fixture.prod.imported("prod", ClusterFixture.cluster(""));
    }
}
