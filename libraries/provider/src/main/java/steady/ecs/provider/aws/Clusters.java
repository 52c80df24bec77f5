package steady.ecs.provider.aws;

import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.ClusterField;
import software.amazon.awssdk.services.ecs.model.DescribeClustersRequest;
import software.amazon.awssdk.services.ecs.model.ListClustersRequest;
import software.amazon.awssdk.services.ecs.model.ListClustersResponse;
import software.amazon.awssdk.services.ecs.model.ListServicesRequest;
import software.amazon.awssdk.services.ecs.model.ListServicesResponse;

/** Reading clusters, which both types do. */
public record Clusters(AwsCalls aws) {
    /** The cluster with everything that ECS can tell of it, unless it is missing or deleted. */
    public Optional<Cluster> find(String nameOrArn) {
        DescribeClustersRequest request = DescribeClustersRequest.builder()
                .clusters(nameOrArn)
                .include(
                        ClusterField.TAGS, ClusterField.SETTINGS, ClusterField.CONFIGURATIONS, ClusterField.ATTACHMENTS)
                .build();
        return aws.read(request, EcsClient::describeClusters).clusters().stream()
                .filter(cluster -> !"INACTIVE".equals(cluster.status()))
                .findFirst();
    }

    public Page list(String token, int most) {
        ListClustersRequest request =
                ListClustersRequest.builder().nextToken(token).maxResults(most).build();
        ListClustersResponse page = aws.read(request, EcsClient::listClusters);
        return new Page(page.clusterArns(), page.nextToken());
    }

    /** A page of a cluster's services. A cluster that has gone has none. */
    public Page services(String cluster, String token) {
        ListServicesRequest request = ListServicesRequest.builder()
                .cluster(cluster)
                .nextToken(token)
                .maxResults(Page.SIZE)
                .build();
        try {
            ListServicesResponse page = aws.read(request, EcsClient::listServices);
            return new Page(page.serviceArns(), page.nextToken());
        } catch (AwsError error) {
            if (error.is("ClusterNotFoundException")) {
                return new Page(List.of(), null);
            }
            throw error;
        }
    }
}
