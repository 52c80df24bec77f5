package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.LaggingReads;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.EventQueue;
import steady.ecs.simulator.support.Json;

/**
 * Makes chosen reads show the account as it was a fixed time ago. A write shows after exactly that time. What the
 * scheduler does is sampled, so it shows up to five seconds sooner.
 */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class ReadLag {
    /** The longest time that AWS says a read can trail by. */
    private static final Duration LONGEST = Duration.ofMinutes(5);

    private static final long SAMPLE_EVERY_MILLIS = 5_000;

    /** A task definition's registration, or its deregistration if it had a description before. */
    private record DefinitionWrite(long time, String arn, Optional<JsonNode> before) {}

    private final EventQueue clock;
    private final EcsApi ecs;
    private final Map<LaggingReads, Long> lags = new EnumMap<>(LaggingReads.class);
    private final NavigableMap<Long, EcsSnapshot> snapshots = new TreeMap<>();
    private final List<DefinitionWrite> definitionWrites = new ArrayList<>();
    private boolean sampling;

    public void set(Duration lag, Collection<LaggingReads> reads) {
        if (lag.isNegative() || lag.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("Reads can trail by 0 to 5 minutes, not " + lag);
        }
        if (reads.contains(LaggingReads.TASKS) && !lags.containsKey(LaggingReads.TASKS)) {
            // The snapshots so far have no tasks.
            snapshots.clear();
        }
        reads.forEach(read -> lags.put(read, lag.toMillis()));
        lags.values().removeIf(millis -> millis == 0);
        if (!sampling) {
            sample();
        }
    }

    /** Runs an operation on the true state, and keeps what a write replaces. */
    public JsonNode callNow(String operation, JsonNode request) {
        if (lags.isEmpty() || !Call.isWrite(operation)) {
            return ecs.call(operation, request);
        }
        if (!operation.endsWith("TaskDefinition")) {
            takeSnapshot();
            return ecs.call(operation, request);
        }
        Optional<JsonNode> before = Optional.of(request)
                .filter(deregistration -> deregistration.has("taskDefinition"))
                .map(named -> ecs.call("DescribeTaskDefinition", named).deepCopy());
        JsonNode reply = ecs.call(operation, request);
        definitionWrites.add(new DefinitionWrite(clock.now(), definitionArn(reply), before));
        return reply;
    }

    JsonNode call(String operation, JsonNode request) {
        Optional<LaggingReads> lagging = kindOf(operation, request).filter(lags::containsKey);
        if (lagging.isEmpty()) {
            return callNow(operation, request);
        }
        long shown = clock.now() - lags.get(lagging.get());
        if (lagging.get() == LaggingReads.TASK_DEFINITIONS) {
            return definitionAt(shown, ecs.call(operation, request));
        }
        return Optional.ofNullable(snapshots.higherEntry(shown))
                .map(snapshot -> snapshot.getValue().answer(operation, request))
                .orElseGet(() -> ecs.call(operation, request));
    }

    private JsonNode definitionAt(long shown, JsonNode present) {
        return definitionWrites.stream()
                .filter(write -> write.time() > shown && write.arn().equals(definitionArn(present)))
                .findFirst()
                .map(write ->
                        write.before().orElseThrow(() -> ApiException.client("Unable to describe task definition.")))
                .orElse(present);
    }

    private void sample() {
        sampling = !lags.isEmpty();
        if (sampling) {
            takeSnapshot();
            clock.after(SAMPLE_EVERY_MILLIS, this::sample);
        } else {
            snapshots.clear();
        }
    }

    /** Of several snapshots at one instant the first is kept, since it is from before that instant's writes. */
    private void takeSnapshot() {
        Optional<EcsSnapshot> last = Optional.ofNullable(snapshots.lastEntry()).map(Map.Entry::getValue);
        snapshots.computeIfAbsent(clock.now(), now -> new EcsSnapshot(ecs, last, lags.containsKey(LaggingReads.TASKS)));
        snapshots.headMap(clock.now() - LONGEST.toMillis()).clear();
    }

    private static String definitionArn(JsonNode reply) {
        return reply.at("/taskDefinition/taskDefinitionArn").asText();
    }

    private static Optional<LaggingReads> kindOf(String operation, JsonNode request) {
        return switch (operation) {
            case "DescribeClusters", "ListClusters" -> Optional.of(LaggingReads.CLUSTERS);
            case "DescribeServices", "ListServices" -> Optional.of(LaggingReads.SERVICES);
            case "DescribeTasks", "ListTasks" -> Optional.of(LaggingReads.TASKS);
            case "DescribeTaskDefinition" -> Optional.of(LaggingReads.TASK_DEFINITIONS);
            case "ListTagsForResource" -> kindOfTagged(Arns.path(Json.string(request, "resourceArn")));
            default -> Optional.empty();
        };
    }

    private static Optional<LaggingReads> kindOfTagged(List<String> path) {
        if (path.get(0).equals("cluster")) {
            return Optional.of(LaggingReads.CLUSTERS);
        }
        return path.get(0).equals("service") && path.size() == 3
                ? Optional.of(LaggingReads.SERVICES)
                : Optional.empty();
    }
}
