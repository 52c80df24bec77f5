package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.AllArgsConstructor;
import lombok.Getter;
import lombok.With;
import software.amazon.awssdk.services.ecs.model.SchedulingStrategy;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.ServiceEvents;
import steady.ecs.core.diagnosis.StopClassifier;
import steady.ecs.core.diagnosis.StoppedTask;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Tasks;

/** A snapshot, sorted into the deployment, tasks and events of one rollout and those of others. */
@Getter
@AllArgsConstructor(access = AccessLevel.PRIVATE)
public final class RolloutView {
    /** How long the scheduler may take to launch a task that it can place. */
    private static final Duration LONGEST_LAUNCH_DELAY = Duration.ofMinutes(1);

    private final Snapshot snapshot;
    private final Rollout rollout;
    private final ConvergenceSettings settings;
    private final ServiceEvents events;

    /** Our deployment, unless the snapshot lacks it. Under CodeDeploy it is the primary task set. */
    private final Optional<TaskGroup> deployment;

    /** The service's other deployments. Other task sets are left out, since CodeDeploy manages them. */
    private final List<TaskGroup> others;

    /** This rollout's tasks that have been told to stop, the earliest first. */
    private final List<StoppedTask> stoppedTasks;

    /** Our deployment's tasks that have not been told to stop, whenever they were launched. */
    private final List<Task> liveTasks;

    /** Our deployment's failed tasks that were launched before the rollout. They are no strikes of it. */
    private final List<StoppedTask> failedEarlier;

    @Getter(AccessLevel.PACKAGE)
    private final OldTasks oldTasks;

    /** How long ago the tasks were as the snapshot shows them. */
    @With(AccessLevel.PACKAGE)
    private final Duration taskLag;

    @With(AccessLevel.PACKAGE)
    private final GraceExtension extension;

    public RolloutView(Snapshot snapshot, Rollout rollout, ConvergenceSettings settings) {
        this.snapshot = snapshot;
        this.rollout = rollout;
        this.settings = settings;
        events = new ServiceEvents(snapshot.service().events(), rollout.beganAt());
        List<TaskGroup> all = TaskGroup.allOf(snapshot.service());
        String id = rollout.deploymentId();
        deployment = all.stream()
                .filter(each -> id == null ? each.primary() : id.equals(each.id()))
                .findFirst();
        others =
                all.stream().filter(each -> id != null && !id.equals(each.id())).toList();
        StopClassifier classifier = new StopClassifier(snapshot.definition());
        Map<Boolean, List<StoppedTask>> byLaunch = tasksIn(snapshot.stopped())
                .filter(this::isOfOurDeployment)
                .flatMap(task -> classifier.classify(task).stream())
                .sorted(Comparator.comparing(StoppedTask::stoppedAt))
                .collect(Collectors.partitioningBy(task -> rollout.covers(task.launchedAt())));
        stoppedTasks = byLaunch.get(true);
        failedEarlier = byLaunch.get(false).stream().filter(this::isFailure).toList();
        liveTasks = tasksIn(snapshot.live())
                .filter(task -> !Tasks.isToldToStop(task) && isOfOurDeployment(task))
                .toList();
        oldTasks = new OldTasks(others, id == null ? List.of() : scaledIn(classifier));
        taskLag = Duration.ZERO;
        extension = GraceExtension.NONE;
    }

    Service service() {
        return snapshot.service();
    }

    Instant now() {
        return snapshot.now();
    }

    Duration since(Instant then) {
        return Duration.between(then, now());
    }

    /** Whether the rollout began at least this long ago. */
    boolean hasLasted(Duration duration) {
        return since(rollout.beganAt()).compareTo(duration) >= 0;
    }

    /** ECS's clock has whole seconds and a deadline may not, so a deadline within the current second has passed. */
    boolean hasPassed(Instant deadline) {
        return now().plusSeconds(1).isAfter(deadline);
    }

    public boolean isDaemon() {
        return service().schedulingStrategy() == SchedulingStrategy.DAEMON;
    }

    Duration healthCheckGrace() {
        return Duration.ofSeconds(Services.orZero(service().healthCheckGracePeriodSeconds()));
    }

    boolean ecsHasCompleted() {
        return deployment.filter(TaskGroup::isCompleted).isPresent();
    }

    /** How many tasks ECS wants now. */
    int desired() {
        int ofDaemon = isDaemon() ? deployment.map(TaskGroup::desired).orElse(0) : 0;
        return Math.max(Services.orZero(service().desiredCount()), ofDaemon);
    }

    /** How many tasks the rollout is meant to run. An autoscaler can lower that number, but not raise it. */
    int wanted() {
        return isDaemon() ? desired() : Math.min(rollout.desired(), desired());
    }

    /** How many tasks must run for the rollout to converge. Early success is for deployments, not changes of count. */
    public int needed() {
        boolean changesOnlyTheCount = rollout.deploymentWasComplete() && rollout.desiredBefore() != null;
        return changesOnlyTheCount ? wanted() : EarlySuccess.of(service()).healthyTasksOf(wanted());
    }

    int running() {
        return deployment.map(TaskGroup::running).orElse(0);
    }

    int pending() {
        return deployment.map(TaskGroup::pending).orElse(0);
    }

    int launched() {
        return running() + pending();
    }

    /** ECS's own count of the deployment's failed launches. */
    int failedTasks() {
        return deployment.map(TaskGroup::failedTasks).orElse(0);
    }

    public boolean hasEnoughRunning() {
        return running() >= needed();
    }

    /** Whether this rollout launched the task. */
    boolean isOurs(Task task) {
        return isOfOurDeployment(task) && rollout.covers(task.createdAt());
    }

    /** How long a task is known to have run. Empty if it is not running, or is known to be unhealthy. */
    Optional<Duration> healthyRun(Task task) {
        return Optional.ofNullable(task.startedAt())
                .filter(start -> Tasks.isRunning(task) && !Tasks.isUnhealthy(task))
                .map(start -> since(start).minus(taskLag));
    }

    /** Whether a live task has run for this long. */
    boolean isProven(Task task, Duration age) {
        return healthyRun(task).filter(run -> run.compareTo(age) >= 0).isPresent();
    }

    /** The sample of live tasks. A listing that was cut short before it found any has shown nothing, and is left out. */
    Optional<Snapshot.Sample> liveSample() {
        return snapshot.live()
                .filter(sample -> sample.complete() || !sample.tasks().isEmpty());
    }

    /** Whether the task's stop counts against its revision. */
    boolean isFailure(StoppedTask task) {
        return task.cause().isStrike() && !isAllowedCompletion(task);
    }

    boolean isAllowedCompletion(StoppedTask task) {
        return task.cause() == Cause.COMPLETED && settings.allowCompletion();
    }

    /** Whether the sample shows a failed task of our deployment, whenever it was launched. */
    public boolean showsAFailedTask() {
        return !failedEarlier.isEmpty()
                || stoppedTasks.stream().anyMatch(task -> task.cause().isStrike());
    }

    /** Whether old tasks have been told to stop and have not yet. That lasts as long as their connections do. */
    boolean isDraining() {
        return oldTasks.areStopping() || (hasEnoughRunning() && oldTasks.areUnwanted());
    }

    /** The latest event or stopped task that shows that tasks could not be placed. */
    public Optional<Finding> placementFailure() {
        return Stream.concat(
                        events.latest(Cause.Kind.PLACEMENT).stream(),
                        stoppedTasks.stream().map(StoppedTask::finding))
                .filter(finding -> finding.is(Cause.Kind.PLACEMENT))
                .max(Comparator.comparing(Finding::at))
                .or(this::earlierPlacementFailure);
    }

    /** A launch event names no deployment, so it counts as ours only if no other deployment could have caused it. */
    boolean ownsLaunchEvents() {
        return others.isEmpty() || (failedTasks() > 0 && others.stream().allMatch(other -> other.failedTasks() == 0));
    }

    /** ECS does not repeat an event until it is resolved. If nothing is launched, the reason may predate the rollout. */
    private Optional<Finding> earlierPlacementFailure() {
        boolean launchedNothing = launched() <= rollout.alreadyRunning() && stoppedTasks.isEmpty();
        return launchedNothing && !hasEnoughRunning() && hasLasted(LONGEST_LAUNCH_DELAY)
                ? ServiceEvents.unresolvedPlacementFailure(service().events(), rollout.beganAt())
                : Optional.empty();
    }

    private List<OldTasks.ScaledIn> scaledIn(StopClassifier classifier) {
        return tasksIn(snapshot.stopped())
                .filter(task -> !isOfOurDeployment(task))
                .flatMap(task -> classifier
                        .classify(task)
                        .filter(stop -> stop.cause() == Cause.SCALE_IN)
                        .map(stop -> new OldTasks.ScaledIn(task, stop.stoppedAt()))
                        .stream())
                .toList();
    }

    private boolean isOfOurDeployment(Task task) {
        String id = deployment.map(TaskGroup::id).orElse(rollout.deploymentId());
        return id != null && id.equals(task.startedBy());
    }

    private static Stream<Task> tasksIn(Optional<Snapshot.Sample> sample) {
        return sample.stream().flatMap(present -> present.tasks().stream());
    }
}
