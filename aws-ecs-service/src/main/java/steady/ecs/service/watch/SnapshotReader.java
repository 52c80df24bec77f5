package steady.ecs.service.watch;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.CapacityProviderStrategyItem;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.ManagedScalingStatus;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.CapacityProviders;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.aws.Tasks;
import steady.ecs.service.gate.ConvergenceSettings;
import steady.ecs.service.gate.DeploymentStages;
import steady.ecs.service.gate.Rollout;
import steady.ecs.service.gate.RolloutView;
import steady.ecs.service.gate.Snapshot;
import steady.ecs.service.gate.Snapshot.Capacity;
import steady.ecs.service.gate.Snapshot.Sample;
import steady.ecs.service.gate.TaskGroup;

/**
 * Takes the snapshot that the gate judges. It looks further than the service only for a reason, each look-up is
 * bounded whatever the number of tasks, and any of them may fail.
 */
final class SnapshotReader {
    /** How many live tasks to look at once there are strikes. Otherwise a page is enough. */
    private static final int CENSUS = 500;

    private static final int LONGEST_CURSOR = 2000;
    private static final Duration STILL = Duration.ofMinutes(2);

    private final AwsCalls aws;
    private final ServiceRef ref;
    private final Tasks tasks;
    private final WatchFacts facts;
    private final Rollout rollout;

    SnapshotReader(AwsCalls aws, ServiceRef ref, WatchFacts facts) {
        this.aws = aws;
        this.ref = ref;
        this.tasks = new Tasks(aws, ref.cluster());
        this.facts = facts;
        this.rollout = facts.memory.rollout();
    }

    Snapshot observe(Service service, ConvergenceSettings tuning) {
        Snapshot bare = Snapshot.of(aws.now(), service);
        RolloutView counts = new RolloutView(bare, rollout);
        Optional<Sample> stopped = lookIf(counts.needed() > 0, () -> stoppedTasks(counts));
        RolloutView evidence = new RolloutView(bare.withStopped(stopped), rollout);

        Optional<TaskGroup> target = evidence.target();
        boolean troubled = facts.memory.hasStrikes() || evidence.hasStruckTasks();
        boolean ended =
                target.filter(ours -> ours.primary() && !ours.isFailed()).isEmpty();
        boolean still = facts.memory.isStill(bare.now(), STILL);
        boolean ecsDone = target.filter(ours -> ours.isCompleted() || ours.state() == null)
                .isPresent();
        boolean serving = tuning.waitFor() == ConvergenceSettings.WaitFor.SERVING;
        boolean nearlyThere = evidence.needed() > 0 && evidence.isFull() && (ecsDone || serving || still);
        boolean weCheckHealth =
                rollout.settled() || serving || target.map(TaskGroup::state).isEmpty();
        boolean wantsRecord = !rollout.settled() && (ended || still || DeploymentStages.applyTo(service));
        boolean wantsCapacity =
                evidence.placementTrouble().isPresent() || (evidence.isDaemon() && evidence.needed() == 0);
        return new Snapshot(
                bare.now(),
                service,
                stopped,
                lookIf(
                        target.isPresent() && (troubled || nearlyThere),
                        () -> liveTasks(target.orElseThrow(), troubled ? CENSUS : Page.SIZE)),
                lookIf(wantsRecord && rollout.deploymentId() != null, this::record),
                lookIf(wantsCapacity, () -> capacity(service)),
                lookIf(
                        rollout.taskDefinition() != null
                                && (troubled || evidence.hasFailedLaunches() || (nearlyThere && weCheckHealth)),
                        this::definition));
    }

    private <T> Optional<T> lookIf(boolean wanted, Supplier<T> lookUp) {
        return wanted ? aws.optional(lookUp) : Optional.empty();
    }

    /**
     * ListTasks cannot pick out one deployment's stopped tasks. Where there are more than a page, ours may be lost
     * among the old ones, so the tasks that the events say were started join the sample.
     */
    private Sample stoppedTasks(RolloutView counts) {
        String from = facts.stoppedCursor;
        facts.stoppedCursor = null;
        Page page = tasks.list(
                from, Page.SIZE, filter -> filter.serviceName(ref.name()).desiredStatus(DesiredStatus.STOPPED));
        if (!page.isLast() && page.next().length() <= LONGEST_CURSOR) {
            facts.stoppedCursor = page.next();
        }
        boolean complete = from == null && page.isLast();
        Set<String> ids = new LinkedHashSet<>();
        if (!complete) {
            counts.startedTaskIds().stream().limit(Page.SIZE / 4).forEach(ids::add);
        }
        page.arns().stream().map(Arns::nameOf).forEach(ids::add);
        boolean fits = ids.size() <= Page.SIZE;
        return new Sample(tasks.describe(ids.stream().limit(Page.SIZE).toList()), complete && fits);
    }

    private Sample liveTasks(TaskGroup target, int most) {
        Page page = tasks.list(null, most, filter -> filter.startedBy(target.id()));
        return new Sample(tasks.describe(page.arns()), page.isLast());
    }

    private ServiceDeployment record() {
        Deployments deployments = new Deployments(aws, ref);
        if (facts.recordArn == null) {
            facts.recordArn = deployments.arnOf(rollout.deploymentId()).orElse(null);
        }
        return Optional.ofNullable(facts.recordArn)
                .flatMap(deployments::describe)
                // A rollback returns to an old deployment, whose record tells of its first time.
                .filter(record ->
                        record.finishedAt() == null || record.finishedAt().isAfter(rollout.beganAt()))
                .orElse(null);
    }

    private Capacity capacity(Service service) {
        List<String> providers = service.capacityProviderStrategy().stream()
                .map(CapacityProviderStrategyItem::capacityProvider)
                .toList();
        boolean scales = aws.optional(() -> CapacityProviders.describeInstanceBacked(aws, providers))
                .map(known -> known.stream().anyMatch(SnapshotReader::scales))
                .orElse(true);
        return aws.optional(() -> new Clusters(aws).find(ref.cluster()).orElse(null))
                .map(cluster -> new Capacity(
                        cluster.registeredContainerInstancesCount(),
                        !cluster.defaultCapacityProviderStrategy().isEmpty(),
                        scales))
                .orElse(new Capacity(null, false, scales));
    }

    private static boolean scales(CapacityProvider provider) {
        return provider.autoScalingGroupProvider() == null
                || (provider.autoScalingGroupProvider().managedScaling() != null
                        && provider.autoScalingGroupProvider().managedScaling().status()
                                == ManagedScalingStatus.ENABLED);
    }

    private TaskDefinition definition() {
        return TaskDefinitions.describe(aws, rollout.taskDefinition());
    }
}
