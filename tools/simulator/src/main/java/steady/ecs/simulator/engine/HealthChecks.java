package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Json;

/** Decides when a running task is healthy or unhealthy. */
@RequiredArgsConstructor
final class HealthChecks {
    /** How long a task without any check must run to count as healthy. */
    private static final long HEALTHY_WITHOUT_CHECKS = 40_000;

    private final AccountState state;

    static boolean hasAny(Task task) {
        return task.settings().isBalanced() || task.definition().healthCheck().isPresent();
    }

    void watch(Task task) {
        if (task.real.isPresent() && hasAny(task)) {
            // Its checks are really run, and RealTasks passes on their results.
            return;
        }
        Optional<TaskOutcome.Unhealthy> failing = Optional.of(task.outcome.kind())
                .filter(TaskOutcome.Unhealthy.class::isInstance)
                .map(TaskOutcome.Unhealthy.class::cast);
        Optional<TaskOutcome.Check> neverPassed =
                failing.filter(unhealthy -> unhealthy.healthyFor().isEmpty()).map(TaskOutcome.Unhealthy::check);
        Optional<Long> containerPass = task.definition()
                .healthCheck()
                .map(check -> seconds(check, "interval", 30) + state.random.seconds(0, 3));
        if (containerPass.isPresent() && !neverPassed.equals(Optional.of(TaskOutcome.Check.CONTAINER))) {
            state.lifecycle.unlessStopping(task, containerPass.get(), () -> task.healthStatus = "HEALTHY");
        }
        long passTime = task.settings().isBalanced()
                ? Math.max(containerPass.orElse(0L), state.random.seconds(20, 35))
                : containerPass.orElse(HEALTHY_WITHOUT_CHECKS);
        if (neverPassed.isEmpty()) {
            state.lifecycle.unlessStopping(task, passTime, () -> pass(task));
        }
        failing.ifPresent(unhealthy -> {
            long onset = unhealthy
                    .healthyFor()
                    .map(time -> passTime + time.toMillis())
                    .orElse(0L);
            long grace = task.settings().get("healthCheckGracePeriodSeconds").asLong() * 1000;
            long failTime = Math.max(grace, onset + timeToFail(task, unhealthy.check()));
            state.lifecycle.unlessStopping(task, failTime, () -> fail(task, unhealthy));
        });
    }

    private long timeToFail(Task task, TaskOutcome.Check check) {
        if (check == TaskOutcome.Check.LOAD_BALANCER) {
            return state.random.seconds(60, 75);
        }
        JsonNode settings = task.definition().healthCheck().orElseGet(Json::object);
        return seconds(settings, "startPeriod", 0)
                + seconds(settings, "interval", 30) * settings.path("retries").asInt(3)
                + state.random.seconds(0, 3);
    }

    void pass(Task task) {
        task.passedChecks = true;
        task.deployment().ifPresent(deployment -> {
            deployment.setHealthy(task, true);
            JsonNode breaker = deployment.service.settings.configuration().path("deploymentCircuitBreaker");
            if (deployment.state != Deployment.State.FAILED
                    && breaker.path("resetOnHealthyTask").asBoolean()) {
                deployment.failedTasks = 0;
            }
            state.scheduler.wake(deployment.service);
        });
    }

    void fail(Task task, TaskOutcome.Unhealthy unhealthy) {
        boolean ownCheck = unhealthy.check() == TaskOutcome.Check.CONTAINER;
        if (ownCheck) {
            task.healthStatus = "UNHEALTHY";
        }
        // A check that fails for a reason outside the task never reaches it.
        List<String> usual =
                unhealthy.reason().isPresent() ? List.of("Starting") : List.of("Starting", "GET /health 503");
        state.lifecycle.writeLog(task, usual);
        task.deployment().ifPresent(deployment -> {
            state.addEvent(
                    deployment.service,
                    ownCheck
                            ? "(task " + task.id + ") failed container health checks."
                            : unhealthyTarget(task, unhealthy.reason()));
            deployment.failedTasks++;
            String checks = ownCheck
                    ? "container health checks"
                    : "ELB health checks in " + task.settings().balancerLabel();
            deployment.markForReplacement(task, Task.Stop.byScheduler("Task failed " + checks));
            state.scheduler.wake(deployment.service);
        });
    }

    private static String unhealthyTarget(Task task, Optional<String> reason) {
        ServiceSettings settings = task.settings();
        String instance =
                task.host.map(host -> "(instance " + host.ec2Id + ") ").orElse("");
        if (settings.hasClassicBalancer()) {
            return instance + "is unhealthy in " + settings.balancerLabel()
                    + " due to (reason Instance has failed at least the UnhealthyThreshold number of health checks consecutively.)";
        }
        return instance + "(port "
                + settings.get("loadBalancers").path(0).path("containerPort").asInt(80) + ") is unhealthy in "
                + settings.balancerLabel() + " due to (reason " + reason.orElse("Health checks failed") + ").";
    }

    private static long seconds(JsonNode check, String field, int otherwise) {
        return check.path(field).asLong(otherwise) * 1000;
    }
}
