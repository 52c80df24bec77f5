package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Json;

/** A cluster or service that the stack does not own, and must not change. The output calls its owner a stranger. */
final class ForeignResource {
    private static final ObjectNode TAGS = RelaxedJson.of("{tags: [{key: 'owner', value: 'stranger'}]}");

    /** Tasks drain for so long that a create that reuses the deleted service's name has to wait. */
    private static final Duration DRAIN = Duration.ofSeconds(75);

    private final String name;
    private final Supplier<Object> describe;
    private final Object original;

    private ForeignResource(String name, Supplier<Object> describe) {
        this.name = name;
        this.describe = describe;
        this.original = describe.get();
    }

    static ForeignResource cluster(LifeCycleContext context, String name, boolean tagged) {
        ObjectNode request = tagged ? TAGS.deepCopy() : Json.object();
        context.account().call("CreateCluster", request.put("clusterName", name));
        return new ForeignResource(
                "cluster " + name,
                () -> List.of(
                        fields(context.fixture().cluster(name), "status", "tags", "settings", "capacityProviders"),
                        stoppedTasks(context.account().tasks(), name)));
    }

    static ForeignResource service(LifeCycleContext context, String cluster, String name) {
        String revision = context.fixture().newRevision();
        context.account().behave(revision, launch -> TaskOutcome.runs().drainingFor(DRAIN));
        ObjectNode request = AccountFixture.serviceRequest(cluster, name, revision, 1);
        context.account().call("CreateService", context.random().percent(50) ? request.setAll(TAGS) : request);
        return new ForeignResource("service " + cluster + "/" + name, () -> {
            JsonNode service = context.fixture().service(cluster, name);
            return List.of(
                    fields(service, "status", "tags", "taskDefinition", "desiredCount"),
                    stoppedTasks(context.account().tasks(name), cluster));
        });
    }

    void requireUntouched() {
        Invariant.STRANGER_UNTOUCHED.requireEqual("the stranger's " + name, describe.get(), original);
    }

    private static List<String> stoppedTasks(List<TaskRecord> tasks, String cluster) {
        return tasks.stream()
                .filter(task ->
                        task.cluster().equals(cluster) && task.stoppingAt().isPresent())
                .map(TaskRecord::id)
                .toList();
    }

    private static List<JsonNode> fields(JsonNode resource, String... names) {
        return Arrays.stream(names).map(resource::path).toList();
    }
}
