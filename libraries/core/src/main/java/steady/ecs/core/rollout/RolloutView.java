package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lombok.Getter;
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

    /** Tasks of other deployments that the scheduler has told to stop. One that failed by itself is not among them. */
    private final List<ScaledIn> scaledIn;

    private record ScaledIn(Task task, Instant at) {}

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
        stoppedTasks = tasksIn(snapshot.stopped())
                .filter(this::isOurs)
                .flatMap(task -> classifier.classify(task).stream())
                .sorted(Comparator.comparing(StoppedTask::stoppedAt))
                .toList();
        liveTasks = tasksIn(snapshot.live())
                .filter(task -> !Tasks.isToldToStop(task) && isOfOurDeployment(task))
                .toList();
        scaledIn = tasksIn(snapshot.stopped())
                .filter(task -> id != null && !isOfOurDeployment(task))
                .flatMap(task -> classifier
                        .classify(task)
                        .filter(stop -> stop.cause() == Cause.SCALE_IN)
                        .map(stop -> new ScaledIn(task, stop.stoppedAt()))
                        .stream())
                .toList();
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

    /** How many tasks must run for the rollout to converge. An autoscaler can lower that number, but not raise it. */
    public int needed() {
        return isDaemon() ? desired() : Math.min(rollout.desired(), desired());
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

    /** How long a task has been running. Empty if it is not running, or is known to be unhealthy. */
    Optional<Duration> healthyRun(Task task) {
        return Optional.ofNullable(task.startedAt())
                .filter(start -> Tasks.isRunning(task) && !Tasks.isUnhealthy(task))
                .map(this::since);
    }

    /** Whether a live task has run for this long. A task from before the rollout only has to be running. */
    boolean isProven(Task task, Duration age) {
        return healthyRun(task)
                .filter(run -> run.compareTo(age) >= 0 || !isOurs(task))
                .isPresent();
    }

    /** Whether tasks of the deployments that ours replaces still run. ECS's counts leave out tasks that are draining. */
    boolean hasOldTasks() {
        return others.stream().anyMatch(other -> other.running() + other.pending() > 0)
                || stoppingOldTasks()
                        .anyMatch(task -> Tasks.isRunning(task) || "DEACTIVATING".equals(task.lastStatus()));
    }

    /** Whether old tasks have been told to stop and have not yet. That lasts as long as their connections do. */
    boolean isDraining() {
        return stoppingOldTasks().findAny().isPresent()
                || (hasEnoughRunning() && hasOldTasks() && others.stream().allMatch(other -> other.desired() == 0));
    }

    /** When the scheduler last told an old task to stop, during this rollout. */
    Optional<Instant> lastOldTaskStopAt() {
        return scaledIn.stream().map(ScaledIn::at).filter(rollout::covers).max(Comparator.naturalOrder());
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

    /** A task whose deployment ECS no longer lists is left out, since ECS is not waiting for it either. */
    private Stream<Task> stoppingOldTasks() {
        return scaledIn.stream()
                .map(ScaledIn::task)
                .filter(task -> !Tasks.hasStopped(task))
                .filter(task -> others.stream().anyMatch(other -> other.id().equals(task.startedBy())));
    }

    private boolean isOfOurDeployment(Task task) {
        String id = deployment.map(TaskGroup::id).orElse(rollout.deploymentId());
        return id != null && id.equals(task.startedBy());
    }

    private static Stream<Task> tasksIn(Optional<Snapshot.Sample> sample) {
        return sample.stream().flatMap(present -> present.tasks().stream());
    }
}
