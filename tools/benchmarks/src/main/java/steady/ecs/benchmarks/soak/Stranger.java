package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import steady.ecs.benchmarks.lab.Json;
import steady.ecs.benchmarks.lab.Site;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Someone else's cluster or service, which must stay as its owner left it. */
final class Stranger {
    private static final ObjectNode TAGS = Json.of("{tags: [{key: 'owner', value: 'stranger'}]}");

    /** Long enough that the next create of a deleted service's name has to wait. */
    private static final Duration DRAIN = Duration.ofSeconds(75);

    private final String name;
    private final Supplier<Object> look;
    private final Object original;

    private Stranger(String name, Supplier<Object> look) {
        this.name = name;
        this.look = look;
        this.original = look.get();
    }

    static Stranger cluster(Scene scene, String name) {
        ObjectNode request = scene.dice().percent(50) ? TAGS.deepCopy() : Json.of("{}");
        scene.account().call("CreateCluster", request.put("clusterName", name));
        return new Stranger(
                "cluster " + name,
                () -> fields(scene.site().cluster(name), "status", "tags", "settings", "capacityProviders"));
    }

    static Stranger service(Scene scene, String cluster, String name) {
        String revision = scene.site().newRevision();
        scene.account().behave(revision, launch -> TaskOutcome.runs().drainingFor(DRAIN));
        ObjectNode request = Site.serviceRequest(cluster, name, revision, 1);
        scene.account().call("CreateService", scene.dice().percent(50) ? request.setAll(TAGS) : request);
        return new Stranger(
                "service " + cluster + "/" + name,
                () -> List.of(
                        fields(scene.site().service(cluster, name), "status", "tags", "taskDefinition", "desiredCount"),
                        scene.account().tasks(name).stream()
                                .filter(task -> task.cluster().equals(cluster)
                                        && task.stoppingAt().isPresent())
                                .map(TaskRecord::id)
                                .toList()));
    }

    void requireUntouched() {
        Invariant.STRANGER_UNTOUCHED.requireEqual("the stranger's " + name, look.get(), original);
    }

    private static List<JsonNode> fields(JsonNode resource, String... names) {
        return Arrays.stream(names).map(resource::path).toList();
    }
}
