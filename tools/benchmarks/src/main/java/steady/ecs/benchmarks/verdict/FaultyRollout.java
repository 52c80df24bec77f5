package steady.ecs.benchmarks.verdict;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.benchmarks.verdict.VerdictSource.Decision;
import steady.ecs.simulator.scenario.Fault;

/**
 * One rollout with a fault, and what each source decided about it. A source that decided nothing has no entry.
 *
 * @param cause the words that a failure's message must contain
 */
record FaultyRollout(Fault fault, String cause, Map<VerdictSource, Decision> decisions) {
    private static final int TASKS = 2;

    /** Every source gets an account of its own with the same seed. */
    static FaultyRollout run(TestEnvironment environment, Fault fault, RolloutKind kind) {
        Map<VerdictSource, Decision> decisions = new EnumMap<>(VerdictSource.class);
        String cause = "";
        for (VerdictSource source : VerdictSource.values()) {
            try (RolloutFixture rollout = new RolloutFixture(environment, 1, kind, TASKS)) {
                rollout.account().inject(fault, rollout.revision());
                cause = rollout.account().expectedInMessage(fault, rollout.revision());
                source.decide(environment, rollout).ifPresent(decision -> decisions.put(source, decision));
            }
        }
        return new FaultyRollout(fault, cause, decisions);
    }

    boolean isUndecided(VerdictSource source) {
        return !decisions.containsKey(source);
    }

    boolean isRight(VerdictSource source) {
        return !isUndecided(source) && decisions.get(source).failure().isPresent() == fault.doomed();
    }

    boolean isWrong(VerdictSource source) {
        return !isUndecided(source) && !isRight(source);
    }

    boolean namesCause(VerdictSource source) {
        String message =
                isUndecided(source) ? "" : decisions.get(source).failure().orElse("");
        return message.toLowerCase(Locale.ROOT).contains(cause.toLowerCase(Locale.ROOT));
    }

    boolean beatsSteady(VerdictSource source) {
        long steadySeconds = decisions.get(VerdictSource.STEADY).time().toSeconds();
        return isRight(source) && decisions.get(source).time().toSeconds() < steadySeconds;
    }
}
