package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Json;

/** Decides when a running task is healthy or unhealthy. */
final class Health {
    /** How long a task without any check must run. */
    private static final long SETTLE = 40_000;

    private final World world;

    Health(World world) {
        this.world = world;
    }

    void watch(Task task) {
        Optional<TaskOutcome.Unhealthy> sickness = Optional.of(task.fate.outcome())
                .filter(TaskOutcome.Unhealthy.class::isInstance)
                .map(TaskOutcome.Unhealthy.class::cast);
        Optional<TaskOutcome.Check> neverPassed =
                sickness.filter(sick -> sick.healthyFor().isEmpty()).map(TaskOutcome.Unhealthy::check);
        Optional<Long> containerPass = task.order
                .definition()
                .healthCheck()
                .map(check -> seconds(check, "interval", 30) + world.dice.seconds(0, 3));
        if (containerPass.isPresent() && !neverPassed.equals(Optional.of(TaskOutcome.Check.CONTAINER))) {
            world.taskLife.whileWanted(task, containerPass.get(), () -> task.healthStatus = "HEALTHY");
        }
        long passTime = task.order.spec().isBalanced()
                ? Math.max(containerPass.orElse(0L), world.dice.seconds(20, 35))
                : containerPass.orElse(SETTLE);
        if (neverPassed.isEmpty()) {
            world.taskLife.whileWanted(task, passTime, () -> pass(task));
        }
        sickness.ifPresent(sick -> {
            long onset =
                    sick.healthyFor().map(time -> passTime + time.toMillis()).orElse(0L);
            long grace = task.order.spec().get("healthCheckGracePeriodSeconds").asLong() * 1000;
            world.taskLife.whileWanted(
                    task, Math.max(grace, onset + timeToFail(task, sick.check())), () -> fail(task, sick.check()));
        });
    }

    private long timeToFail(Task task, TaskOutcome.Check check) {
        if (check == TaskOutcome.Check.LOAD_BALANCER) {
            return world.dice.seconds(60, 75);
        }
        JsonNode settings = task.order.definition().healthCheck().orElseGet(Json::object);
        return seconds(settings, "startPeriod", 0)
                + seconds(settings, "interval", 30) * settings.path("retries").asInt(3)
                + world.dice.seconds(0, 3);
    }

    private void pass(Task task) {
        task.deployment().ifPresent(deployment -> {
            deployment.setHealthy(task, true);
            if (deployment.state != Deployment.State.FAILED
                    && deployment
                            .service
                            .spec
                            .rollout()
                            .at("/deploymentCircuitBreaker/resetOnHealthyTask")
                            .asBoolean()) {
                deployment.failedTasks = 0;
            }
            world.scheduler.wake(deployment.service);
        });
    }

    private void fail(Task task, TaskOutcome.Check check) {
        boolean ownCheck = check == TaskOutcome.Check.CONTAINER;
        if (ownCheck) {
            task.healthStatus = "UNHEALTHY";
        }
        world.taskLife.writeLog(
                task, task.fate.log().isEmpty() ? List.of("Starting", "GET /health 503") : task.fate.log());
        task.deployment().ifPresent(deployment -> {
            ServiceSettings spec = task.order.spec();
            world.announce(
                    deployment.service,
                    ownCheck ? "(task " + task.id + ") failed container health checks." : unhealthyTarget(task));
            deployment.failedTasks++;
            deployment.condemn(
                    task,
                    Task.Stop.byScheduler(
                            ownCheck
                                    ? "Task failed container health checks"
                                    : "Task failed ELB health checks in " + spec.balancerLabel()));
            world.scheduler.wake(deployment.service);
        });
    }

    private static String unhealthyTarget(Task task) {
        ServiceSettings spec = task.order.spec();
        String instance =
                task.host.map(host -> "(instance " + host.ec2Id + ") ").orElse("");
        if (spec.hasClassicBalancer()) {
            return instance + "is unhealthy in " + spec.balancerLabel()
                    + " due to (reason Instance has failed at least the UnhealthyThreshold number of health checks consecutively.)";
        }
        return instance + "(port "
                + spec.get("loadBalancers").path(0).path("containerPort").asInt(80) + ") is unhealthy in "
                + spec.balancerLabel() + " due to (reason Health checks failed).";
    }

    private static long seconds(JsonNode check, String field, int otherwise) {
        return check.path(field).asLong(otherwise) * 1000;
    }
}
