package steady.ecs.cli.containers.agent;

import java.util.ArrayList;
import java.util.List;
import steady.ecs.cli.containers.agent.TaskContainers.CheckResult;
import steady.ecs.cli.containers.agent.TaskContainers.Exit;
import steady.ecs.cli.containers.agent.TaskContainers.StartFailure;
import steady.ecs.cli.containers.plan.ContainerPlan;
import steady.ecs.simulator.scenario.TaskOutcome;

/** What the user is told of a container's failure. The first line can stand alone, and the rest quote the container. */
final class Evidence {
    static List<String> of(ContainerPlan container, StartFailure failure) {
        return List.of(container.name() + " did not start: " + failure.detail());
    }

    static List<String> of(ContainerPlan container, Exit exit) {
        String what = exit.outOfMemory()
                ? " was killed at its memory limit"
                        + container
                                .memory()
                                .map(limit -> " of " + limit + " MiB")
                                .orElse("")
                : " exited with code " + exit.code();
        return withLog(List.of(container.name() + what), container, exit.log());
    }

    static List<String> of(RepeatedCheck check, CheckResult failure) {
        String whose = check.kind() == TaskOutcome.Check.CONTAINER ? "its health check" : "the load balancer's check";
        List<String> lines = new ArrayList<>();
        lines.add(check.container().name() + " failed " + whose + ": " + failure.summary());
        lines.addAll(quoted(failure.output()));
        check.passesMissing()
                .ifPresent(missing -> lines.add("It passes now, but HealthyThresholdCount asked for " + missing
                        + " more within the grace period"));
        return lines;
    }

    static List<String> withLog(List<String> evidence, ContainerPlan container, List<String> log) {
        List<String> lines = new ArrayList<>(evidence);
        lines.add("The log of " + container.name() + (log.isEmpty() ? " is empty" : " ends:"));
        lines.addAll(quoted(log));
        return lines;
    }

    private static List<String> quoted(List<String> lines) {
        return lines.stream().map(line -> "  | " + line).toList();
    }
}
