package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Times;

/** Whether the new tasks pass their health checks. The gate asks only where ECS's own completion does not show that. */
record TaskHealth(RolloutView view, RolloutState state) {
    /** How long a load balancer can take to call a target unhealthy, at common settings. */
    private static final Duration LONGEST_TARGET_CHECK = Duration.ofMinutes(5);

    boolean containersAreHealthy() {
        boolean hasHealthCheck = hasHealthCheck();
        boolean isUnknown = view.liveSample().isEmpty()
                || (!hasHealthCheck && view.snapshot().definition().isEmpty());
        if (isUnknown) {
            return view.liveTasks().stream().noneMatch(Tasks::isUnhealthy) && serviceIsSteady();
        }
        long notYetHealthy = view.liveTasks().stream()
                .filter(task ->
                        view.isOurs(task) && Tasks.isRunning(task) && task.healthStatus() != HealthStatus.HEALTHY)
                .count();
        return !hasHealthCheck || notYetHealthy <= Math.max(0, view.running() - view.needed());
    }

    boolean targetsAreHealthy() {
        return !hasLoadBalancer() || serviceIsSteady();
    }

    private boolean hasHealthCheck() {
        return view.liveTasks().stream().anyMatch(task -> task.healthStatus() == HealthStatus.HEALTHY)
                || view.snapshot().containerDefinitions().stream()
                        .anyMatch(each -> each.healthCheck() != null && !Boolean.FALSE.equals(each.essential()));
    }

    private boolean hasLoadBalancer() {
        return !view.service().loadBalancers().isEmpty()
                || view.service().deployments().stream()
                        .anyMatch(each -> !each.vpcLatticeConfigurations().isEmpty());
    }

    /** ECS has reported a steady state, or has had time enough to report a failing check. An emulator sends no events. */
    private boolean serviceIsSteady() {
        Instant unhealthyAt =
                view.events().latestHealthFailure().map(Finding::at).orElse(null);
        Instant steadyAt = view.events().lastSteadyStateAt().orElse(null);
        return Times.isAfter(steadyAt, Times.latest(lastTaskChangeAt(), unhealthyAt))
                || view.service().events().isEmpty()
                || (unhealthyAt == null && hasOutlastedTargetChecks());
    }

    private boolean hasOutlastedTargetChecks() {
        Instant since = state.progress().enoughRunningSince();
        return since != null && view.since(since).compareTo(LONGEST_TARGET_CHECK.plus(view.healthCheckGrace())) >= 0;
    }

    /** When a task last started or failed. A steady state from before then says nothing about the present tasks. */
    private Instant lastTaskChangeAt() {
        Instant lastStart = view.liveTasks().stream()
                .map(Task::createdAt)
                .reduce(view.events().lastTaskStartAt().orElse(null), Times::latest);
        return Times.latest(lastStart, state.strikes().latestAt());
    }
}
