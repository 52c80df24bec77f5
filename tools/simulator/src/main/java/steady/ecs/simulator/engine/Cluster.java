package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** A cluster and what is in it. Its JSON members are replaced, never changed, since replies share them. */
final class Cluster {
    final String name;
    final String arn;
    final Tags tags = new Tags();
    final ClusterAttachments attachments = new ClusterAttachments();
    final NavigableMap<String, Service> services = new TreeMap<>();
    final NavigableMap<String, Instance> instancesById = new TreeMap<>();
    /** The registered instances, in the order that placement tries them. */
    final Deque<Instance> instances = new ArrayDeque<>();
    /** Tasks in PROVISIONING until managed scaling brings an instance. */
    final Set<Task> waiting = new LinkedHashSet<>();

    final TaskIndex tasks = new TaskIndex();
    final TaskCounts counts = new TaskCounts();
    final RunTaskTokens runTokens = new RunTaskTokens();
    private final Map<String, TaskIndex> tasksByService = new HashMap<>();

    String status = "ACTIVE";
    Optional<String> containerInsights = Optional.empty();
    Optional<String> namespace = Optional.empty();
    ObjectNode configuration = Json.object();
    List<String> providers = List.of();
    /** Whether no provider is assumed to have been attached from outside, as when CreateCluster was given some. */
    boolean hasOnlyKnownProviders;

    JsonNode defaultStrategy = Json.textArray(List.of());
    int instancesRegistered;

    Cluster(String name) {
        this.name = name;
        this.arn = Arns.ecs("cluster", name);
    }

    boolean isInactive() {
        return status.equals("INACTIVE");
    }

    boolean isBusy() {
        return attachments.isBusy();
    }

    /** Finds a service in any status. A long ARN must name this cluster. */
    Optional<Service> findService(String nameOrArn) {
        List<String> path = Arns.path(nameOrArn);
        if (path.size() == 3 && !path.get(1).equals(name)) {
            return Optional.empty();
        }
        return Optional.ofNullable(services.get(Arns.name(nameOrArn)));
    }

    Stream<Service> liveServices() {
        return services.values().stream().filter(service -> !service.isInactive());
    }

    /** The tasks under a service name, including those of a deleted service of the same name. */
    TaskIndex tasksOf(String serviceName) {
        return tasksByService.computeIfAbsent(serviceName, key -> new TaskIndex());
    }
}
