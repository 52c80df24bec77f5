package steady.ecs.core.rollout;

import java.time.Duration;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.StartBlocker;
import steady.ecs.core.model.Times;

/** What to blame when a rollout stalls or is ended. A failed task that ECS has long since replaced is not blamed. */
final class LikeliestCause {
    /** How long a replacement may take to be launched and to fail to start. */
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(10);

    static Optional<Finding> ofStall(RolloutView view, RolloutState state) {
        Strikes strikes = state.strikes();
        boolean isNotReplaced = strikes.areUnanswered() && view.pending() == 0 && !view.hasEnoughRunning();
        boolean keepsFailing = strikes.sinceProof().includeAReplacement() && isRecent(view, strikes);
        return find(view, strikes, isNotReplaced || keepsFailing).or(() -> ofDelay(view));
    }

    /** What holds the rollout up without failing a task. Protection is left out, since it is a wait on purpose. */
    static Optional<Finding> ofDelay(RolloutView view) {
        boolean awaitsALaunch = view.launched() < view.needed();
        return StartBlocker.of(view.liveTasks(), view.snapshot().definition(), view.now())
                .or(() -> view.events().standing(Cause.Kind.MISCONFIGURED))
                .or(() -> view.events()
                        .standing(Cause.Kind.NOTICE)
                        .filter(notice -> notice.cause() != Cause.TASKS_PROTECTED)
                        .filter(notice -> notice.cause() != Cause.LAUNCH_BACKOFF || awaitsALaunch));
    }

    /** The failures that no later task has made good, or else what holds the rollout up. */
    static Optional<Finding> soFar(RolloutView view, RolloutState state) {
        return find(view, state.strikes(), state.strikes().areUnanswered()).or(() -> ofDelay(view));
    }

    /** The circuit breaker trips on failed tasks, however few of them were seen. */
    static Optional<Finding> ofTrippedBreaker(RolloutView view, RolloutState state) {
        return find(view, state.strikes(), true).or(() -> ofDelay(view).filter(cause -> !cause.is(Cause.Kind.NOTICE)));
    }

    /** Someone may stop a deployment for any reason, so its tasks are blamed only if they were failing at the time. */
    static Optional<Finding> ofStop(RolloutView view, RolloutState state) {
        Strikes strikes = state.strikes();
        return find(view, strikes, strikes.sinceProof().count() > 1 && isRecent(view, strikes));
    }

    private static Optional<Finding> find(RolloutView view, Strikes strikes, boolean strikesExplainIt) {
        Optional<Finding> placement = view.placementFailure()
                .filter(finding -> !view.hasEnoughRunning() && Times.isAfter(finding.at(), strikes.latestAt()));
        if (strikes.total() > 0) {
            return placement.or(() -> strikes.mainCause().filter(cause -> strikesExplainIt));
        }
        return placement
                .or(() -> view.events().latest(event -> event.cause().isStrike()))
                .or(() -> EarlierFailures.toBlameIn(view).mainCause().filter(cause -> view.pending() == 0));
    }

    private static boolean isRecent(RolloutView view, Strikes strikes) {
        Duration cycle = LONGEST_RETRY.plus(Strikes.proofAge(strikes.longestRunSeconds()));
        return view.since(strikes.latestAt()).compareTo(cycle) <= 0;
    }
}
