package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import software.amazon.awssdk.services.ecs.model.Cluster;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.MissingResource;
import steady.ecs.provider.handler.Reply;
import steady.ecs.provider.handler.SampleRead;
import steady.ecs.provider.properties.Changes;

/** Reads a cluster from its name alone. */
final class ReadHandler {
    static final SampleRead SAMPLE = new SampleRead("{\"ClusterName\": \"c\"}", """
            {"clusters": [{"clusterName": "c", "status": "ACTIVE", "runningTasksCount": 0, "capacityProviders": [],
              "settings": [{"name": "containerInsights", "value": "disabled"}]}], "failures": []}""");

    static Reply handle(Invocation invocation) {
        AwsCalls aws = invocation.aws();
        String name = ClusterModel.nameIn(invocation.model());
        Cluster cluster = MissingResource.lookAgain(
                aws, () -> aws.ecs().clusterInAnyStatus(name).orElseThrow(() -> ClusterModel.notFound(name)));
        if ("INACTIVE".equals(cluster.status())) {
            throw ClusterModel.notFound(name);
        }
        ObjectNode live = ClusterModel.of(cluster);
        Changes.copySpelling(ClusterModel.UPDATABLE, invocation.model(), live);
        return new Reply.Success(live);
    }
}
