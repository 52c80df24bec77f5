package steady.ecs.benchmarks.verdict;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import steady.ecs.benchmarks.lab.RolloutFixture;
import steady.ecs.benchmarks.lab.RolloutKind;
import steady.ecs.benchmarks.lab.TestEnvironment;
import steady.ecs.benchmarks.verdict.VerdictSource.Decision;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;

/**
 * One rollout with a fault, and what each source decided about it. A source that decided nothing has no entry.
 *
 * @param cause the words that a failure's message must contain
 * @param failureAfterGrace in Steady's rollout, when the first task launched after the grace was told to stop
 */
record FaultyRollout(
        Fault fault, String cause, Map<VerdictSource, Decision> decisions, Optional<Duration> failureAfterGrace) {
    /** Steady's default GraceSeconds, which runs from the launch of the first task. */
    private static final Duration GRACE = Duration.ofMinutes(3);

    /** A fault, and the service that it meets. */
    record Scenario(Fault fault, int tasks, boolean balanced) {
        /** The create, unless the fault needs older tasks, and then the update. */
        List<FaultyRollout> runEachKind(TestEnvironment environment) {
            return Arrays.stream(RolloutKind.values())
                    .filter(kind -> kind == RolloutKind.UPDATE || !fault.onlyOnUpdate())
                    .map(kind -> run(environment, this, kind))
                    .toList();
        }
    }

    /** Every source gets an account of its own with the same seed. */
    private static FaultyRollout run(TestEnvironment environment, Scenario scenario, RolloutKind kind) {
        Map<VerdictSource, Decision> decisions = new EnumMap<>(VerdictSource.class);
        String cause = "";
        Optional<Duration> failureAfterGrace = Optional.empty();
        for (VerdictSource source : VerdictSource.values()) {
            try (RolloutFixture rollout =
                    RolloutFixture.of(environment, 1, kind, scenario.tasks(), scenario.balanced())) {
                rollout.account().inject(scenario.fault(), rollout.revision());
                Instant start = rollout.account().now();
                source.decide(environment, rollout).ifPresent(decision -> decisions.put(source, decision));
                if (source == VerdictSource.STEADY) {
                    cause = rollout.account().expectedInMessage(scenario.fault(), rollout.revision());
                    failureAfterGrace = firstFailureAfterGrace(rollout).map(time -> Duration.between(start, time));
                }
            }
        }
        return new FaultyRollout(scenario.fault(), cause, decisions, failureAfterGrace);
    }

    private static Optional<Instant> firstFailureAfterGrace(RolloutFixture rollout) {
        List<TaskRecord> tasks = rollout.account().tasks().stream()
                .filter(task -> task.taskDefinition().endsWith("/" + rollout.revision()))
                .toList();
        return tasks.stream()
                .filter(task ->
                        task.createdAt().isAfter(tasks.get(0).createdAt().plus(GRACE)))
                .findFirst()
                .flatMap(TaskRecord::stoppingAt);
    }

    /** Whether Steady failed the rollout no later than this after the first failure that the grace does not excuse. */
    boolean steadyFailsWithin(Duration limit) {
        Duration verdict = decisions.get(VerdictSource.STEADY).time();
        return isRight(VerdictSource.STEADY)
                && failureAfterGrace
                        .filter(failure -> verdict.compareTo(failure.plus(limit)) > 0)
                        .isEmpty();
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
