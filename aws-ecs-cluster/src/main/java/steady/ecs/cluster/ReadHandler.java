package steady.ecs.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.ClusterField;
import software.amazon.awssdk.services.ecs.model.DescribeClustersRequest;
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
                aws, () -> inAnyStatus(aws, name).orElseThrow(() -> ClusterModel.notFound(name)));
        if ("INACTIVE".equals(cluster.status())) {
            throw ClusterModel.notFound(name);
        }
        ObjectNode live = ClusterModel.of(cluster);
        Changes.copySpelling(ClusterModel.UPDATABLE, invocation.model(), live);
        return new Reply.Success(live);
    }

    private static Optional<Cluster> inAnyStatus(AwsCalls aws, String name) {
        var request = DescribeClustersRequest.builder().clusters(name);
        request.include(
                ClusterField.TAGS, ClusterField.SETTINGS, ClusterField.CONFIGURATIONS, ClusterField.ATTACHMENTS);
        return aws.read(request.build(), EcsClient::describeClusters).clusters().stream()
                .findFirst();
    }
}
