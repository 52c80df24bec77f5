package steady.ecs.simulator.engine;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import steady.ecs.simulator.support.Arns;

/** Tasks by desired status. Ids are random, so their order says nothing about age. */
final class TaskIndex {
    final NavigableMap<String, Task> running = new TreeMap<>();
    final NavigableMap<String, Task> stopped = new TreeMap<>();

    Optional<Task> find(String idOrArn) {
        String id = Arns.name(idOrArn);
        return Optional.ofNullable(running.getOrDefault(id, stopped.get(id)));
    }

    void markStopped(Task task) {
        running.remove(task.id);
        stopped.put(task.id, task);
    }
}
