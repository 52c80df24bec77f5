package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import steady.ecs.simulator.scenario.InstanceType;
import steady.ecs.simulator.support.Arns;

/** Container instances: joining, leaving, and finding room on them. */
public final class Fleet {
    private static final int DAEMON_HOSTS = 2;
    private static final Scaling DEFAULT_SCALING = new Scaling(Integer.MAX_VALUE, Duration.ofSeconds(150));

    private record Scaling(int maxInstances, Duration bootTime) {}

    private final World world;
    private final Map<String, Scaling> scaling = new HashMap<>();
    private final Set<String> booting = new HashSet<>();

    Fleet(World world) {
        this.world = world;
    }

    /** The three zones, in turn. */
    static String zone(int turn) {
        return Arns.REGION + "abc".charAt(turn % 3);
    }

    public List<String> add(String clusterName, int count, InstanceType type) {
        Cluster cluster = world.cluster(clusterName);
        List<String> arns = IntStream.range(0, count)
                .mapToObj(each -> register(cluster, type).arn)
                .toList();
        placeWaiting(cluster);
        return arns;
    }

    public void terminate(String arn) {
        Instance instance = instance(arn);
        deregister(instance, "Host EC2 (instance " + instance.ec2Id + ") stopped/terminated");
    }

    public void jam(String arn, String reason) {
        instance(arn).jam = Optional.of(reason);
    }

    public void limitScaling(String provider, int maxInstances, Duration bootTime) {
        scaling.put(provider, new Scaling(maxInstances, bootTime));
    }

    void deregister(Instance instance, String stopReason) {
        instance.status = "INACTIVE";
        instance.cluster.instances.remove(instance);
        List.copyOf(instance.tasks).forEach(task -> world.taskLife.stop(task, Task.Stop.uncoded(stopReason), false));
        wakeServices(instance.cluster);
    }

    /** Draining moves service tasks elsewhere and leaves standalone ones alone. */
    void setStatus(Instance instance, String status) {
        instance.status = status;
        if (status.equals("DRAINING")) {
            instance.tasks.forEach(
                    task -> task.deployment().ifPresent(deployment -> deployment.condemn(task, Scheduler.EVACUATED)));
        }
        wakeServices(instance.cluster);
    }

    /** Finds an instance with room. Instances take turns, which spreads tasks and keeps the search short. */
    Optional<Instance> findRoom(LaunchRequest order) {
        Deque<Instance> instances = order.cluster().instances;
        for (int tried = 0; tried < instances.size(); tried++) {
            Instance instance = instances.remove();
            instances.add(instance);
            if (instance.serves(order) && instance.objection(order).isEmpty()) {
                return Optional.of(instance);
            }
        }
        return Optional.empty();
    }

    /** The event that says why there is no room. */
    String shortage(LaunchRequest order) {
        return order.cluster().instances.stream()
                .filter(instance -> instance.serves(order))
                .min(Comparator.comparing(instance -> instance.id))
                .map(closest -> Wording.NO_MATCH + "The closest matching (container-instance " + closest.id + ") "
                        + closest.objection(order).orElseThrow() + ". " + Wording.SEE_GUIDE)
                .orElseGet(() -> Wording.noInstances(order.provider().isPresent() ? "capacity provider" : "cluster"));
    }

    int count(LaunchRequest order) {
        return (int) order.cluster().instances.stream()
                .filter(instance -> instance.serves(order))
                .count();
    }

    /** The number of instances that a daemon must run on. */
    int daemonHosts(LaunchRequest order) {
        if (world.surroundings.assumed()
                && order.cluster().instances.stream().allMatch(instance -> instance.status.equals("ACTIVE"))) {
            IntStream.range(count(order), DAEMON_HOSTS).forEach(each -> borrow(order));
        }
        return count(order);
    }

    /** Brings an instance that fits the order. */
    Instance borrow(LaunchRequest order) {
        Instance instance = register(
                order.cluster(),
                new InstanceType(
                        Integer.MAX_VALUE,
                        Integer.MAX_VALUE,
                        order.provider(),
                        order.launchType().equals("EXTERNAL")));
        instance.borrowed = true;
        return instance;
    }

    /** Takes the borrowed instances away once nothing needs them. */
    void returnBorrowed(Cluster cluster) {
        if (cluster.census.notStopped() == 0
                && !cluster.instances.isEmpty()
                && cluster.liveServices().findAny().isEmpty()) {
            cluster.instances.stream()
                    .filter(instance -> instance.borrowed)
                    .forEach(instance -> instance.status = "INACTIVE");
            cluster.instances.removeIf(instance -> instance.borrowed);
        }
    }

    /** Keeps a task in PROVISIONING until its provider scales out, or for 10 to 30 minutes. */
    void awaitInstance(Task task) {
        LaunchRequest order = task.order;
        String provider = order.provider().orElseThrow();
        order.cluster().waiting.add(task);
        if (booting.add(provider)) {
            world.agenda.after(
                    scaling.getOrDefault(provider, DEFAULT_SCALING).bootTime().toMillis(),
                    () -> scaleOut(order.cluster(), provider));
        }
        world.agenda.after(world.dice.seconds(600, 1800), () -> {
            if (order.cluster().waiting.contains(task)) {
                world.taskLife.failToStart(
                        task,
                        count(order) == 0
                                ? "TaskFailedToStart: EMPTY CAPACITY PROVIDER"
                                : "TaskFailedToStart: RESOURCE:MEMORY");
            }
        });
    }

    /** A task has left its instance. */
    void vacated(Task task) {
        task.host.ifPresent(instance -> {
            instance.free(task);
            task.order.cluster().waiting.stream()
                    .findFirst()
                    .ifPresent(next -> findRoom(next.order).ifPresent(host -> settle(next, host)));
        });
        returnBorrowed(task.order.cluster());
    }

    private Instance instance(String arn) {
        return world.clusters.values().stream()
                .map(cluster -> cluster.instancesById.get(Arns.name(arn)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No container instance " + arn));
    }

    private void scaleOut(Cluster cluster, String provider) {
        booting.remove(provider);
        int max = scaling.getOrDefault(provider, DEFAULT_SCALING).maxInstances();
        for (Task task : List.copyOf(cluster.waiting)) {
            if (task.order.provider().equals(Optional.of(provider))) {
                findRoom(task.order)
                        .or(() -> count(task.order) < max ? Optional.of(borrow(task.order)) : Optional.empty())
                        .ifPresent(host -> settle(task, host));
            }
        }
    }

    private void placeWaiting(Cluster cluster) {
        List.copyOf(cluster.waiting).forEach(task -> findRoom(task.order).ifPresent(host -> settle(task, host)));
    }

    private void settle(Task task, Instance host) {
        host.cluster.waiting.remove(task);
        host.take(task);
        world.taskLife.begin(task);
    }

    private Instance register(Cluster cluster, InstanceType type) {
        Instance instance = new Instance(cluster, world.dice.hex(32), zone(cluster.instancesEver++), type, world.now());
        cluster.instances.add(instance);
        cluster.instancesById.put(instance.id, instance);
        wakeServices(cluster);
        return instance;
    }

    private void wakeServices(Cluster cluster) {
        cluster.liveServices().forEach(world.scheduler::wake);
    }
}
