package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.benchmarks.lab.Site;
import steady.ecs.simulator.history.TaskRecord;

/** What must be true in ECS of the one service in a life cycle's cluster. */
final class ServiceChecks {
    private final Site site;
    private final String cluster;
    private int strangersTasks;

    ServiceChecks(Site site, String cluster) {
        this.site = site;
        this.cluster = cluster;
    }

    void ignoreTasksSoFar() {
        strangersTasks = site.account().tasks().size();
    }

    boolean exists() {
        return !site.serviceNames(cluster).isEmpty();
    }

    int rollouts() {
        return (int) site.account().rollouts().stream()
                .filter(rollout -> rollout.serviceArn().contains("/" + cluster + "/"))
                .count();
    }

    void requireAtMostOne() {
        List<String> names = site.serviceNames(cluster);
        Invariant.ONE_RESOURCE.require(names.size() <= 1, () -> "the services are " + names);
    }

    void requireRollouts(int before, int most) {
        int started = rollouts() - before;
        Invariant.ONE_ROLLOUT.require(started <= most, () -> started + " rollouts started where " + most + " would do");
    }

    void requireTemplate(JsonNode template) {
        JsonNode live =
                site.service(cluster, Site.nameOf(template.path("ServiceArn").asText()));
        Invariant.RIGHT_STATE.requireEqual(
                "the service's status", live.path("status").asText(), "ACTIVE");
        Match.ofEcs(template, live).requireService();

        String revision = template.path("TaskDefinition").asText();
        Map<Boolean, Long> running = tasks().filter(TaskRecord::isRunning)
                .collect(Collectors.partitioningBy(
                        task -> Site.nameOf(task.taskDefinition()).equals(revision), Collectors.counting()));
        int desired = template.path("DesiredCount").asInt();
        Invariant.RIGHT_STATE.require(
                running.get(true) >= desired, () -> running.get(true) + " of " + desired + " tasks are running");
        Invariant.RIGHT_STATE.requireEqual("running tasks of other revisions", running.get(false), 0L);
    }

    void requireGone() {
        Invariant.NOTHING_LEAKED.requireEqual("services left", site.serviceNames(cluster), List.of());
        Invariant.NOTHING_LEAKED.requireEqual(
                "tasks left",
                tasks().filter(task -> !task.isStopped())
                        .map(TaskRecord::lastStatus)
                        .toList(),
                List.of());
    }

    private Stream<TaskRecord> tasks() {
        return site.account().tasks().stream()
                .skip(strangersTasks)
                .filter(task -> task.cluster().equals(cluster));
    }
}
