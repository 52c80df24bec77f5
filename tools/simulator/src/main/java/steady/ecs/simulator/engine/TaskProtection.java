package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Scale-in protection, which keeps a service's task through a deployment or a lower count until it expires. */
@RequiredArgsConstructor
final class TaskProtection {
    private static final Duration DEFAULT_DURATION = Duration.ofHours(2);

    private final AccountState state;

    JsonNode get(ObjectNode request) {
        return answer(request, 100, task -> {});
    }

    JsonNode update(ObjectNode request) {
        long minutes = request.path("expiresInMinutes").asLong(DEFAULT_DURATION.toMinutes());
        Duration duration = request.path("protectionEnabled").asBoolean() ? Duration.ofMinutes(minutes) : Duration.ZERO;
        return answer(request, 10, task -> protect(task, duration));
    }

    /** Protects a task from now on, in place of any earlier protection. */
    void protect(Task task, Duration duration) {
        task.protectedUntil = state.now() + duration.toMillis();
        task.service()
                .ifPresent(service -> state.clock.after(duration.toMillis(), () -> state.scheduler.wake(service)));
    }

    void protectAll(Deployment deployment) {
        deployment.live.forEach(task -> protect(task, DEFAULT_DURATION));
    }

    /** Records that the scheduler wanted to stop this many more tasks than it could. */
    void blockScaleIn(Deployment deployment, int wanted) {
        int count = (int) deployment.live.stream()
                .filter(task -> task.isProtected(state.now()))
                .count();
        if (count > 0) {
            deployment.keptByProtection = Math.max(deployment.keptByProtection, Math.min(wanted, count));
            deployment.service.events.add(
                    "(service " + deployment.service.name + ", taskSet " + deployment.id
                            + ") was unable to scale in due to (reason " + count + " tasks under protection)",
                    state.now(),
                    state.random);
        }
    }

    private JsonNode answer(JsonNode request, int limit, Consumer<Task> change) {
        Cluster cluster = state.clusterOf(request);
        List<String> asked = Json.texts(request.path("tasks"));
        refuseIf(asked.isEmpty(), "tasks cannot be empty.");
        refuseIf(asked.size() > limit, "tasks can have at most " + limit + " items.");
        ObjectNode reply = Json.object();
        ArrayNode found = reply.putArray("protectedTasks");
        ArrayNode failures = reply.putArray("failures");
        for (String name : asked) {
            Optional<Task> task = cluster.tasks.find(name);
            if (task.flatMap(Task::service).isPresent()) {
                change.accept(task.get());
                found.add(view(task.get()));
            } else {
                failures.addObject()
                        .put("arn", Arns.ecs("task", cluster.name, Arns.name(name)))
                        .put("reason", task.isEmpty() ? "MISSING" : "TASK_NOT_VALID");
            }
        }
        return reply;
    }

    private JsonNode view(Task task) {
        boolean enabled = task.isProtected(state.now());
        ObjectNode view = Json.object().put("taskArn", task.arn()).put("protectionEnabled", enabled);
        Json.putTime(view, "expirationDate", enabled ? task.protectedUntil : 0);
        return view;
    }
}
