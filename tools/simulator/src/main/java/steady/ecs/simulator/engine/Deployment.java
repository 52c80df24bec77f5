package steady.ecs.simulator.engine;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import steady.ecs.simulator.support.Arns;

/** The tasks of one service revision: a deployment, or under another controller a task set. */
final class Deployment {
    enum State {
        IN_PROGRESS,
        COMPLETED,
        FAILED
    }

    final Service service;
    final String id;
    final ServiceSettings settings;
    final TaskDefinition definition;
    final long createdAt;
    final LaunchPace pace;
    final TaskCounts counts = new TaskCounts();
    /** The tasks whose desired status is RUNNING, oldest first. */
    final Set<Task> live = new LinkedHashSet<>();
    /** Live tasks that are due for replacement, and why. None counts as healthy. */
    final Map<Task, Task.Stop> toReplace = new LinkedHashMap<>();

    final Map<String, Integer> liveByProvider = new HashMap<>();

    State state;
    String reason;
    long updatedAt;
    double scale = 100;
    /** How many live tasks the scheduler would have stopped but for their protection. */
    int keptByProtection;

    /** The desired count when the scheduler last ran. Empty until it first does. */
    OptionalInt scheduledCount = OptionalInt.empty();

    int healthy;
    int failedTasks;
    int launched;
    long refusalCountedAt;
    long retireAt;

    Deployment(Service service, String digits, ServiceSettings settings, TaskDefinition definition, long now) {
        this.service = service;
        this.id = "ecs-svc/" + digits;
        this.settings = settings;
        this.definition = definition;
        this.createdAt = now;
        this.pace = new LaunchPace(
                !settings.usesTaskSets() && definition.containers().anyMatch(ContainerDefinition::needsDigest));
        enter(State.IN_PROGRESS, "ECS deployment " + id + " in progress.", now);
    }

    void enter(State next, String why, long now) {
        state = next;
        reason = why;
        updatedAt = now;
    }

    void complete(long now) {
        enter(State.COMPLETED, "ECS deployment " + id + " completed.", now);
        service.lastCompleted = Optional.of(this);
    }

    String revisionArn() {
        return Arns.ecs("service-revision", service.cluster.name, service.name, id.substring(id.indexOf('/') + 1));
    }

    boolean isPrimary() {
        return service.primary.orElse(null) == this;
    }

    int desired() {
        if (service.settings.usesTaskSets()) {
            return (int) Math.ceil(service.desired * scale / 100);
        }
        return isPrimary() ? service.desired : Math.max(0, live.size() - keptByProtection);
    }

    /** The number of live tasks that are not due for replacement. */
    int kept() {
        return live.size() - toReplace.size();
    }

    /** How many more tasks are due. */
    int toLaunch() {
        return desired() - kept() - pace.relaunchesNotDue;
    }

    int leaving() {
        return counts.notStopped() - live.size();
    }

    boolean isSteady() {
        return isSteadyAt(desired());
    }

    boolean isSteadyAt(int count) {
        return healthy == count && counts.notStopped() == healthy;
    }

    Optional<String> nextProvider() {
        return CapacityProviders.pick(settings.providerStrategy(), liveByProvider);
    }

    void add(Task task) {
        live.add(task);
        task.countIn(counts);
        task.launch.provider().ifPresent(name -> liveByProvider.merge(name, 1, Integer::sum));
        launched++;
    }

    void setHealthy(Task task, boolean isHealthy) {
        if (live.contains(task) && task.healthy != isHealthy && !toReplace.containsKey(task)) {
            task.healthy = isHealthy;
            healthy += isHealthy ? 1 : -1;
        }
    }

    void markForReplacement(Task task, Task.Stop why) {
        if (live.contains(task)) {
            setHealthy(task, false);
            toReplace.put(task, why);
        }
    }

    void remove(Task task) {
        setHealthy(task, false);
        toReplace.remove(task);
        if (live.remove(task)) {
            task.launch.provider().ifPresent(name -> liveByProvider.merge(name, -1, Integer::sum));
        }
    }
}
