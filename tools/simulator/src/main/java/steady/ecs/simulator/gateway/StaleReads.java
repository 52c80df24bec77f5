package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.engine.Wording;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.EventQueue;
import steady.ecs.simulator.support.Json;

/**
 * Lets reads trail writes by a bounded time. A stale read shows a service or cluster as it was before a recent write,
 * or else repeats a recent reply to the same request.
 */
final class StaleReads {
    private static final Set<String> SERVICE_WRITES = Set.of("CreateService", "UpdateService", "DeleteService");
    private static final Set<String> CLUSTER_WRITES = Set.of(
            "CreateCluster", "UpdateCluster", "UpdateClusterSettings", "PutClusterCapacityProviders", "DeleteCluster");

    private record Memory(long time, JsonNode reply) {}

    private record Subject(String cluster, Optional<String> service) {
        static Subject ofCluster(String cluster) {
            return new Subject(Arns.name(cluster), Optional.empty());
        }

        static Subject ofService(JsonNode request, String service) {
            return new Subject(Arns.name(request.path("cluster").asText("default")), Optional.of(Arns.name(service)));
        }
    }

    private record Question(String operation, JsonNode request) {}

    private final EventQueue agenda;
    private final EcsApi ecs;
    private final ApiFaultInjector troubles;
    /** Keyed by a subject for its state before a write, or by a question for its last reply. Oldest first. */
    private final Map<Record, Memory> memories = new LinkedHashMap<>();

    StaleReads(EventQueue agenda, EcsApi ecs, ApiFaultInjector troubles) {
        this.agenda = agenda;
        this.ecs = ecs;
        this.troubles = troubles;
    }

    JsonNode call(String operation, ObjectNode request, boolean stale) {
        if (!troubles.readsMayBeStale()) {
            return ecs.call(operation, request);
        }
        forgetOld();
        return Call.isWrite(operation) ? write(operation, request, stale) : read(operation, request, stale);
    }

    private JsonNode write(String operation, ObjectNode request, boolean stale) {
        Optional<Subject> subject = written(operation, request);
        if (stale
                && operation.equals("DeleteService")
                && subject.flatMap(this::recall)
                        .filter(before -> before.path("services").isEmpty())
                        .isPresent()) {
            throw Wording.serviceNotFound();
        }
        Optional<JsonNode> before = subject.flatMap(this::describe);
        JsonNode reply = ecs.call(operation, request);
        before.ifPresent(state -> remember(subject.orElseThrow(), state));
        return reply;
    }

    private JsonNode read(String operation, ObjectNode request, boolean stale) {
        Question question = new Question(operation, request.deepCopy());
        if (stale) {
            Optional<JsonNode> old = described(operation, request)
                    .flatMap(this::recall)
                    .map(state -> onlyIncluded(state.deepCopy(), request))
                    .or(() -> recall(question));
            if (old.isPresent()) {
                return old.get();
            }
        }
        JsonNode reply = ecs.call(operation, request);
        remember(question, reply);
        return reply;
    }

    private static Optional<Subject> written(String operation, JsonNode request) {
        if (SERVICE_WRITES.contains(operation)) {
            return Optional.of(Subject.ofService(
                    request,
                    request.path("service").asText(request.path("serviceName").asText())));
        }
        if (CLUSTER_WRITES.contains(operation)) {
            return Optional.of(Subject.ofCluster(
                    request.path("cluster").asText(request.path("clusterName").asText("default"))));
        }
        if (!operation.equals("TagResource") && !operation.equals("UntagResource")) {
            return Optional.empty();
        }
        List<String> path = Arns.path(request.path("resourceArn").asText());
        if (path.size() == 3 && path.get(0).equals("service")) {
            return Optional.of(new Subject(path.get(1), Optional.of(path.get(2))));
        }
        return path.size() == 2 && path.get(0).equals("cluster")
                ? Optional.of(Subject.ofCluster(path.get(1)))
                : Optional.empty();
    }

    private static Optional<Subject> described(String operation, JsonNode request) {
        if (operation.equals("DescribeServices") && request.path("services").size() == 1) {
            return Optional.of(
                    Subject.ofService(request, request.path("services").path(0).asText()));
        }
        if (operation.equals("DescribeClusters") && request.path("clusters").size() == 1) {
            return Optional.of(
                    Subject.ofCluster(request.path("clusters").path(0).asText()));
        }
        return Optional.empty();
    }

    private Optional<JsonNode> describe(Subject subject) {
        ObjectNode request = Json.object();
        if (subject.service().isEmpty()) {
            request.putArray("clusters").add(subject.cluster());
            request.set("include", Json.textArray(EcsApi.ON_REQUEST.keySet()));
            return Optional.of(ecs.call("DescribeClusters", request));
        }
        request.put("cluster", subject.cluster())
                .putArray("services")
                .add(subject.service().get());
        request.putArray("include").add("TAGS");
        try {
            return Optional.of(ecs.call("DescribeServices", request));
        } catch (ApiException noCluster) {
            return Optional.empty();
        }
    }

    private static JsonNode onlyIncluded(JsonNode reply, JsonNode request) {
        Stream.of("clusters", "services")
                .flatMap(field -> Json.objectsAt(reply, field).stream())
                .forEach(view -> EcsApi.keepIncluded(view, request));
        return reply;
    }

    private void remember(Record key, JsonNode reply) {
        memories.remove(key);
        memories.put(key, new Memory(agenda.now(), reply));
    }

    private Optional<JsonNode> recall(Record key) {
        return Optional.ofNullable(memories.get(key)).map(Memory::reply);
    }

    private void forgetOld() {
        long oldest = agenda.now() - troubles.weather().staleness().toMillis();
        Iterator<Memory> each = memories.values().iterator();
        while (each.hasNext() && each.next().time() < oldest) {
            each.remove();
        }
    }
}
