package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import org.junit.jupiter.api.Test;
import steady.ecs.provider.testing.Handlers;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Request;

class CloudWatchOutageTest {
    @Test
    void aWarmHandlerStillAnswersWhenLogsAndMetricsFailTogether() {
        Account account = Handlers.ECS.newAccount();
        ResourceDriver cluster = new ResourceDriver(new Handlers(new EntryPoint(), "steady-ecs-cluster.json"), account);
        succeeded(cluster.create(props("{ClusterName: 'prod'}")));
        Request read = cluster.prepared(Request.read(ResourceModel.TYPE_NAME, props("{ClusterName: 'prod'}")))
                .withProviderLogging(Credentials.of(account.accessKeyId()), "steady-logs");
        succeeded(cluster.invoke(read));
        account.deny("logs:*", "cloudwatch:*");
        account.clearCalls();

        succeeded(cluster.invoke(read));

        assertThat(account.calls()).hasSizeLessThan(20);
        assertThat(cluster.log()).anyMatch(line -> line.contains("An error occurred while publishing metrics"));
    }
}
