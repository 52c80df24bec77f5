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

    boolean hasDeployed(String revision) {
        return fixture.account().rollouts().stream()
                .anyMatch(rollout -> Arns.name(rollout.taskDefinition()).equals(revision));
    }

    void requireAtMostOne() {
        List<String> names = fixture.serviceNames(cluster);
        Invariant.ONE_RESOURCE.require(names.size() <= 1, () -> "the services are " + names);
    }

    void requireRollouts(int before, int most) {
        int started = rollouts() - before;
        Invariant.ONE_ROLLOUT.require(started <= most, () -> started + " rollouts started where " + most + " would do");
    }

    JsonNode live(JsonNode template) {
        return fixture.service(cluster, Arns.name(template.path("ServiceArn").asText()));
    }

    /** Whether ECS is still trying to deploy this template's revision. */
    boolean isRollingOut(JsonNode template) {
        JsonNode primary = live(template).at("/deployments/0");
        return primary.path("rolloutState").asText().equals("IN_PROGRESS")
                && isRevisionOf(template, primary.path("taskDefinition").asText());
    }

    void requireTemplate(JsonNode template) {
        JsonNode live = live(template);
        Invariant.RIGHT_STATE.requireEqual(
                "the service's status", live.path("status").asText(), "ACTIVE");
        TemplateComparison.ofEcs(template, live).requireService();

        Map<Boolean, Long> running = tasks().filter(
                        task -> task.isRunning() && task.service().isPresent())
                .collect(Collectors.partitioningBy(
                        task -> isRevisionOf(template, task.taskDefinition()), Collectors.counting()));
        int desired = template.path("DesiredCount").asInt();
        Invariant.HEALTHY.require(
                running.get(true) >= desired, () -> running.get(true) + " of " + desired + " tasks are running");
        Invariant.HEALTHY.requireEqual("running tasks of other revisions", running.get(false), 0L);
        JsonNode primary = live.at("/deployments/0");
        Invariant.HEALTHY.require(
                !primary.path("rolloutState").asText().equals("FAILED"),
                () -> primary.path("rolloutStateReason").asText());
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

    private static boolean isRevisionOf(JsonNode template, String taskDefinition) {
        return Arns.name(taskDefinition).equals(template.path("TaskDefinition").asText());
    }

    private Stream<TaskRecord> tasks() {
        return fixture.account().tasks().stream()
                .skip(foreignTasks)
                .filter(task -> task.cluster().equals(cluster));
    }
}
