package steady.ecs.core.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.SimulatedAws.WEB;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** A watch that begins in the middle of a deployment, as that of an update after an unfinished one does. */
class DeploymentUnderWayTest {
    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private final EcsReader ecs = aws.calls.ecs();

    DeploymentUnderWayTest() {
        aws.register("registry.example.com/shop:v1");
    }

    @ParameterizedTest
    @CsvSource({"20, 0", "100, 0", "100, 45", "330, 45"})
    void aCrashLoopFailsThoughItsTasksAreRunningAtTheStart(int lifetime, int runningFor) {
        aws.account.behave("shop:1", launch -> TaskOutcome.exits(3, Duration.ofSeconds(lifetime)));
        aws.createService();
        aws.account.advance(Duration.ofMinutes(12));
        awaitRunning(2);
        aws.account.advance(Duration.ofSeconds(runningFor));

        assertThat(VerdictText.of(watchFromNow())).contains("keeps crashing: exit code 3");
    }

    @Test
    void tasksThatPredateTheCrashesDoNotAnswerThem() {
        aws.createService();
        aws.account.advance(Duration.ofHours(1));
        aws.account.behave("shop:1", launch -> TaskOutcome.exits(3, Duration.ofSeconds(100)));
        aws.call("UpdateService", "{'cluster': 'prod', 'service': 'web', 'desiredCount': 3}");
        aws.account.advance(Duration.ofMinutes(10));
        awaitRunning(3);

        assertThat(VerdictText.of(watchFromNow())).contains("keeps crashing: exit code 3");
    }

    @Test
    void aDeploymentThatEcsHasFailedIsExplainedByItsEarlierTasks() {
        aws.account.inject(Fault.MISSING_SECRET_KEY, "shop:1");
        aws.createService();
        aws.call("UpdateService", """
                {'cluster': 'prod', 'service': 'web',
                 'deploymentConfiguration': {'deploymentCircuitBreaker': {'enable': true, 'rollback': false}}}""");
        aws.account.advance(Duration.ofMinutes(20));

        assertThat(VerdictText.of(watchFromNow())).contains("DB_PASSWORD", "circuit breaker");
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH_LOOP", "MISSING_IMAGE", "ACCESS_DENIED"})
    void failuresThatHaveBeenMendedDoNotFailIt(Fault fault) {
        aws.account.inject(fault, "shop:1");
        aws.createService();
        aws.account.advance(Duration.ofMinutes(12));
        aws.account.heal("shop:1");

        assertThat(watchFromNow()).isEqualTo(new Verdict.Converged());
    }

    @Test
    void aDeploymentThatHasRecoveredConvergesAtTheFirstPoll() {
        aws.account.inject(Fault.CRASH_LOOP, "shop:1");
        aws.createService();
        aws.account.advance(Duration.ofMinutes(5));
        aws.account.heal("shop:1");
        aws.account.advance(Duration.ofMinutes(10));
        Instant began = aws.account.now();

        assertThat(watchFromNow()).isEqualTo(new Verdict.Converged());
        assertThat(aws.account.now()).isBefore(began.plusSeconds(10));
    }

    private void awaitRunning(int count) {
        while (aws.account.tasks().stream().filter(TaskRecord::isRunning).count() < count) {
            aws.account.advance(Duration.ofSeconds(1));
        }
    }

    private Verdict watchFromNow() {
        Service service = ecs.service(WEB).orElseThrow();
        String primary = TaskGroup.primaryOf(service).orElseThrow().id();
        RolloutWatcher watcher = new RolloutWatcher(ecs, WEB, ConvergenceSettings.DEFAULTS, aws.log::add);
        WatchState state = WatchState.atStartOf(Rollout.of(service, ecs.now(), null, primary));
        RolloutWatcher.Poll poll;
        do {
            aws.account.advance(Duration.ofSeconds(8));
            poll = watcher.poll(state);
            state = poll.state();
        } while (poll.verdict() instanceof Verdict.Waiting);
        return poll.verdict();
    }
}
