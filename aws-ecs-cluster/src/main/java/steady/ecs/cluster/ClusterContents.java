package steady.ecs.cluster;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.Page;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;

/**
 * What keeps a cluster from being deleted: about a page of each kind.
 *
 * @param hasServices whether there is an active service, which a list can miss when its pages are short
 * @param services the names of active services; one that is being deleted is not listed
 * @param standalone running tasks that belong to no active service
 * @param stopping tasks that have been told to stop and have not yet
 */
record ClusterContents(
        boolean hasServices,
        List<String> services,
        List<Task> standalone,
        List<Task> stopping,
        List<ContainerInstance> instances) {
    /** @param counted whether ECS counts an active service in the cluster */
    static ClusterContents of(EcsReader ecs, String cluster, boolean counted) {
        Page services = Page.collect(null, Page.SIZE, token -> ecs.serviceArns(cluster, token));
        Page running = ecs.taskArns(cluster, TaskFilter.ofCluster(DesiredStatus.RUNNING), null, Page.SIZE);
        Page stopped = ecs.taskArns(cluster, TaskFilter.ofCluster(DesiredStatus.STOPPED), null, Page.SIZE);
        boolean hasServices = counted || !services.arns().isEmpty();
        return new ClusterContents(
                hasServices,
                services.arns().stream().map(Arns::nameOf).toList(),
                ecs.tasks(cluster, running.arns()).stream()
                        .filter(task -> !(hasServices && Tasks.belongsToAService(task)) && !Tasks.isToldToStop(task))
                        .toList(),
                ecs.tasks(cluster, stopped.arns()).stream()
                        .filter(task -> !Tasks.hasStopped(task))
                        .toList(),
                instancesOf(ecs, cluster));
    }

    private static List<ContainerInstance> instancesOf(EcsReader ecs, String cluster) {
        Page listed = Page.collect(null, Page.SIZE, token -> ecs.containerInstanceArns(cluster, null, token));
        return ecs.containerInstances(cluster, listed.arns()).stream()
                .filter(instance -> !"INACTIVE".equals(instance.status()))
                .toList();
    }

    /**
     * The part that a drain may remove. Reads of clusters and services can trail those of tasks. So until they have had
     * time to catch up, a service's task may belong to a live service, and what came after the delete began may be in
     * another cluster of this name.
     */
    ClusterContents knownToBeOurs(Instant deleteBeganAt, Instant now) {
        Instant shownByNow = now.minus(Consistency.AFTER_WRITE);
        Instant cutOff = shownByNow.isAfter(deleteBeganAt) ? shownByNow : deleteBeganAt.plusSeconds(1);
        boolean mayHaveService = standalone.stream()
                .anyMatch(task -> Tasks.belongsToAService(task) && Times.isAfter(task.createdAt(), shownByNow));
        return new ClusterContents(
                hasServices,
                services,
                standalone.stream()
                        .filter(task -> !(mayHaveService && Tasks.belongsToAService(task)))
                        .filter(task -> !Times.isAfter(task.createdAt(), cutOff))
                        .toList(),
                stopping,
                instances.stream()
                        .filter(instance -> !mayHaveService && !Times.isAfter(instance.registeredAt(), cutOff))
                        .toList());
    }

    /** Whether anything is here that only its owner, or OnDelete: DRAIN, will remove. */
    boolean hasServicesOrTasks() {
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
}
