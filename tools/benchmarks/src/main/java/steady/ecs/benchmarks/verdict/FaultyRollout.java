package steady.ecs.benchmarks.verdict;

import java.util.Locale;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.simulator.scenario.Fault;

/** One judge's ruling on one rollout with a fault. */
record FaultyRollout(
        Fault fault, RolloutFixture.Change change, VerdictSource judge, VerdictSource.Decision decision, String cause) {
    private static final int TASKS = 2;

    /** Every judge gets an account of its own with the same seed. */
    static FaultyRollout run(
            TestEnvironment environment, Fault fault, RolloutFixture.Change change, VerdictSource judge) {
        try (RolloutFixture rollout = new RolloutFixture(environment.newAccount(1), change, TASKS)) {
            rollout.account().inject(fault, rollout.revision());
            String cause = rollout.account().expectedInMessage(fault, rollout.revision());
            return new FaultyRollout(fault, change, judge, judge.rule(environment, rollout), cause);
        }
    }

    boolean isRight() {
        return decision.outcome()
                == (fault.doomed() ? VerdictSource.Decision.Outcome.FAILED : VerdictSource.Decision.Outcome.SUCCEEDED);
    }

    boolean isUndecided() {
        return decision.outcome() == VerdictSource.Decision.Outcome.NONE;
    }

    boolean isWrong() {
        return !isRight() && !isUndecided();
    }

    boolean namesCause() {
        return fault.doomed()
                && isRight()
                && decision.message().toLowerCase(Locale.ROOT).contains(cause.toLowerCase(Locale.ROOT));
    }

    boolean beats(FaultyRollout other) {
        return isRight() && decision.time().toSeconds() < other.decision.time().toSeconds();
    }
}
