package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.TaskGroup;

/**
 * ECS has failed or rolled back our deployment, or another deployer has replaced it. A service that ECS has rolled back
 * looks just like one that succeeded, so this rule goes by our deployment's id.
 */
final class EndedOrReplacedRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        String id = view.rollout().deploymentId();
        if (id == null) {
            return Optional.empty();
        }
        Optional<Finding> announced = failureEvent(view, id).or(() -> failedOrRolledBack(view));
        Optional<TaskGroup> otherPrimary =
                view.others().stream().filter(TaskGroup::primary).findFirst();
        if (announced.isEmpty()
                && otherPrimary.filter(other -> isNewerThanOurs(other, view)).isPresent()) {
            return Optional.of(
                    isInASoundSoak(state)
                            ? new Verdict.Converged()
                            : new Verdict.Replaced(id, otherPrimary.get(), Status.of(view, state)));
        }
        // An older deployment is also what a stale read shows as PRIMARY, so it is believed only after a while.
        Optional<Finding> backOnOlder = otherPrimary
                .filter(older -> view.hasLasted(Consistency.AFTER_WRITE))
                .map(older -> Finding.ofEvent(
                        Cause.ROLLED_BACK, "the service is back on deployment " + older.id(), view.now()));
        return failedServiceDeployment(view)
                .or(() -> announced)
                .or(() -> backOnOlder)
                .map(ending -> failure(ending, view, state));
    }

    /** A soak that someone cuts short counts as passed, unless tasks were failing in it. */
    private static boolean isInASoundSoak(RolloutState state) {
        Strikes strikes = state.strikes();
        Instant convergedAt = state.progress().convergedAt();
        return convergedAt != null
                && !(strikes.areUnanswered() && strikes.latestAt().isAfter(convergedAt));
    }

    /** An alarm or a hook is a cause in itself. When the circuit breaker trips, this reports why the tasks failed. */
    private static Verdict failure(Finding ending, RolloutView view, RolloutState state) {
        Optional<Finding> cause =
                switch (ending.cause()) {
                    case ALARM_TRIGGERED, HOOK_FAILED -> Optional.empty();
                    case CIRCUIT_BREAKER -> LikeliestCause.ofTrippedBreaker(view, state);
                    default -> LikeliestCause.ofStop(view, state);
                };
        return Verdict.Failed.of(new Reason.EndedByEcs(ending), cause.orElse(ending), view, state);
    }

    private static Optional<Finding> failedServiceDeployment(RolloutView view) {
        return view.snapshot()
                .serviceDeployment()
                .filter(deployment -> DeploymentStages.hasFailed(deployment)
                        && !view.rollout().deploymentWasComplete())
                .map(deployment -> DeploymentStages.failure(deployment, view.now()));
    }

    /** A "rolling back" event names the deployment that ECS returns to, so it is no failure of that deployment. */
    private static Optional<Finding> failureEvent(RolloutView view, String id) {
        return view.events()
                .latest(finding -> finding.is(Cause.Kind.ECS_VERDICT)
                        && finding.cause() != Cause.ROLLED_BACK
                        && finding.quote().contains("(deployment " + id + ")"));
    }

    private static Optional<Finding> failedOrRolledBack(RolloutView view) {
        return view.deployment()
                .filter(TaskGroup::isFailed)
                .or(() -> view.others().stream()
                        .filter(other -> other.primary() && DeploymentStages.isRollbackTarget(other))
                        .filter(other -> view.deployment().isPresent() || isNewerThanOurs(other, view))
                        .findFirst())
                .map(group -> reasonOf(group, view.now()));
    }

    private static Finding reasonOf(TaskGroup group, Instant now) {
        Cause cause = Cause.of(group.reason());
        String text = group.reason().isEmpty() ? "ECS gave no reason" : group.reason();
        return Finding.ofEvent(cause.kind() == Cause.Kind.ECS_VERDICT ? cause : Cause.CIRCUIT_BREAKER, text, now);
    }

    private static boolean isNewerThanOurs(TaskGroup other, RolloutView view) {
        return other.isNewerThan(view.rollout().beganAt());
    }
}
