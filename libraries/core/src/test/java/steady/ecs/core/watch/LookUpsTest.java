package steady.ecs.core.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.FailureText;
import steady.ecs.core.rollout.Reason;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.StackActivity;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.scenario.Fault;

/** When the look-ups are made, and what each answer about the stack does to the verdict. */
class LookUpsTest {
    private static final StackActivity QUIET = new StackActivity(Optional.empty(), null, List.of(), null);
    private static final StackActivity BUSY = new StackActivity(Optional.of("Database"), null, List.of(), null);

    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private final Account account = aws.account;
    private final Instant start = account.now();
    private final String revision = ExampleSurroundings.register(account, "v1", UnaryOperator.identity());
    private int stackReads;

    LookUpsTest() {
        ExampleSurroundings.putIn(account);
    }

    @Test
    void aProvedCauseInAQuietStackFailsAtOnce() {
        Mistake.ZONES_NOT_ENABLED.make(account, "web");

        Verdict.Failed failed = (Verdict.Failed) watch(() -> Optional.of(QUIET));

        assertThat(failed.reason()).isEqualTo(new Reason.ConfirmedByCheck());
        assertThat(failed.cause()).isEqualTo(Cause.ZONE_NOT_ENABLED);
        assertThat(FailureText.of(failed).evidence())
                .hasSize(2)
                .first()
                .asString()
                .contains("has no subnet in");
        assertThat(VerdictText.of(failed))
                .contains("(zone-not-enabled): Task failed ELB", ". Load balancer shop")
                .hasSizeLessThanOrEqualTo(1000);
    }

    @Test
    void aStackThatCannotBeSeenLeavesTheStrikeRuleAndAddsTheFinding() {
        Mistake.SECRET_NOT_GRANTED.make(account, "web");

        Verdict.Failed failed = (Verdict.Failed) watch(() -> {
            throw new AwsError("DescribeStacks", "AccessDenied", 403, "no");
        });

        assertThat(failed.reason()).isEqualTo(new Reason.StrikeLimit());
        assertThat(VerdictText.of(failed)).contains("No policy of execution role exec");
    }

    @ParameterizedTest
    @CsvSource({"true, ConfirmedByCheck", "false, StrikeLimit"})
    void anotherServiceHoldsTheEarlyVerdictOnlyWhileItIsSound(boolean failsToo, String reason) {
        Mistake.SECRET_NOT_GRANTED.make(account, "web", failsToo ? "api" : "none");
        String api = account.call("CreateService", ExampleSurroundings.serviceRequest("api", revision))
                .at("/service/serviceArn")
                .asText();

        Verdict.Failed failed = (Verdict.Failed)
                watch(() -> Optional.of(new StackActivity(Optional.empty(), null, List.of(api), null)));

        assertThat(failed.reason().getClass().getSimpleName()).isEqualTo(reason);
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH_LOOP", "MISSING_LOG_GROUP", "NO_INSTANCES", "ACCESS_DENIED"})
    void aFaultThatHealsWhenTheStackFinishesFailsNothing(Fault fault) {
        account.inject(fault, revision);
        Instant finishedAt = start.plus(Duration.ofMinutes(14));
        account.after(Duration.ofMinutes(14), () -> account.heal(revision));

        Verdict verdict = watch(() -> Optional.of(
                account.now().isBefore(finishedAt)
                        ? BUSY
                        : new StackActivity(Optional.empty(), finishedAt, List.of(), null)));

        assertThat(verdict).isEqualTo(new Verdict.Converged());
        assertThat(stackReads)
                .as("the stack is read before a verdict, not at every poll")
                .isBetween(1, 20);
    }

    @Test
    void aStackThatNeverFinishesHoldsACrashLoopUntilTheStall() {
        account.inject(Fault.CRASH_LOOP, revision);

        assertThat(watch(() -> Optional.of(BUSY))).isInstanceOf(Verdict.Failed.class);
        assertThat(Duration.between(start, account.now())).isBetween(Duration.ofMinutes(30), Duration.ofMinutes(33));
    }

    @Test
    void tasksThatCrashOnceCostNoLookUp() {
        account.inject(Fault.DATABASE_STARTING, revision);

        assertThat(watch(() -> Optional.of(QUIET))).isEqualTo(new Verdict.Converged());
        assertThat(stackReads).isZero();
        assertThat(account.calls()).allMatch(call -> call.service().equals("ecs"));
    }

    private Verdict watch(Supplier<Optional<StackActivity>> stack) {
        account.call("CreateService", ExampleSurroundings.serviceRequest("web", revision));
        EcsReader ecs = aws.calls.ecs();
        LookUps lookUps = new LookUps(aws.calls, () -> {
            stackReads++;
            return stack.get();
        });
        RolloutWatcher watcher = new RolloutWatcher(
                ecs, SimulatedAws.WEB, ConvergenceSettings.DEFAULTS, aws.log::add, Optional.of(lookUps));
        WatchState state =
                WatchState.atStartOf(Rollout.of(ecs.service(SimulatedAws.WEB).orElseThrow(), ecs.now(), null, null));
        while (true) {
            account.advance(Duration.ofSeconds(15));
            RolloutWatcher.Poll poll = watcher.poll(state);
            if (!(poll.verdict() instanceof Verdict.Waiting)) {
                return poll.verdict();
            }
            state = poll.state();
        }
    }
}
