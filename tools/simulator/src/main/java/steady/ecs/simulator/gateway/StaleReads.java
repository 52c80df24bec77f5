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
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.engine.AccountState;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.engine.EcsMessages;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.EventQueue;
import steady.ecs.simulator.support.Json;

/**
 * Lets reads trail writes by a bounded time. A stale read shows a service or cluster as it was before a recent write,
 * or else repeats a recent reply to the same request.
 */
@RequiredArgsConstructor
final class StaleReads {
    private static final Set<String> SERVICE_WRITES = Set.of("CreateService", "UpdateService", "DeleteService");
    private static final Set<String> CLUSTER_WRITES = Set.of(
            "CreateCluster", "UpdateCluster", "UpdateClusterSettings", "PutClusterCapacityProviders", "DeleteCluster");

    private record PastReply(long time, JsonNode reply) {}

    private record Resource(String cluster, Optional<String> service) {
        static Resource ofCluster(String cluster) {
            return new Resource(Arns.name(cluster), Optional.empty());
        }

        static Resource ofService(JsonNode request, String service) {
            return new Resource(AccountState.clusterName(request), Optional.of(Arns.name(service)));
        }
    }

    private record Read(String operation, JsonNode request) {}

    private final EventQueue clock;
    private final EcsApi ecs;
    private final ReadLag lag;
    private final ApiFaultInjector injector;
    /** Keyed by a resource for its state before a write, or by a read for its last reply. Oldest first. */
    private final Map<Record, PastReply> pastReplies = new LinkedHashMap<>();

    JsonNode call(String operation, ObjectNode request, boolean stale) {
        if (!injector.readsMayBeStale()) {
            return lag.call(operation, request);
        }
        forgetOld();
        return Call.isWrite(operation) ? write(operation, request, stale) : read(operation, request, stale);
    }

    private JsonNode write(String operation, ObjectNode request, boolean stale) {
        Optional<Resource> resource = written(operation, request);
        if (stale
                && operation.equals("DeleteService")
                && resource.flatMap(this::recall)
                        .filter(before -> before.path("services").isEmpty())
                        .isPresent()) {
            throw EcsMessages.serviceNotFound();
        }
        Optional<JsonNode> before = resource.flatMap(this::describe);
        JsonNode reply = lag.call(operation, request);
        before.ifPresent(state -> remember(resource.orElseThrow(), state));
        return reply;
    }

    private JsonNode read(String operation, ObjectNode request, boolean stale) {
        Read read = new Read(operation, request.deepCopy());
        if (stale) {
            Optional<JsonNode> old = described(operation, request)
                    .flatMap(this::recall)
                    .map(state -> onlyIncluded(state.deepCopy(), request))
                    .or(() -> recall(read));
            if (old.isPresent()) {
                return old.get();
            }
        }
        JsonNode reply = lag.call(operation, request);
        remember(read, reply);
        return reply;
    }

    private static Optional<Resource> written(String operation, JsonNode request) {
        if (SERVICE_WRITES.contains(operation)) {
            return Optional.of(
                    Resource.ofService(request, request.path("service").asText(Json.string(request, "serviceName"))));
        }
        if (CLUSTER_WRITES.contains(operation)) {
            return Optional.of(Resource.ofCluster(
                    request.path("cluster").asText(request.path("clusterName").asText("default"))));
        }
        if (!operation.equals("TagResource") && !operation.equals("UntagResource")) {
            return Optional.empty();
        }
        List<String> path = Arns.path(Json.string(request, "resourceArn"));
        if (path.size() == 3 && path.get(0).equals("service")) {
            return Optional.of(new Resource(path.get(1), Optional.of(path.get(2))));
        }
        return path.size() == 2 && path.get(0).equals("cluster")
                ? Optional.of(Resource.ofCluster(path.get(1)))
                : Optional.empty();
    }

    private static Optional<Resource> described(String operation, JsonNode request) {
        if (operation.equals("DescribeServices") && request.path("services").size() == 1) {
            return Optional.of(
                    Resource.ofService(request, request.path("services").path(0).asText()));
        }
        if (operation.equals("DescribeClusters") && request.path("clusters").size() == 1) {
            return Optional.of(
                    Resource.ofCluster(request.path("clusters").path(0).asText()));
        }
        return Optional.empty();
    }

    private Optional<JsonNode> describe(Resource resource) {
        ObjectNode request = Json.object();
        if (resource.service().isEmpty()) {
            request.putArray("clusters").add(resource.cluster());
            request.set("include", Json.textArray(EcsApi.ON_REQUEST.keySet()));
            return Optional.of(ecs.call("DescribeClusters", request));
        }
        request.put("cluster", resource.cluster())
                .putArray("services")
                .add(resource.service().get());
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
        pastReplies.remove(key);
        pastReplies.put(key, new PastReply(clock.now(), reply));
    }

    private Optional<JsonNode> recall(Record key) {
        return Optional.ofNullable(pastReplies.get(key)).map(PastReply::reply);
    }

    private void forgetOld() {
        long oldest = clock.now() - injector.faults.staleness().toMillis();
        Iterator<PastReply> each = pastReplies.values().iterator();
        while (each.hasNext() && each.next().time() < oldest) {
            each.remove();
        }
    }
}
