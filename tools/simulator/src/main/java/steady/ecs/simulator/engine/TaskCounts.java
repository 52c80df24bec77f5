package steady.ecs.simulator.engine;

import java.util.EnumMap;
import java.util.Map;

/** Counts of tasks by last status, updated as tasks change so that no reply has to scan the tasks. */
final class TaskCounts {
    private final Map<Task.Status, Integer> counts = new EnumMap<>(Task.Status.class);

    void add(Task.Status status, int change) {
        counts.merge(status, change, Integer::sum);
    }

    int pending() {
        return count(Task.Status.PROVISIONING) + count(Task.Status.PENDING) + count(Task.Status.ACTIVATING);
    }

    int running() {
        return count(Task.Status.RUNNING);
    }

    int beforeStopping() {
        return pending() + running() + count(Task.Status.DEACTIVATING);
    }

    int notStopped() {
        return beforeStopping() + count(Task.Status.STOPPING) + count(Task.Status.DEPROVISIONING);
    }

    private int count(Task.Status status) {
        return counts.getOrDefault(status, 0);
    }
}
