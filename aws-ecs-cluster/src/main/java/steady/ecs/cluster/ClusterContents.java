package steady.ecs.cluster;

import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.DescribeContainerInstancesRequest;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.ListContainerInstancesRequest;
import software.amazon.awssdk.services.ecs.model.ListContainerInstancesResponse;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.aws.Tasks;
import steady.ecs.provider.handler.Text;

/**
 * What keeps a cluster from being deleted: about a page of each kind.
 *
 * @param hasServices whether there is an active service, which a list can miss when its pages are short
 * @param services the names of active services; one that is being deleted is not listed
 * @param standalone running tasks that no active service looks after
 * @param stopping tasks that are on their way out
 */
record ClusterContents(
        boolean hasServices,
        List<String> services,
        List<Task> standalone,
        List<Task> stopping,
        List<ContainerInstance> instances) {
    /** @param counted whether ECS counts an active service in the cluster */
    static ClusterContents of(AwsCalls aws, String cluster, boolean counted) {
        Clusters clusters = new Clusters(aws);
        Tasks tasks = new Tasks(aws, cluster);
        Page services = Page.collect(null, Page.SIZE, token -> clusters.services(cluster, token));
        Page running = tasks.list(null, Page.SIZE, filter -> filter.desiredStatus(DesiredStatus.RUNNING));
        Page stopped = tasks.list(null, Page.SIZE, filter -> filter.desiredStatus(DesiredStatus.STOPPED));
        boolean hasServices = counted || !services.arns().isEmpty();
        return new ClusterContents(
                hasServices,
                services.arns().stream().map(Arns::nameOf).toList(),
                tasks.describe(running.arns()).stream()
                        .filter(task -> !(hasServices && Tasks.belongsToAService(task)) && !Tasks.isToldToStop(task))
                        .toList(),
                tasks.describe(stopped.arns()).stream()
                        .filter(task -> !Tasks.hasStopped(task))
                        .toList(),
                instancesOf(aws, cluster));
    }

    /** Whether anything is here that only its owner, or OnDelete: DRAIN, will remove. */
    boolean hasResidents() {
        return hasServices || !standalone.isEmpty();
    }

    String describe() {
        List<String> kinds = new ArrayList<>();
        add(kinds, "service", services);
        add(
                kinds,
                "standalone task",
                standalone.stream().map(ClusterContents::withStarter).toList());
        add(kinds, "stopping task", Tasks.idsOf(stopping));
        add(
                kinds,
                "container instance",
                instances.stream().map(ClusterContents::idOf).toList());
        return String.join("; ", kinds);
    }

    static String idOf(ContainerInstance instance) {
        return instance.ec2InstanceId() != null
                ? instance.ec2InstanceId()
                : Arns.nameOf(instance.containerInstanceArn());
    }

    private static void add(List<String> kinds, String noun, List<String> names) {
        if (!names.isEmpty()) {
            kinds.add(noun + (names.size() == 1 ? " " : "s ") + Text.some(names));
        }
    }

    private static String withStarter(Task task) {
        return Arns.nameOf(task.taskArn()) + (task.startedBy() == null ? "" : " (started by " + task.startedBy() + ")");
    }

    private static List<ContainerInstance> instancesOf(AwsCalls aws, String cluster) {
        Page listed = Page.collect(null, Page.SIZE, token -> {
            ListContainerInstancesResponse page = aws.read(
                    ListContainerInstancesRequest.builder()
                            .cluster(cluster)
                            .nextToken(token)
                            .build(),
                    EcsClient::listContainerInstances);
            return new Page(page.containerInstanceArns(), page.nextToken());
        });
        return Page.batches(listed.arns(), Page.SIZE).stream()
                .map(batch -> DescribeContainerInstancesRequest.builder()
                        .cluster(cluster)
                        .containerInstances(batch)
                        .build())
                .flatMap(request ->
                        aws.read(request, EcsClient::describeContainerInstances).containerInstances().stream())
                .filter(instance -> !"INACTIVE".equals(instance.status()))
                .toList();
    }
}
