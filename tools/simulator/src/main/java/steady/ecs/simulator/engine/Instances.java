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
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.InstanceType;
import steady.ecs.simulator.support.Arns;

/** Container instances: joining, leaving, and finding room on them. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class Instances {
    private static final int DAEMON_HOSTS = 2;
    private static final Scaling DEFAULT_SCALING = new Scaling(Integer.MAX_VALUE, Duration.ofSeconds(150));

    private record Scaling(int maxInstances, Duration bootTime) {}

    private final AccountState state;
    private final Map<String, Scaling> scaling = new HashMap<>();
    private final Set<String> booting = new HashSet<>();

    /** The three zones, in turn. */
    static String zone(int turn) {
        return Arns.REGION + "abc".charAt(turn % 3);
    }

    public List<String> add(String clusterName, int count, InstanceType type) {
        Cluster cluster = state.cluster(clusterName);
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

    public void failStateChanges(String arn, String reason) {
        instance(arn).stateChangeFailure = Optional.of(reason);
    }

    public void limitScaling(String provider, int maxInstances, Duration bootTime) {
        scaling.put(provider, new Scaling(maxInstances, bootTime));
    }

    void deregister(Instance instance, String stopReason) {
        instance.status = "INACTIVE";
        instance.cluster.instances.remove(instance);
        List.copyOf(instance.tasks).forEach(task -> state.lifecycle.stop(task, Task.Stop.uncoded(stopReason), false));
        wakeServices(instance.cluster);
    }

    /** Draining moves service tasks elsewhere and leaves standalone ones alone. */
    void setStatus(Instance instance, String status) {
        instance.status = status;
        if (status.equals("DRAINING")) {
            instance.tasks.forEach(task -> task.deployment()
                    .ifPresent(deployment -> deployment.markForReplacement(task, Scheduler.INSTANCE_DRAINING)));
        }
        wakeServices(instance.cluster);
    }

    /** Finds an instance with room. Instances take turns, which spreads tasks and keeps the search short. */
    Optional<Instance> findRoom(LaunchRequest launch) {
        Deque<Instance> instances = launch.cluster().instances;
        for (int tried = 0; tried < instances.size(); tried++) {
            Instance instance = instances.remove();
            instances.add(instance);
            if (instance.serves(launch) && instance.obstacle(launch).isEmpty()) {
                return Optional.of(instance);
            }
        }
        return Optional.empty();
    }

    /** The event that says why there is no room. */
    String placementFailure(LaunchRequest launch) {
        return launch.cluster().instances.stream()
                .filter(instance -> instance.serves(launch))
                .min(Comparator.comparing(instance -> instance.id))
                .map(closest -> EcsMessages.closestInstance(
                        closest.id, closest.obstacle(launch).orElseThrow()))
                .orElseGet(() -> EcsMessages.noInstances(launch));
    }

    int count(LaunchRequest launch) {
        return (int) launch.cluster().instances.stream()
                .filter(instance -> instance.serves(launch))
                .count();
    }

    /** The number of instances that a daemon must run on. */
    int daemonHosts(LaunchRequest launch) {
        if (state.external.assumed
                && launch.cluster().instances.stream().allMatch(instance -> instance.status.equals("ACTIVE"))) {
            IntStream.range(count(launch), DAEMON_HOSTS).forEach(each -> addImplicit(launch));
        }
        return count(launch);
    }

    /** Registers an instance that fits the request, although no caller added one. */
    Instance addImplicit(LaunchRequest launch) {
        boolean external = launch.launchType().equals("EXTERNAL");
        InstanceType type = new InstanceType(Integer.MAX_VALUE, Integer.MAX_VALUE, launch.provider(), external);
        Instance instance = register(launch.cluster(), type);
        instance.implicit = true;
        return instance;
    }

    /** Removes the implicit instances once the cluster has no services and no tasks. */
    void removeImplicit(Cluster cluster) {
        if (cluster.counts.notStopped() == 0
                && !cluster.instances.isEmpty()
                && cluster.liveServices().findAny().isEmpty()) {
            cluster.instances.stream()
                    .filter(instance -> instance.implicit)
                    .forEach(instance -> instance.status = "INACTIVE");
            cluster.instances.removeIf(instance -> instance.implicit);
        }
    }

    /** Keeps a task in PROVISIONING until its provider scales out, or for 10 to 30 minutes. */
    void awaitInstance(Task task) {
        LaunchRequest launch = task.launch;
        String provider = launch.provider().orElseThrow();
        launch.cluster().waiting.add(task);
        if (booting.add(provider)) {
            state.clock.after(
                    scaling.getOrDefault(provider, DEFAULT_SCALING).bootTime().toMillis(),
                    () -> scaleOut(launch.cluster(), provider));
        }
        state.clock.after(state.random.seconds(600, 1800), () -> {
            if (launch.cluster().waiting.contains(task)) {
                String cause = count(launch) == 0 ? "EMPTY CAPACITY PROVIDER" : "RESOURCE:MEMORY";
                state.lifecycle.failToStart(task, "TaskFailedToStart: " + cause);
            }
        });
    }

    /** Frees the task's share of its instance, and tries to place the task that has waited longest. */
    void onTaskStopped(Task task) {
        task.host.ifPresent(instance -> {
            instance.free(task);
            task.launch.cluster().waiting.stream()
                    .findFirst()
                    .ifPresent(next -> findRoom(next.launch).ifPresent(host -> place(next, host)));
        });
        removeImplicit(task.launch.cluster());
    }

    private Instance instance(String arn) {
        return state.clusters.values().stream()
                .map(cluster -> cluster.instancesById.get(Arns.name(arn)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No container instance " + arn));
    }

    private void scaleOut(Cluster cluster, String provider) {
        booting.remove(provider);
        int max = scaling.getOrDefault(provider, DEFAULT_SCALING).maxInstances();
        for (Task task : List.copyOf(cluster.waiting)) {
            if (task.launch.provider().equals(Optional.of(provider))) {
                findRoom(task.launch)
                        .or(() -> count(task.launch) < max ? Optional.of(addImplicit(task.launch)) : Optional.empty())
                        .ifPresent(host -> place(task, host));
            }
        }
    }

    private void placeWaiting(Cluster cluster) {
        List.copyOf(cluster.waiting).forEach(task -> findRoom(task.launch).ifPresent(host -> place(task, host)));
    }

    private void place(Task task, Instance host) {
        host.cluster.waiting.remove(task);
        host.take(task);
        state.lifecycle.begin(task);
    }

    private Instance register(Cluster cluster, InstanceType type) {
        Instance instance =
                new Instance(cluster, state.random.hex(32), zone(cluster.instancesRegistered++), type, state.now());
        cluster.instances.add(instance);
        cluster.instancesById.put(instance.id, instance);
        wakeServices(cluster);
        return instance;
    }

    private void wakeServices(Cluster cluster) {
        cluster.liveServices().forEach(state.scheduler::wake);
    }
}
