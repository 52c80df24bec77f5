package steady.ecs.simulator.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.simulator.scenario.RealTask;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;

/** A task. Times are epoch milliseconds, and zero for what has not happened yet. */
final class Task {
    enum Status {
        PROVISIONING,
        PENDING,
        ACTIVATING,
        RUNNING,
        DEACTIVATING,
        STOPPING,
        DEPROVISIONING,
        STOPPED
    }

    /** Why a task was told to stop. ECS sometimes gives no code. */
    record Stop(Optional<String> code, String reason) {
        static Stop of(String code, String reason) {
            return new Stop(Optional.of(code), reason);
        }

        static Stop byScheduler(String reason) {
            return of("ServiceSchedulerInitiated", reason);
        }

        static Stop uncoded(String reason) {
            return new Stop(Optional.empty(), reason);
        }
    }

    final String id;
    final LaunchRequest launch;
    final long createdAt;
    final Tags tags = new Tags();
    final Map<String, Integer> exitCodes = new HashMap<>(2);
    final Map<String, String> reasons = new HashMap<>(2);
    private final List<TaskCounts> countedIn = new ArrayList<>(4);
    private Status status = Status.PROVISIONING;

    String zone;
    /** For a task with real containers, this is replaced when they fail. */
    TaskOutcome outcome;

    Optional<RealTask> real = Optional.empty();
    /** As last reported, by name. */
    Map<String, RealTask.Container> realContainers = Map.of();

    Optional<Instance> host = Optional.empty();
    Optional<Stop> stop = Optional.empty();
    /** Whether the scheduler counts the task towards a deployment's healthy minimum. */
    boolean healthy;
    /** Whether the task was ever healthy. */
    boolean passedChecks;
    /** Whether the task exited before it was healthy. It adds to failedTasks when its load balancer has drained it. */
    boolean countsOnceDrained;
    /** The result of container health checks. A load balancer's checks do not change it. */
    String healthStatus = "UNKNOWN";

    int version = 1;
    long pullStartedAt;
    long pullStoppedAt;
    long startedAt;
    long executionStoppedAt;
    long stoppingAt;
    long stoppedAt;
    long protectedUntil;

    Task(String id, LaunchRequest launch, TaskOutcome outcome, String zone, long createdAt) {
        this.id = id;
        this.launch = launch;
        this.outcome = outcome;
        this.zone = zone;
        this.createdAt = createdAt;
    }

    String arn() {
        return Arns.ecs("task", launch.cluster().name, id);
    }

    Status status() {
        return status;
    }

    boolean isProtected(long now) {
        return now < protectedUntil;
    }

    String desiredStatus() {
        return stop.isEmpty() ? "RUNNING" : "STOPPED";
    }

    /** The container to which the task's outcome applies. */
    String affectedContainer() {
        return outcome.container()
                .or(launch.overrides()::changedContainer)
                .orElseGet(() -> definition().mainContainer().name());
    }

    TaskDefinition definition() {
        return launch.definition();
    }

    ServiceSettings settings() {
        return launch.settings();
    }

    Optional<Deployment> deployment() {
        return launch.deployment();
    }

    Optional<Service> service() {
        return deployment().map(deployment -> deployment.service);
    }

    List<TaskIndex> indexes() {
        Cluster cluster = launch.cluster();
        return service()
                .map(service -> List.of(cluster.tasks, cluster.tasksOf(service.name)))
                .orElseGet(() -> List.of(cluster.tasks));
    }

    void countIn(TaskCounts counts) {
        countedIn.add(counts);
        counts.add(status, 1);
    }

    void leave(TaskCounts counts) {
        if (countedIn.remove(counts)) {
            counts.add(status, -1);
        }
    }

    void setStatus(Status next) {
        for (TaskCounts counts : countedIn) {
            counts.add(status, -1);
            counts.add(next, 1);
        }
        status = next;
        version++;
    }
}
