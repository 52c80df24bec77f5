package steady.ecs.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.provider.handler.Handler;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Outcome;
import steady.ecs.provider.history.PreviousSource;
import steady.ecs.provider.history.UpdateHistory;
import steady.ecs.provider.tags.ResourceTags;

/** What the steps that change a cluster share: finding the cluster, and its tags. */
abstract class ClusterHandler extends Handler {
    ClusterHandler(Invocation invocation) {
        super(invocation);
    }

    String name() {
        return ClusterModel.nameIn(model);
    }

    /** Runs a step on the cluster. If a read lacks it, an empty update says whether it is only too new to show. */
    Outcome withCluster(Function<Cluster, Outcome> step) {
        String name = name();
        Optional<Cluster> cluster = ecs.cluster(name);
        if (cluster.isEmpty() && !ClusterModel.existsNow(aws, name)) {
            throw ClusterModel.notFound(name);
        }
        cluster.ifPresent(found -> model.put("Arn", found.clusterArn()));
        return cluster.map(step).orElseGet(() -> Outcome.again("Waiting for ECS to show the cluster"));
    }

    PreviousSource sourceOf(JsonNode properties) {
        return ClusterModel.sourceOf(properties, invocation.isInStack());
    }

    static UpdateHistory historyOf(Cluster cluster) {
        return new UpdateHistory(ClusterModel.TRACKED, cluster.tags());
    }

    ResourceTags tagsOf(Cluster cluster) {
        return new ResourceTags(aws, invocation.tags(), cluster.clusterArn(), cluster.tags());
    }
}
