package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Times;

/** ECS has been unable to launch tasks for the whole of PlacementGraceSeconds, and nothing else has made progress. */
final class BlockedRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        Progress progress = state.progress();
        return deadline(view, state)
                .filter(view::hasPassed)
                .flatMap(passed -> progress.blocker(view, state.strikes()))
                .map(blocker -> failure(blocker, view.since(progress.blockedSince()), view, state));
    }

    static Optional<Instant> deadline(RolloutView view, RolloutState state) {
        Progress progress = state.progress();
        if (progress.blockedSince() == null || view.pending() > 0 || progress.draining()) {
            return Optional.empty();
        }
        Duration grace = view.settings().placementGrace();
        // A grace of zero asks for a failure at the first placement error, whatever the stack is doing.
        Instant graceEnd = Times.latest(
                        progress.blockedSince(),
                        grace.isZero() ? null : state.extension().end())
                .plus(grace);
        return progress.blocker(view, state.strikes()).flatMap(blocker -> {
            if (!blocker.is(Cause.Kind.PLACEMENT)) {
                return Optional.of(graceEnd.plus(view.settings().grace()));
            }
            // Managed scaling may take longer than the grace to add an instance, so only StallSeconds applies to it.
            boolean mayScale = blocker.cause().impliesManagedScaling()
                    || view.snapshot().capacity().map(Snapshot.Capacity::scales).orElse(true);
            return mayScale ? Optional.empty() : Optional.of(graceEnd.plus(state.startUpAllowance(view)));
        });
    }

    static Verdict failure(Finding blocker, Duration waited, RolloutView view, RolloutState state) {
        return Verdict.Failed.of(new Reason.Blocked(waited), withExactCause(blocker, view), view, state);
    }

    /** ECS reports "no container instances" to a service that names no capacity, which was probably meant for Fargate. */
    static Finding withExactCause(Finding blocker, RolloutView view) {
        boolean hasNoCapacity = view.snapshot()
                .capacity()
                .filter(capacity -> capacity.hasNoInstances() && !capacity.hasDefaultStrategy())
                .isPresent();
        return blocker.cause() == Cause.NO_INSTANCES
                        && hasNoCapacity
                        && !view.settings().choosesCapacity()
                ? blocker.withCause(Cause.NO_CAPACITY_CHOSEN)
                : blocker;
    }
}
