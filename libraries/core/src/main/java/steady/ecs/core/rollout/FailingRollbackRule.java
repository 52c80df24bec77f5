package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Services;

/**
 * A rollback's tasks have been failing, or could not be placed, for a very long time. Slowness alone never meets this rule:
 * ECS must have given a reason, and that must still hold.
 */
final class FailingRollbackRule implements Rule {
    /** This outlasts several of ECS's longest backoffs, and leaves someone time to mend the fault. */
    private static final Duration PATIENCE = Duration.ofMinutes(90);

    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        Instant progressAt = state.progress().lastProgressAt();
        if (view.hasEnoughRunning()
                || !view.hasPassed(progressAt.plus(view.settings().stall()))) {
            return Optional.empty();
        }
        return LikeliestCause.ofStall(view, state)
                .filter(cause -> showsAFault(cause, view, state))
                .flatMap(cause -> {
                    Duration failing = view.since(failingSince(cause, state));
                    return failing.compareTo(PATIENCE) >= 0
                            ? Optional.of(Verdict.Failed.of(new Reason.FailingRollback(failing), cause, view, state))
                            : Optional.empty();
                });
    }

    /** A sound task also waits for a container, such as a migration, so that is a fault only if one has failed. */
    private static boolean showsAFault(Finding cause, RolloutView view, RolloutState state) {
        if (cause.cause() == Cause.DEPENDENCY_UNMET
                && state.strikes().causes().like(cause).isEmpty()) {
            return view.liveTasks().stream()
                    .flatMap(task -> task.containers().stream())
                    .anyMatch(container -> Services.orZero(container.exitCode()) != 0
                            || container.healthStatus() == HealthStatus.UNHEALTHY);
        }
        return !cause.is(Cause.Kind.NOTICE);
    }

    private static Instant failingSince(Finding cause, RolloutState state) {
        return state.strikes().areUnanswered() && !cause.is(Cause.Kind.PLACEMENT)
                ? state.strikes().sinceProof().firstStopAt()
                : state.progress().lastProgressAt();
    }
}
