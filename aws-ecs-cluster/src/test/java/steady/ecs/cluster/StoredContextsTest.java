package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.props;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import steady.ecs.provider.testing.Handlers;
import steady.ecs.provider.testing.StoredContexts;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.scenario.ApiFaults;

/** Operations that an earlier release began are finished by this one, from every phase. */
class StoredContextsTest {
    private static final String FARGATE = "{ClusterName: 'prod', CapacityProviders: ['FARGATE']}";

    private final StoredContexts contexts =
            new StoredContexts(new Handlers(new EntryPoint(), "steady-ecs-cluster.json"), () -> {
                Account account = Handlers.ECS.newAccount(1);
                // Otherwise an empty cluster goes in one invocation, which has no context.
                account.injectNext("DeleteCluster", 1, ApiFaults.Kind.THROTTLE);
                return account;
            });

    @Test
    void create() {
        contexts.check(
                "create",
                (cluster, ecs) ->
                        cluster.typeConfiguration("{BookkeepingTags: false}").create(props(FARGATE)),
                shows("/attachmentsStatus", "UPDATE_COMPLETE"));
    }

    @Test
    void update() {
        contexts.check(
                "update",
                (cluster, ecs) -> {
                    cluster.create(props(FARGATE));
                    cluster.update(props("{ClusterName: 'prod', CapacityProviders: ['FARGATE_SPOT']}"));
                },
                shows("/capacityProviders/0", "FARGATE_SPOT"));
    }

    @Test
    void delete() {
        contexts.check(
                "delete",
                (cluster, ecs) -> {
                    cluster.create(props(FARGATE));
                    cluster.delete();
                },
                shows("/status", "INACTIVE"));
    }

    @Test
    void rollbackThatWasThrottledInEachPhase() {
        contexts.check(
                "rollback-throttled",
                (cluster, ecs) -> {
                    cluster.create(props(FARGATE));
                    cluster.update(props("{ClusterName: 'prod', CapacityProviders: ['FARGATE_SPOT']}"));
                    for (String operation : List.of("DescribeClusters", "TagResource", "PutClusterCapacityProviders")) {
                        ecs.injectNext(operation, 1, ApiFaults.Kind.THROTTLE);
                    }
                    cluster.rollBack();
                },
                shows("/capacityProviders/0", "FARGATE"));
    }

    @Test
    void updateThatWasThrottledAtItsFirstRead() {
        contexts.check(
                "update-throttled",
                (cluster, ecs) -> {
                    cluster.create(props(FARGATE));
                    ecs.injectNext("DescribeClusters", 1, ApiFaults.Kind.THROTTLE);
                    cluster.update(props("{ClusterName: 'prod', CapacityProviders: ['FARGATE_SPOT']}"));
                },
                shows("/capacityProviders/0", "FARGATE_SPOT"));
    }

    @Test
    void deleteThatWasThrottledBeforeAndAfterItsWrite() {
        contexts.check(
                "delete-throttled",
                (cluster, ecs) -> {
                    cluster.create(props(FARGATE));
                    ecs.injectNext("DescribeClusters", 1, ApiFaults.Kind.THROTTLE);
                    Operation delete = cluster.startDelete();
                    delete.step();
                    delete.step();
                    ecs.injectNext("DescribeClusters", 1, ApiFaults.Kind.THROTTLE);
                    delete.run();
                },
                shows("/status", "INACTIVE"));
    }

    @Test
    void everyFieldIsKept() throws IOException {
        contexts.checkEveryFieldIsKept();
    }

    private static Consumer<Account> shows(String pointer, String value) {
        return account -> {
            JsonNode reply = account.call("DescribeClusters", props("{clusters: ['prod'], include: ['ATTACHMENTS']}"));
            assertThat(reply.at("/clusters/0" + pointer).asText()).isEqualTo(value);
        };
    }
}
