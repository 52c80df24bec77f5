package steady.ecs.simulator.engine;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.history.TaskRecord;

/** Every task, rollout and service that the account ever had, for tests and reports. */
public final class AccountHistory {
    final TaskCounts counts = new TaskCounts();
    final List<Task> tasks = new ArrayList<>();
    final List<ServiceDeployment> rollouts = new ArrayList<>();
    final List<Service> services = new ArrayList<>();

    public int tasksLeft() {
        return counts.notStopped();
    }

    public List<TaskRecord> tasks() {
        return tasks.stream().map(AccountHistory::record).toList();
    }

    public List<TaskRecord> tasks(String service) {
        return tasks.stream()
                .filter(task -> task.service().filter(named(service)).isPresent())
                .map(AccountHistory::record)
                .toList();
    }

    public List<RolloutRecord> rollouts() {
        return rollouts.stream().map(AccountHistory::record).toList();
    }

    public List<RolloutRecord> rollouts(String service) {
        return rollouts.stream()
                .filter(rollout -> named(service).test(rollout.service()))
                .map(AccountHistory::record)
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
        LaunchRequest launch = task.launch;
        return new TaskRecord(
                task.arn(),
                launch.cluster().name,
                task.service().map(service -> service.name),
                launch.startedBy(),
                launch.definition().arn,
                launch.provider(),
                task.status().name(),
                task.desiredStatus(),
                task.healthy,
                Instant.ofEpochMilli(task.createdAt),
                time(task.startedAt),
                time(task.stoppingAt),
                time(task.stoppedAt),
                task.stop.flatMap(Task.Stop::code),
                task.stop.map(Task.Stop::reason),
                Optional.ofNullable(task.exitCodes.get(task.affectedContainer())));
    }

    private static RolloutRecord record(ServiceDeployment rollout) {
        return new RolloutRecord(
                rollout.target.id,
                rollout.arn,
                rollout.service().arn,
                rollout.target.definition.arn,
                rollout.status.name(),
                Instant.ofEpochMilli(rollout.createdAt),
                time(rollout.completedAt),
                time(rollout.failedAt),
                time(rollout.finishedAt));
    }

    private static Optional<Instant> time(long millis) {
        return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }
}
