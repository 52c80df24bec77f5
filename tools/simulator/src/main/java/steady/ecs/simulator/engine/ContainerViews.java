package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.scenario.RealTask;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** A task's containers as ECS shows them: those of its task definition, and those that AWS adds. */
final class ContainerViews {
    private static final String GUARDDUTY_AGENT = "aws-guardduty-agent-a1B2c3";
    private static final String GUARDDUTY_PULL_ERROR =
            "CannotPullContainerError: pull image manifest has been retried 1 time(s): failed to resolve ref registry.example.com/aws-guardduty-agent-fargate:v1.5.0-Fg_arm64: unexpected status from HEAD request to https://registry.exam";

    private ContainerViews() {}

    /** ECS promises no order. Added containers come first, where they are most easily mistaken for the main one. */
    static Stream<ObjectNode> containers(Task task) {
        List<ObjectNode> views = new ArrayList<>();
        if (task.outcome.flags().contains(TaskOutcome.Flag.GUARDDUTY_AGENT_FAILS)) {
            views.add(guardDutyAgent(task));
        }
        // A one-off task can override a container that an assumed task definition does not list.
        if ((task.outcome.kind() instanceof TaskOutcome.HeldUp || task.launch.isOneOff())
                && task.definition().container(task.affectedContainer()).isEmpty()) {
            views.add(container(task, Json.object().put("name", task.affectedContainer())));
        }
        task.definition().containers().forEach(definition -> views.add(container(task, definition.json())));
        return views.stream();
    }

    static String runtimeId(Task task, String container) {
        return task.id + "-" + Integer.toUnsignedString(container.hashCode());
    }

    private static ObjectNode guardDutyAgent(Task task) {
        ObjectNode view = identity(task, GUARDDUTY_AGENT).put("healthStatus", "UNKNOWN");
        return task.pullStoppedAt == 0
                ? view.put("lastStatus", task.stop.isEmpty() ? "PENDING" : "STOPPED")
                : view.put("lastStatus", "STOPPED").put("reason", GUARDDUTY_PULL_ERROR);
    }

    private static ObjectNode container(Task task, JsonNode definition) {
        String name = Json.string(definition, "name");
        boolean checked = definition.has("healthCheck") || name.equals(task.affectedContainer());
        String health = checked ? task.healthStatus : "UNKNOWN";
        ObjectNode view = Json.copy(definition, identity(task, name), "image")
                .put("lastStatus", status(task, name))
                .put("healthStatus", holdsUpByItsHealth(task, name) ? "UNHEALTHY" : health);
        Optional<RealTask.Container> real = Optional.ofNullable(task.realContainers.get(name));
        real.ifPresent(reported -> view.put("lastStatus", reported.status()).put("healthStatus", reported.health()));
        boolean reallyRuns =
                real.filter(reported -> reported.status().equals("RUNNING")).isPresent();
        if (task.startedAt != 0 || task.exitCodes.containsKey(name) || holdsUpByItsHealth(task, name) || reallyRuns) {
            view.put("runtimeId", runtimeId(task, name)).putArray("networkBindings");
            Json.text(definition, "image")
                    .ifPresent(image -> view.put(
                            "imageDigest", "sha256:" + Arns.digest(image).repeat(2)));
        }
        Stream.of("cpu", "memory", "memoryReservation")
                .filter(definition::has)
                .forEach(size -> view.put(size, Json.string(definition, size)));
        Optional.ofNullable(task.exitCodes.get(name)).ifPresent(code -> view.put("exitCode", code));
        Optional.ofNullable(task.reasons.get(name)).ifPresent(reason -> view.put("reason", reason));
        return view;
    }

    private static ObjectNode identity(Task task, String name) {
        String id = Integer.toHexString(name.hashCode());
        return Json.object()
                .put("name", name)
                .put("taskArn", task.arn())
                .put("containerArn", Arns.ecs("container", task.launch.cluster().name, task.id, id))
                .set(
                        "networkInterfaces",
                        Json.array(NetworkInterface.of(task).map(NetworkInterface::summary).stream()));
    }

    private static boolean holdsUpByItsHealth(Task task, String container) {
        return task.outcome.kind() instanceof TaskOutcome.HeldUp held
                && held.exitCode().isEmpty()
                && task.pullStoppedAt != 0
                && container.equals(task.affectedContainer());
    }

    private static String status(Task task, String container) {
        if (task.exitCodes.containsKey(container) || (task.stop.isPresent() && task.startedAt == 0)) {
            return "STOPPED";
        }
        boolean runs =
                task.startedAt != 0 || task.status() == Task.Status.ACTIVATING || holdsUpByItsHealth(task, container);
        return runs ? "RUNNING" : "PENDING";
    }
}
