package steady.ecs.simulator.engine;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.history.TaskRecord;

/** Everything that ever ran, for tests and reports. */
public final class History {
    final Census census = new Census();
    final List<Task> tasks = new ArrayList<>();
    final List<ServiceDeployment> releases = new ArrayList<>();
    final List<Service> services = new ArrayList<>();

    History() {}

    public int tasksLeft() {
        return census.notStopped();
    }

    public List<TaskRecord> tasks() {
        return tasks.stream().map(History::record).toList();
    }

    public List<TaskRecord> tasks(String service) {
        return tasks.stream()
                .filter(task -> task.service().filter(named(service)).isPresent())
                .map(History::record)
                .toList();
    }

    public List<RolloutRecord> rollouts() {
        return releases.stream().map(History::record).toList();
    }

    public List<RolloutRecord> rollouts(String service) {
        return releases.stream()
                .filter(release -> named(service).test(release.service()))
                .map(History::record)
                .toList();
    }

    public Optional<Instant> steadySince(String service) {
        return services.stream()
                .filter(named(service))
                .reduce((earlier, later) -> later)
                .flatMap(latest -> time(latest.steadySince));
    }

    private static Predicate<Service> named(String nameOrArn) {
        return service -> service.name.equals(nameOrArn) || service.arn.equals(nameOrArn);
    }

    private static TaskRecord record(Task task) {
        LaunchRequest order = task.order;
        return new TaskRecord(
                task.arn(),
                order.cluster().name,
                task.service().map(service -> service.name),
                order.startedBy(),
                order.definition().arn,
                task.zone,
                order.provider(),
                task.status().name(),
                task.desiredStatus(),
                task.healthy,
                Instant.ofEpochMilli(task.createdAt),
                time(task.startedAt),
                time(task.stoppingAt),
                time(task.stoppedAt),
                task.stop.flatMap(Task.Stop::code),
                task.stop.map(Task.Stop::reason),
                Optional.ofNullable(task.exitCodes.get(task.culprit())));
    }

    private static RolloutRecord record(ServiceDeployment release) {
        return new RolloutRecord(
                release.target.id,
                release.arn,
                release.service().arn,
                release.target.definition.arn,
                release.status.name(),
                Instant.ofEpochMilli(release.createdAt),
                time(release.completedAt),
                time(release.failedAt),
                time(release.finishedAt));
    }

    private static Optional<Instant> time(long millis) {
        return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }
}
