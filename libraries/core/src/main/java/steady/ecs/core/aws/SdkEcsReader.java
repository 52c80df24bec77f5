package steady.ecs.core.aws;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.awscore.AwsResponse;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.ClusterField;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.ContainerInstanceStatus;
import software.amazon.awssdk.services.ecs.model.DescribeCapacityProvidersRequest;
import software.amazon.awssdk.services.ecs.model.DescribeClustersRequest;
import software.amazon.awssdk.services.ecs.model.DescribeContainerInstancesRequest;
import software.amazon.awssdk.services.ecs.model.DescribeServiceDeploymentsRequest;
import software.amazon.awssdk.services.ecs.model.DescribeServiceRevisionsRequest;
import software.amazon.awssdk.services.ecs.model.DescribeServicesRequest;
import software.amazon.awssdk.services.ecs.model.DescribeServicesResponse;
import software.amazon.awssdk.services.ecs.model.DescribeTaskDefinitionRequest;
import software.amazon.awssdk.services.ecs.model.DescribeTasksRequest;
import software.amazon.awssdk.services.ecs.model.EcsRequest;
import software.amazon.awssdk.services.ecs.model.ListClustersRequest;
import software.amazon.awssdk.services.ecs.model.ListContainerInstancesRequest;
import software.amazon.awssdk.services.ecs.model.ListServiceDeploymentsRequest;
import software.amazon.awssdk.services.ecs.model.ListServiceDeploymentsResponse;
import software.amazon.awssdk.services.ecs.model.ListServicesRequest;
import software.amazon.awssdk.services.ecs.model.ListTasksRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.ServiceDeploymentBrief;
import software.amazon.awssdk.services.ecs.model.ServiceField;
import software.amazon.awssdk.services.ecs.model.ServiceRevision;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Times;

/** Reads ECS through the AWS SDK. */
@RequiredArgsConstructor
final class SdkEcsReader implements EcsReader {
    /** How far apart a deployment and its service deployment are taken to have been created, at the most. */
    private static final Duration CREATION_MARGIN = Duration.ofMinutes(5);

    /** ECS refuses a filter that reaches back three months. */
    private static final Duration OLDEST_FILTER = Duration.ofDays(80);

    /** Pages can be short, and come in no promised order. */
    private static final int MOST_DEPLOYMENT_PAGES = 10;

    private final AwsCalls aws;

    @Override
    public Optional<Service> service(ServiceRef ref) {
        return services(List.of(ref)).stream().findFirst();
    }

    @Override
    public List<Service> services(List<ServiceRef> batch) {
        var request = DescribeServicesRequest.builder()
                .cluster(batch.get(0).cluster())
                .services(batch.stream().map(ServiceRef::name).toList())
                .include(ServiceField.TAGS);
        return readInCluster(request.build(), EcsClient::describeServices)
                .map(DescribeServicesResponse::services)
                .orElse(List.of());
    }

    @Override
    public Page serviceArns(String cluster, String token) {
        var request = ListServicesRequest.builder().cluster(cluster).nextToken(token);
        return readInCluster(request.maxResults(Page.SIZE).build(), EcsClient::listServices)
                .map(reply -> new Page(reply.serviceArns(), reply.nextToken()))
                .orElse(new Page(List.of(), null));
    }

    @Override
    public Page taskArns(String cluster, TaskFilter filter, String from, int enough) {
        var request = ListTasksRequest.builder()
                .cluster(cluster)
                .serviceName(filter.serviceName())
                .startedBy(filter.startedBy())
                .desiredStatus(filter.desiredStatus());
        return Page.collect(from, enough, token -> {
            var reply = aws.read(request.nextToken(token).build(), EcsClient::listTasks);
            return new Page(reply.taskArns(), reply.nextToken());
        });
    }

    @Override
    public List<Task> tasks(String cluster, List<String> arnsOrIds) {
        var request = DescribeTasksRequest.builder().cluster(cluster);
        return Page.batches(arnsOrIds, Page.SIZE).stream()
                .flatMap(batch -> readInCluster(request.tasks(batch).build(), EcsClient::describeTasks).stream())
                .flatMap(reply -> reply.tasks().stream())
                .toList();
    }

    @Override
    public TaskDefinition taskDefinition(String nameOrArn) {
        var request = DescribeTaskDefinitionRequest.builder().taskDefinition(nameOrArn);
        return aws.read(request.build(), EcsClient::describeTaskDefinition).taskDefinition();
    }

    @Override
    public Optional<Cluster> cluster(String nameOrArn) {
        return clusterInAnyStatus(nameOrArn).filter(cluster -> !"INACTIVE".equals(cluster.status()));
    }

    @Override
    public Optional<Cluster> clusterInAnyStatus(String nameOrArn) {
        var request = DescribeClustersRequest.builder().clusters(nameOrArn);
        request.include(
                ClusterField.TAGS, ClusterField.SETTINGS, ClusterField.CONFIGURATIONS, ClusterField.ATTACHMENTS);
        return aws.read(request.build(), EcsClient::describeClusters).clusters().stream()
                .findFirst();
    }

    @Override
    public Page clusterArns(String token, int most) {
        var request = ListClustersRequest.builder().nextToken(token).maxResults(most);
        var reply = aws.read(request.build(), EcsClient::listClusters);
        return new Page(reply.clusterArns(), reply.nextToken());
    }

    @Override
    public Page containerInstanceArns(String cluster, ContainerInstanceStatus status, String token) {
        var request = ListContainerInstancesRequest.builder()
                .cluster(cluster)
                .status(status)
                .nextToken(token);
        var reply = aws.read(request.build(), EcsClient::listContainerInstances);
        return new Page(reply.containerInstanceArns(), reply.nextToken());
    }

    @Override
    public List<ContainerInstance> containerInstances(String cluster, List<String> arns) {
        var request = DescribeContainerInstancesRequest.builder().cluster(cluster);
        return Page.batches(arns, Page.SIZE).stream()
                .map(batch ->
                        aws.read(request.containerInstances(batch).build(), EcsClient::describeContainerInstances))
                .flatMap(reply -> reply.containerInstances().stream())
                .toList();
    }

    @Override
    public List<CapacityProvider> instanceCapacityProviders(Collection<String> names) {
        List<String> wanted =
                names.stream().filter(name -> !Services.isFargateProvider(name)).toList();
        var request = DescribeCapacityProvidersRequest.builder().capacityProviders(wanted);
        return wanted.isEmpty()
                ? List.of()
                : aws.read(request.build(), EcsClient::describeCapacityProviders)
                        .capacityProviders();
    }

    /** The service deployment of deployment ecs-svc/N is the one whose target revision ends in N. */
    @Override
    public Optional<String> serviceDeploymentArn(ServiceRef ref, String deploymentId, Instant createdAt) {
        String revision = Arns.nameOf(deploymentId);
        var request = ListServiceDeploymentsRequest.builder()
                .cluster(ref.cluster())
                .service(ref.name())
                .maxResults(Page.SIZE);
        if (createdAt != null && createdAt.isAfter(now().minus(OLDEST_FILTER))) {
            request.createdAt(
                    filter -> filter.after(createdAt.minus(CREATION_MARGIN)).before(createdAt.plus(CREATION_MARGIN)));
        }
        for (int page = 0; page < MOST_DEPLOYMENT_PAGES; page++) {
            var reply = aws.read(request.build(), EcsClient::listServiceDeployments);
            Optional<String> found = reply.serviceDeployments().stream()
                    .filter(brief -> revision.equals(Arns.nameOf(String.valueOf(brief.targetServiceRevisionArn()))))
                    .map(ServiceDeploymentBrief::serviceDeploymentArn)
                    .findFirst();
            if (found.isPresent() || reply.nextToken() == null) {
                return found;
            }
            request.nextToken(reply.nextToken());
        }
        return Optional.empty();
    }

    @Override
    public Optional<ServiceDeployment> serviceDeployment(String arn) {
        var request = DescribeServiceDeploymentsRequest.builder().serviceDeploymentArns(arn);
        return aws.read(request.build(), EcsClient::describeServiceDeployments).serviceDeployments().stream()
                .findFirst();
    }

    @Override
    public List<ServiceDeploymentBrief> serviceDeployments(ServiceRef ref, Instant after) {
        var request = ListServiceDeploymentsRequest.builder()
                .cluster(ref.cluster())
                .service(ref.name())
                .createdAt(filter -> filter.after(Times.latest(after, now().minus(OLDEST_FILTER))))
                .maxResults(Page.SIZE);
        EcsClient ecs = aws.client(EcsClient.class, EcsClient::builder, null);
        return aws
                .readAllPages(
                        token -> request.nextToken(token).build(),
                        ecs::listServiceDeployments,
                        ListServiceDeploymentsResponse::serviceDeployments,
                        ListServiceDeploymentsResponse::nextToken)
                .stream()
                .sorted(Comparator.comparing(
                        ServiceDeploymentBrief::createdAt, Comparator.nullsLast(Comparator.reverseOrder())))
                .toList();
    }

    @Override
    public Optional<ServiceRevision> serviceRevision(String arn) {
        var request = DescribeServiceRevisionsRequest.builder().serviceRevisionArns(arn);
        return aws.read(request.build(), EcsClient::describeServiceRevisions).serviceRevisions().stream()
                .findFirst();
    }

    @Override
    public Instant now() {
        return aws.clock().orElseThrow(() -> new IllegalStateException("ECS has not replied in this invocation"));
    }

    /** The reply, or nothing if the cluster does not exist. */
    private <Q extends EcsRequest, R extends AwsResponse> Optional<R> readInCluster(
            Q request, BiFunction<EcsClient, Q, R> operation) {
        try {
            return Optional.of(aws.read(request, operation));
        } catch (AwsError error) {
            if (error.is("ClusterNotFoundException")) {
                return Optional.empty();
            }
            throw error;
        }
    }
}
