package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Json;

/** Tasks as the targets that DescribeTargetHealth shows. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class TargetHealth {
    /** How long the first checks of a new target take to fail. */
    private static final long FIRST_CHECKS = 30_000;

    private final AccountState state;

    public Stream<JsonNode> in(String targetGroupArn) {
        return state.history.tasks.stream()
                .filter(task -> task.status() == Task.Status.RUNNING || task.status() == Task.Status.DEACTIVATING)
                .flatMap(task -> task.settings()
                        .get("loadBalancers")
                        .valueStream()
                        .filter(entry -> Json.string(entry, "targetGroupArn").equals(targetGroupArn))
                        .map(entry ->
                                description(task, entry.path("containerPort").asInt())));
    }

    private JsonNode description(Task task, int port) {
        String id = NetworkInterface.of(task)
                .map(NetworkInterface::address)
                .or(() -> task.host.map(host -> host.ec2Id))
                .orElse("");
        return Json.object("Target", Json.object().put("Id", id).put("Port", port))
                .set("TargetHealth", healthOf(task));
    }

    private JsonNode healthOf(Task task) {
        if (task.status() == Task.Status.DEACTIVATING) {
            return health("draining", "Target deregistration is in progress");
        } else if (task.healthy) {
            return Json.object().put("State", "healthy");
        } else if (task.outcome.kind() instanceof TaskOutcome.Unhealthy failing
                && failing.check() == TaskOutcome.Check.LOAD_BALANCER
                && state.now() >= task.startedAt + FIRST_CHECKS) {
            return health("unhealthy", failing.reason().orElse("Health checks failed"));
        }
        return health("initial", "Initial health checks in progress");
    }

    private static JsonNode health(String state, String description) {
        return Json.object().put("State", state).put("Description", description);
    }
}
