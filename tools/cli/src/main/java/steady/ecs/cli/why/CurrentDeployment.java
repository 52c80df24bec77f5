package steady.ecs.cli.why;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.DeploymentCircuitBreaker;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import software.amazon.awssdk.services.ecs.model.DeploymentControllerType;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.TaskSet;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.core.rollout.Rollout;

/** How the gate is started on a service whose deployment someone else began. */
public final class CurrentDeployment {
    /** Behind a Classic Load Balancer ECS completes nothing. A service's only deployment is taken to be over by then. */
    private static final Duration LONGEST_WITHOUT_A_STATE = Duration.ofHours(1);

    /** What ECS uses for a circuit breaker that was given no threshold. */
    private static final ConvergenceSettings.BreakerThreshold DEFAULT_THRESHOLD =
            new ConvergenceSettings.BreakerThreshold("BOUNDED_PERCENT", 50);

    private CurrentDeployment() {}

    /**
     * The service as the gate should see it. The gate judges only a primary task set under CodeDeploy, since a stack
     * deploys no other. Here the one that matters is CodeDeploy's newest, or an external controller's primary one if it
     * has named one.
     */
    public static Service forTheGate(Service service) {
        if (!Services.usesTaskSets(service) || service.taskSets().isEmpty()) {
            return service;
        }
        Optional<TaskSet> newest = service.taskSets().stream()
                .filter(set -> Services.controllerOf(service) == DeploymentControllerType.CODE_DEPLOY
                        || TaskGroup.primaryOf(service).isEmpty())
                .filter(set -> !"DRAINING".equals(set.status()) && set.createdAt() != null)
                .max(Comparator.comparing(TaskSet::createdAt));
        return service.toBuilder()
                .deploymentController(controller -> controller.type(DeploymentControllerType.CODE_DEPLOY))
                .taskSets(newest.map(
                                set -> List.of(set.toBuilder().status("PRIMARY").build()))
                        .orElse(service.taskSets()))
                .build();
    }

    /** Whether the primary deployment is still moving forward. */
    public static boolean isUnderWay(Service service, Instant now) {
        return TaskGroup.primaryOf(service)
                .filter(primary ->
                        !primary.isCompleted() && !primary.isFailed() && !DeploymentStages.isRollbackTarget(primary))
                .filter(primary -> primary.state() != null
                        || service.deployments().size() > 1
                        || primary.isNewerThan(now.minus(LONGEST_WITHOUT_A_STATE)))
                .isPresent();
    }

    /** A deployment under way is judged from its start. Any other is judged from now, as after a change of count. */
    public static Rollout rolloutOf(Service service, Instant now) {
        Optional<TaskGroup> primary = TaskGroup.primaryOf(service);
        return isUnderWay(service, now)
                ? Rollout.of(service, now, null, null)
                : Rollout.of(service, now, null, primary.map(TaskGroup::id).orElse(null))
                        .withDeploymentWasComplete(primary.filter(DeploymentStages::isRollbackTarget)
                                .isEmpty());
    }

    /** With the threshold that the deployer has given the circuit breaker, which the gate allows too. */
    static ConvergenceSettings settingsFor(Service service, ConvergenceSettings asked) {
        return asked.withBreakerThreshold(Optional.ofNullable(service.deploymentConfiguration())
                .map(DeploymentConfiguration::deploymentCircuitBreaker)
                .filter(breaker -> Boolean.TRUE.equals(breaker.enable()))
                .map(DeploymentCircuitBreaker::thresholdConfiguration)
                .map(given -> new ConvergenceSettings.BreakerThreshold(
                        String.valueOf(given.typeAsString()), Services.orZero(given.value())))
                .filter(given -> !given.equals(DEFAULT_THRESHOLD)));
    }
}
