package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.support.Arns;

/** Checks the state in ECS of the one service in a life cycle's cluster. */
@RequiredArgsConstructor
final class ServiceChecks {
    private final AccountFixture fixture;
    private final String cluster;
    private int foreignTasks;

    /** Leaves the tasks of a foreign service that was in this cluster out of all later checks. */
    void ignoreTasksSoFar() {
        foreignTasks = fixture.account().tasks().size();
    }

    boolean exists() {
        return !fixture.serviceNames(cluster).isEmpty();
    }

    int rollouts() {
        return (int) fixture.account().rollouts().stream()
                .filter(rollout -> rollout.serviceArn().contains("/" + cluster + "/"))
                .count();
    }

    void requireAtMostOne() {
        List<String> names = fixture.serviceNames(cluster);
        Invariant.ONE_RESOURCE.require(names.size() <= 1, () -> "the services are " + names);
    }

    void requireRollouts(int before, int most) {
        int started = rollouts() - before;
        Invariant.ONE_ROLLOUT.require(started <= most, () -> started + " rollouts started where " + most + " would do");
    }

    void requireTemplate(JsonNode template) {
        JsonNode live =
                fixture.service(cluster, Arns.name(template.path("ServiceArn").asText()));
        Invariant.RIGHT_STATE.requireEqual(
                "the service's status", live.path("status").asText(), "ACTIVE");
        TemplateComparison.ofEcs(template, live).requireService();

        String revision = template.path("TaskDefinition").asText();
        Map<Boolean, Long> running = tasks().filter(TaskRecord::isRunning)
                .collect(Collectors.partitioningBy(
                        task -> Arns.name(task.taskDefinition()).equals(revision), Collectors.counting()));
        int desired = template.path("DesiredCount").asInt();
        Invariant.RIGHT_STATE.require(
                running.get(true) >= desired, () -> running.get(true) + " of " + desired + " tasks are running");
        Invariant.RIGHT_STATE.requireEqual("running tasks of other revisions", running.get(false), 0L);
    }

    void requireGone() {
        Invariant.NOTHING_LEAKED.requireEqual("services left", fixture.serviceNames(cluster), List.of());
        Invariant.NOTHING_LEAKED.requireEqual(
                "tasks left",
                tasks().filter(task -> !task.isStopped())
                        .map(TaskRecord::lastStatus)
                        .toList(),
                List.of());
    }

    private Stream<TaskRecord> tasks() {
        return fixture.account().tasks().stream()
                .skip(foreignTasks)
                .filter(task -> task.cluster().equals(cluster));
    }
}
