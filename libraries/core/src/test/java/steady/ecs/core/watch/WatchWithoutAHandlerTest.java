package steady.ecs.core.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static steady.ecs.core.SimulatedAws.WEB;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;

/** Watches services on the embedded ECS to a verdict with core alone, as a program other than a handler would. */
class WatchWithoutAHandlerTest {
    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private final EcsReader ecs = aws.calls.ecs();

    WatchWithoutAHandlerTest() {
        aws.register("registry.example.com/shop:v1");
        aws.register("registry.example.com/shop:v2");
    }

    @Test
    void theRpdkIsNotOnTheClassPath() {
        assertThatThrownBy(() -> Class.forName("software.amazon.cloudformation.LambdaWrapper"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void aSoundServiceConvergesWithNothingButReads() {
        aws.createService();

        assertThat(watch()).isEqualTo(new Verdict.Converged());
        assertThat(aws.account.tasks()).hasSize(2).allMatch(TaskRecord::isRunning);
        assertThat(aws.account.calls()).noneMatch(Call::isWrite);
        assertThat(aws.log).isNotEmpty().allMatch(rows -> rows.startsWith("task "));
    }

    @ParameterizedTest
    @CsvSource({
        "MISSING_IMAGE,        PermanentCause, image-not-found",
        "CRASH_LOOP,           StrikeLimit,    container-exited",
        "NO_ROUTE_TO_REGISTRY, StrikeLimit,    no-route-to-registry",
        "NO_INSTANCES,         Blocked,        no-instances",
        "ALARM,                EndedByEcs,     alarm-triggered",
        "STUCK_DRAINING,       Stalled,        stuck-draining",
    })
    void aDoomedUpdateFailsWithItsRuleAndItsCauseCode(Fault fault, String reason, String code) {
        Verdict.Failed failed = failedUpdate(fault);

        assertThat(failed.reason().getClass().getSimpleName()).isEqualTo(reason);
        assertThat(failed.cause().code()).isEqualTo(code);
        assertThat(VerdictText.of(failed)).containsIgnoringCase(aws.account.expectedInMessage(fault, "shop:2"));
    }

    @Test
    void aCrashGetsItsLogTailOnlyOnRequestAndSaysIfThatIsDenied() {
        Verdict.Failed failed = failedUpdate(Fault.CRASH_LOOP);

        assertThat(new LogTailReader(aws.calls, 0).addTo(failed)).isEqualTo(failed);
        assertThat(VerdictText.of(new LogTailReader(aws.calls, 1).addTo(failed)))
                .endsWith(" Log: Fatal: unhandled error during start-up");
        aws.account.deny("logs:GetLogEvents");
        assertThat(VerdictText.of(new LogTailReader(aws.calls, 1).addTo(failed)))
                .endsWith(" The log could not be read (AccessDeniedException).");
    }

    private Verdict.Failed failedUpdate(Fault fault) {
        aws.createService();
        aws.account.advance(Duration.ofMinutes(10));
        aws.account.inject(fault, "shop:2");
        aws.call("UpdateService", "{'cluster': 'prod', 'service': 'web', 'taskDefinition': 'shop:2'}");
        return (Verdict.Failed) watch();
    }

    private Verdict watch() {
        RolloutWatcher watcher = new RolloutWatcher(ecs, WEB, ConvergenceSettings.DEFAULTS, aws.log::add);
        WatchState state = WatchState.atStartOf(Rollout.of(ecs.service(WEB).orElseThrow(), ecs.now(), null, null));
        RolloutWatcher.Poll poll;
        do {
            aws.account.advance(Duration.ofSeconds(15));
            poll = watcher.poll(state);
            state = poll.state();
        } while (poll.verdict() instanceof Verdict.Waiting);
        return poll.verdict();
    }
}
