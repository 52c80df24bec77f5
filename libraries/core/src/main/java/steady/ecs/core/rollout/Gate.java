package steady.ecs.core.rollout;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Judges a rollout from one snapshot and from what earlier polls found. The rules are asked in order, and the first
 * answer wins. Failing a good deployment is worse than failing a bad one late, so a read that failed is never counted as a
 * failed task.
 */
public final class Gate {
    /** These come before progress is recorded, because the snapshot may not show our deployment at all. */
    private static final List<Rule> ON_THE_DEPLOYMENT =
            List.of(new EndedOrReplacedRule(), new StaleReadRule(), new ScaledToZeroRule());

    private static final Rule CONVERGED_OR_SOAKING = new ConvergedRule();

    /** These are asked only with FailFast. */
    private static final List<Rule> EARLY_FAILURES = List.of(
            new PermanentCauseRule(),
            new ConfirmedCauseRule(),
            new NoRoomToRollRule(),
            new NeverStartedRule(),
            new StrikeLimitRule(),
            new BlockedRule(),
            new MisconfiguredRule(),
            new StalledRule());

    private static final List<Rule> ROLLBACK_FAILURES = List.of(new FailingRollbackRule());

    /** A verdict, and the state to pass in with the next snapshot. */
    public record Judgement(Verdict verdict, RolloutState state) {}

    public static Judgement judge(Snapshot snapshot, RolloutState before, ConvergenceSettings settings) {
        RolloutView read = new RolloutView(snapshot, before.rollout(), settings);
        TaskReadLag lag = before.taskReadLag().after(read);
        RolloutView view = read.withTaskLag(lag.estimate()).withExtension(before.extension());
        RolloutState counted =
                before.withTaskReadLag(lag).withStrikes(before.strikes().after(view));
        Optional<Verdict> onTheDeployment = firstAnswer(ON_THE_DEPLOYMENT, view, counted);
        if (onTheDeployment.isPresent()) {
            return new Judgement(onTheDeployment.get(), counted);
        }
        Progress progress = before.progress().after(view, before.strikes(), counted.strikes());
        RolloutState state = counted.withProgress(progress);
        Optional<Verdict> converged = CONVERGED_OR_SOAKING.apply(view, state);
        if (converged.isPresent()) {
            return new Judgement(converged.get(), state.withProgress(progress.afterConverging(view.now())));
        }
        Optional<Verdict> failed = firstAnswer(failureRules(settings), view, state);
        return new Judgement(failed.orElseGet(() -> waiting(view, state)), state);
    }

    /**
     * What to blame if the rollout were failed now, for a caller that explains one whatever its verdict.
     *
     * @param state from the judgement of this snapshot
     */
    public static Optional<Verdict.Failed> likeliestFailure(
            Snapshot snapshot, RolloutState state, ConvergenceSettings settings) {
        RolloutView view = new RolloutView(snapshot, state.rollout(), settings);
        return LikeliestCause.soFar(view, state)
                .map(finding -> Verdict.Failed.of(new Reason.Undecided(), finding, view, state));
    }

    private static List<Rule> failureRules(ConvergenceSettings settings) {
        if (settings.rollback()) {
            return ROLLBACK_FAILURES;
        }
        return settings.failFast() ? EARLY_FAILURES : List.of();
    }

    private static Optional<Verdict> firstAnswer(List<Rule> rules, RolloutView view, RolloutState state) {
        return rules.stream().flatMap(rule -> rule.apply(view, state).stream()).findFirst();
    }

    private static Verdict waiting(RolloutView view, RolloutState state) {
        Optional<Duration> nextDecisionIn = Stream.of(
                        new ProvenTasks(view, state).enoughAt(),
                        BlockedRule.deadline(view, state),
                        Optional.of(StalledRule.deadline(view, state)))
                .flatMap(Optional::stream)
                .filter(view.now()::isBefore)
                .map(time -> Duration.between(view.now(), time))
                .min(Comparator.naturalOrder());
        return new Verdict.Waiting(Status.of(view, state), nextDecisionIn);
    }
}
