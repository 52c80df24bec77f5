package steady.ecs.simulator.engine;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import steady.ecs.simulator.scenario.InstanceType;
import steady.ecs.simulator.support.Arns;

/** A container instance and what its tasks have reserved. */
final class Instance {
    static final String PORT_IN_USE = "is already using a port required by your task";
    static final String NO_MEMORY = "has insufficient memory available";
    static final String NO_CPU = "has insufficient CPU units available";

    final String id;
    final String arn;
    final String ec2Id;
    final Cluster cluster;
    final String zone;
    final InstanceType type;
    final long registeredAt;
    final TaskCounts counts = new TaskCounts();
    final Set<Task> tasks = new LinkedHashSet<>();
    final Tags tags = new Tags();
    final Set<Integer> ports = new HashSet<>();
    private final Map<String, Integer> tasksByGroup = new HashMap<>();

    String status = "ACTIVE";
    /** Whether the simulator added the instance by itself, and so removes it after the cluster's last service. */
    boolean implicit;

    /** Why the instance's status cannot be changed. */
    Optional<String> stateChangeFailure = Optional.empty();

    int freeCpu;
    int freeMemory;

    Instance(Cluster cluster, String id, String zone, InstanceType type, long now) {
        this.cluster = cluster;
        this.id = id;
        this.arn = Arns.ecs("container-instance", cluster.name, id);
        this.ec2Id = (type.external() ? "mi-" : "i-") + Arns.digest(id).substring(0, 17);
        this.zone = zone;
        this.type = type;
        this.registeredAt = now;
        this.freeCpu = type.cpu();
        this.freeMemory = type.memory();
    }

    /** Whether the instance is active and has the requested launch type and provider. It may still be full. */
    boolean serves(LaunchRequest launch) {
        return status.equals("ACTIVE")
                && type.external() == launch.launchType().equals("EXTERNAL")
                && (launch.provider().isEmpty() || launch.provider().equals(type.capacityProvider()));
    }

    /** Why the task does not fit, in the words that end ECS's placement event. */
    Optional<String> obstacle(LaunchRequest launch) {
        TaskDefinition definition = launch.definition();
        if (tasksByGroup.getOrDefault(launch.group(), 0) > 0
                && launch.settings().onePerInstance()) {
            return Optional.of("encountered error \"DistinctInstance\"");
        }
        if (!Collections.disjoint(ports, definition.hostPorts)) {
            return Optional.of(PORT_IN_USE);
        }
        if (freeMemory < definition.memory) {
            return Optional.of(NO_MEMORY);
        }
        return freeCpu < definition.cpu ? Optional.of(NO_CPU) : Optional.empty();
    }

    void take(Task task) {
        tasks.add(task);
        ports.addAll(task.definition().hostPorts);
        reserve(task.launch, 1);
        task.host = Optional.of(this);
        task.zone = zone;
        task.countIn(counts);
    }

    void free(Task task) {
        tasks.remove(task);
        ports.removeAll(task.definition().hostPorts);
        reserve(task.launch, -1);
    }

    private void reserve(LaunchRequest launch, int sign) {
        tasksByGroup.merge(launch.group(), sign, Integer::sum);
        freeCpu -= sign * launch.definition().cpu;
        freeMemory -= sign * launch.definition().memory;
    }
}
