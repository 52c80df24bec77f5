package steady.ecs.service.gate;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.SchedulingStrategy;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.provider.aws.Tasks;

/** A snapshot as it bears on one rollout: its deployment, its tasks and its events, apart from everyone else's. */
public final class RolloutView {
    /** How long the scheduler may take to launch a task that it can place. */
    private static final Duration SILENCE = Duration.ofMinutes(1);

    private final Snapshot snapshot;
    private final Rollout rollout;
    private final Optional<TaskGroup> target;
    private final List<TaskGroup> others;
    private final ServiceEvents events;
    private final StopClassifier autopsy;
    private final List<StoppedTask> stops;

    public RolloutView(Snapshot snapshot, Rollout rollout) {
        this.snapshot = snapshot;
        this.rollout = rollout;
        List<TaskGroup> all = TaskGroup.allOf(snapshot.service());
        String id = rollout.deploymentId();
        this.target = all.stream()
                .filter(each -> id == null ? each.primary() : id.equals(each.id()))
                .findFirst();
        // Under CodeDeploy the other task sets are its business, not tasks that we are replacing.
        this.others =
                all.stream().filter(each -> id != null && !id.equals(each.id())).toList();
        this.events = new ServiceEvents(snapshot.service().events(), rollout);
        this.autopsy = new StopClassifier(snapshot.definition());
        this.stops = stoppedTasks()
                .filter(this::isOurs)
                .flatMap(task -> autopsy.of(task).stream())
                .sorted(Comparator.comparing(StoppedTask::at))
                .toList();
    }

    Snapshot snapshot() {
        return snapshot;
    }

    Rollout rollout() {
        return rollout;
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

    /** Our deployment, unless the snapshot lacks it. */
    public Optional<TaskGroup> target() {
        return target;
    }

    List<TaskGroup> others() {
        return others;
    }

    ServiceEvents events() {
        return events;
    }

    public List<String> startedTaskIds() {
        return events.startedTaskIds();
    }

    public boolean isDaemon() {
        return service().schedulingStrategy() == SchedulingStrategy.DAEMON;
    }

    /** How many tasks ECS wants now. */
    int desired() {
        return Math.max(
                TaskGroup.count(service().desiredCount()),
                isDaemon() ? target.map(TaskGroup::desired).orElse(0) : 0);
    }

    /** How many tasks are enough. An autoscaler can lower that, but not raise it. */
    public int needed() {
        return isDaemon() ? desired() : Math.min(rollout.desired(), desired());
    }

    int running() {
        return target.map(TaskGroup::running).orElse(0);
    }

    int pending() {
        return target.map(TaskGroup::pending).orElse(0);
    }

    public boolean isFull() {
        return running() >= needed();
    }

    /** This rollout's tasks that have been told to stop, the earliest first. */
    List<StoppedTask> stops() {
        return stops;
    }

    public boolean hasStruckTasks() {
        return stops.stream().anyMatch(stop -> stop.cause().isStrike());
    }

    boolean hasPlacementEvent() {
        return events.latest(Cause.Kind.PLACEMENT).isPresent();
    }

    public boolean hasFailedLaunches() {
        return events.failedLaunches().findAny().isPresent();
    }

    /** Our deployment's tasks that are still wanted, whenever they were launched. */
    List<Task> live() {
        return snapshot.live().stream()
                .flatMap(sample -> sample.tasks().stream())
                .filter(task -> !Tasks.isToldToStop(task) && startedByTarget(task))
                .toList();
    }

    boolean isOurs(Task task) {
        return startedByTarget(task) && rollout.covers(task.createdAt());
    }

    /** How long a task has been running and not known to be unhealthy. Empty otherwise. */
    Optional<Duration> soundRun(Task task) {
        boolean sound = "RUNNING".equals(task.lastStatus()) && task.healthStatus() != HealthStatus.UNHEALTHY;
        return Optional.ofNullable(sound ? task.startedAt() : null).map(this::since);
    }

    /** Whether a live task has run this long. One from before the rollout has nothing to prove. */
    boolean hasRun(Task task, Duration age) {
        return soundRun(task)
                .filter(run -> run.compareTo(age) >= 0 || !isOurs(task))
                .isPresent();
    }

    /** Whether tasks of the deployments that ours replaces are still there. Counts leave out those that are draining. */
    boolean hasOldTasks() {
        return others.stream().anyMatch(other -> other.running() + other.pending() > 0)
                || replacedTasks()
                        .anyMatch(task ->
                                "RUNNING".equals(task.lastStatus()) || "DEACTIVATING".equals(task.lastStatus()));
    }

    /** Whether old tasks have been told to stop and have not yet, which takes as long as their connections do. */
    boolean isDraining() {
        return replacedTasks().findAny().isPresent()
                || (isFull() && hasOldTasks() && others.stream().allMatch(other -> other.desired() == 0));
    }

    /** When the scheduler last told an old task to stop. */
    Optional<Instant> lastOldStop() {
        return stoppedTasks()
                .filter(task -> rollout.deploymentId() != null && !startedByTarget(task))
                .flatMap(task -> scaledIn(task).stream())
                .map(StoppedTask::at)
                .filter(rollout::covers)
                .max(Comparator.naturalOrder());
    }

    /** The latest sign that tasks could not be placed. */
    public Optional<Finding> placementTrouble() {
        return Stream.concat(
                        events.latest(Cause.Kind.PLACEMENT).stream(),
                        stops.stream().map(StoppedTask::finding))
                .filter(finding -> finding.cause().kind() == Cause.Kind.PLACEMENT)
                .max(Comparator.comparing(Finding::at))
                .or(this::unrepeatedPlacement);
    }

    /** ECS does not repeat an event until it is resolved, so the one that explains a silence may be an earlier rollout's. */
    private Optional<Finding> unrepeatedPlacement() {
        boolean silent = running() + pending() <= rollout.running()
                && !isFull()
                && stops.isEmpty()
                && since(rollout.beganAt()).compareTo(SILENCE) >= 0;
        return silent ? ServiceEvents.unresolvedPlacement(service().events(), rollout.beganAt()) : Optional.empty();
    }

    /** An event names no deployment, so it is ours only if no other deployment could have caused it. */
    boolean ownsLaunchEvents() {
        return others.isEmpty()
                || (others.stream().allMatch(other -> other.failedTasks() == 0)
                        && target.filter(ours -> ours.failedTasks() > 0).isPresent());
    }

    /** Old tasks that the scheduler is taking away. One that failed by itself, or that ECS has written off, is not. */
    private Stream<Task> replacedTasks() {
        return stoppedTasks()
                .filter(task -> others.stream().anyMatch(other -> other.id().equals(task.startedBy())))
                .filter(task -> !Tasks.hasStopped(task) && scaledIn(task).isPresent());
    }

    private Optional<StoppedTask> scaledIn(Task task) {
        return autopsy.of(task).filter(stop -> stop.cause() == Cause.SCALE_IN);
    }

    private Stream<Task> stoppedTasks() {
        return snapshot.stopped().stream().flatMap(sample -> sample.tasks().stream());
    }

    private boolean startedByTarget(Task task) {
        String id = target.map(TaskGroup::id).orElse(rollout.deploymentId());
        return id != null && Objects.equals(id, task.startedBy());
    }
}
