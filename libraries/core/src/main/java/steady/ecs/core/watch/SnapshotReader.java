package steady.ecs.core.watch;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lombok.AllArgsConstructor;
import lombok.Getter;
import software.amazon.awssdk.services.ecs.model.AutoScalingGroupProvider;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.CapacityProviderStrategyItem;
import software.amazon.awssdk.services.ecs.model.Cluster;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.ManagedScalingStatus;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.OptionalReads;
import steady.ecs.core.aws.Page;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.RolloutView;
import steady.ecs.core.rollout.Snapshot;

/**
 * Reads the snapshot that the gate judges. Each read beyond the service is made only when a rule needs it, is bounded
 * whatever the number of tasks, and may fail.
 */
@AllArgsConstructor
final class SnapshotReader {
    /** How many live tasks to read once there are strikes. Until then one page is enough. */
    private static final int LIVE_TASKS_AFTER_A_STRIKE = 500;

    /** A longer token is dropped, so that the stored state stays small. */
    private static final int LONGEST_TOKEN = 2000;

    private final EcsReader ecs;
    private final OptionalReads reads;
    private final ServiceRef ref;

    /** The state, with the positions that this poll's reads have reached. */
    @Getter
    private WatchState state;

    Snapshot read(Service service, ConvergenceSettings settings) {
        Rollout rollout = state.gate().rollout();
        RolloutView serviceOnly = new RolloutView(Snapshot.of(ecs.now(), service), rollout, settings);
        boolean hasOrHadTasks = serviceOnly.needed() > 0 || rollout.desired() > 0;
        Snapshot snapshot = serviceOnly.snapshot().withStopped(readIf(hasOrHadTasks, () -> stoppedTasks(serviceOnly)));
        RolloutView view = new RolloutView(snapshot, rollout, settings);
        Optional<TaskGroup> ours = view.deployment();
        NeededReads needs = new NeededReads(view, state.gate());
        return snapshot.withLive(readIf(needs.liveTasks(), () -> liveTasks(ours.orElseThrow(), needs.hasFailedTasks())))
                .withServiceDeployment(readIf(needs.serviceDeployment(), () -> serviceDeployment(rollout, ours)))
                .withCapacity(readIf(needs.capacity(), () -> capacity(service)))
                .withDefinition(readIf(needs.definition(), () -> ecs.taskDefinition(rollout.taskDefinition())));
    }

    private <T> Optional<T> readIf(boolean needed, Supplier<T> read) {
        return needed ? reads.attempt(read) : Optional.empty();
    }

    /**
     * ListTasks cannot select one deployment's stopped tasks. If the service has more than a page of them, the page may hold
     * none of ours, so the tasks that recent events name are added to the sample.
     */
    private Snapshot.Sample stoppedTasks(RolloutView view) {
        String from = state.stoppedTasksToken();
        // The token is dropped first, so that one that ECS refuses is not sent again.
        state = state.withStoppedTasksToken(null);
        Page page =
                ecs.taskArns(ref.cluster(), TaskFilter.ofService(ref.name(), DesiredStatus.STOPPED), from, Page.SIZE);
        if (!page.isLast() && page.next().length() <= LONGEST_TOKEN) {
            state = state.withStoppedTasksToken(page.next());
        }
        boolean listedAll = from == null && page.isLast();
        Stream<String> named = view.events().startedTaskIds().limit(listedAll ? 0 : Page.SIZE / 4);
        List<String> ids = Stream.concat(named, page.arns().stream().map(Arns::nameOf))
                .distinct()
                .toList();
        List<Task> tasks =
                ecs.tasks(ref.cluster(), ids.stream().limit(Page.SIZE).toList());
        return new Snapshot.Sample(tasks, listedAll && ids.size() <= Page.SIZE);
    }

    private Snapshot.Sample liveTasks(TaskGroup deployment, boolean hasStrikes) {
        int enough = hasStrikes ? LIVE_TASKS_AFTER_A_STRIKE : Page.SIZE;
        Page page = ecs.taskArns(ref.cluster(), TaskFilter.ofDeployment(deployment.id()), null, enough);
        return new Snapshot.Sample(ecs.tasks(ref.cluster(), page.arns()), page.isLast());
    }

    private ServiceDeployment serviceDeployment(Rollout rollout, Optional<TaskGroup> ours) {
        if (state.serviceDeploymentArn() == null) {
            Instant createdAt =
                    ours.map(TaskGroup::createdAt).orElse(rollout.alreadyRunning() == 0 ? rollout.beganAt() : null);
            state = state.withServiceDeploymentArn(ecs.serviceDeploymentArn(ref, rollout.deploymentId(), createdAt)
                    .orElse(null));
        }
        return Optional.ofNullable(state.serviceDeploymentArn())
                .flatMap(ecs::serviceDeployment)
                // A rollback returns to an old deployment, whose service deployment describes its first rollout.
                .filter(found ->
                        found.finishedAt() == null || found.finishedAt().isAfter(rollout.beganAt()))
                .orElse(null);
    }

    private Snapshot.Capacity capacity(Service service) {
        List<String> providers = service.capacityProviderStrategy().stream()
                .map(CapacityProviderStrategyItem::capacityProvider)
                .toList();
        boolean scales = reads.attempt(() -> ecs.instanceCapacityProviders(providers))
                .map(known -> known.stream().anyMatch(SnapshotReader::addsInstances))
                .orElse(true);
        Optional<Cluster> cluster =
                reads.attempt(() -> ecs.cluster(ref.cluster()).orElse(null));
        return new Snapshot.Capacity(
                cluster.map(Cluster::registeredContainerInstancesCount).orElse(null),
                cluster.filter(known -> !known.defaultCapacityProviderStrategy().isEmpty())
                        .isPresent(),
                scales);
    }

    /** A provider without an Auto Scaling group has Managed Instances, which always scale. */
    private static boolean addsInstances(CapacityProvider provider) {
        AutoScalingGroupProvider group = provider.autoScalingGroupProvider();
        return group == null
                || (group.managedScaling() != null && group.managedScaling().status() == ManagedScalingStatus.ENABLED);
    }
}
