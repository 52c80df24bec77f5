package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.STEADY;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvergedRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    @Test
    void convergesWhenEcsHasCompletedAndEnoughTasksHaveRunForFortySeconds() {
        ecs.running(10);
        ecs.running(20);
        ecs.ours.rolloutState("COMPLETED");

        assertThat(((Verdict.Waiting) ecs.pollAt(30)).nextDecisionIn()).contains(Duration.ofSeconds(30));
        ecs.assertChangesAt(60, "Converged");
    }

    @Test
    void goesByTheCountsWhenTheTasksCannotBeRead() {
        ecs.running(2, 10);
        ecs.ours.rolloutState("COMPLETED");
        ecs.onEachPoll(snapshot -> snapshot.withLive(Optional.empty()));

        ecs.pollAt(30);
        ecs.assertChangesAt(70, "Converged");
    }

    @ParameterizedTest
    @CsvSource({
        "30, 0, 60, Converged",
        "330, 0, 660, Converged",
        "900, 0, 1800, Converged",
        "3600, 0, 4500, Converged",
        "200, 1, 400, Soaking"
    })
    void aTaskMustRunTwiceAsLongAsOneThatExitedButAtMostFifteenMinutesLonger(
            int crashedAfter, int soak, int mustRun, String outcome) {
        ecs.settings = ecs.settings.withSoak(Duration.ofSeconds(soak));
        ecs.exited(0, crashedAfter, 1);
        ecs.running(2, crashedAfter);
        ecs.ours.rolloutState("COMPLETED");

        ecs.assertChangesAt(crashedAfter + mustRun, outcome);
    }

    @ParameterizedTest
    @CsvSource({"1, Converged", "0, Waiting", ", Waiting"})
    void afterAFailedTaskTheCountsAreNotTrustedAlone(Integer partialSample, String outcome) {
        ecs.exited(0, 5, 1);
        ecs.running(2, 10);
        ecs.ours.rolloutState("COMPLETED");
        ecs.onEachPoll(snapshot -> snapshot.withLive(snapshot.live()
                .filter(all -> partialSample != null)
                .map(all -> new Snapshot.Sample(all.tasks().subList(0, partialSample), false))));

        ecs.pollAt(10);

        assertThat(ecs.outcomeAt(50)).isEqualTo(outcome);
    }

    @Test
    void aTaskOfAnotherDeploymentOrOneThatIsStoppingIsNeverProven() {
        ecs.running(0);
        ecs.running(0).startedBy(PreparedRollout.OLD);
        ecs.running(0).desiredStatus("STOPPED");
        ecs.ours.rolloutState("COMPLETED");

        assertThat(ecs.outcomeAt(100)).isEqualTo("Waiting");
    }

    @Test
    void anUnhealthyTaskIsNeverProven() {
        ecs.exited(0, 5, 1);
        ecs.running(10);
        ecs.running(10).healthStatus("UNHEALTHY");
        ecs.ours.rolloutState("COMPLETED");

        assertThat(ecs.textAt(100))
                .isEqualTo("2/2 running, 1 failing a container health check; last stop: exit code 1");
    }

    @ParameterizedTest
    @CsvSource({
        "COMPLETED,   SUCCESSFUL,  0, STOPPED,      Converged",
        "IN_PROGRESS, SUCCESSFUL,  0, STOPPED,      Waiting",
        "COMPLETED,   IN_PROGRESS, 0, STOPPED,      Waiting",
        "COMPLETED,   SUCCESSFUL,  1, STOPPED,      Waiting",
        "COMPLETED,   SUCCESSFUL,  0, DEACTIVATING, Waiting",
        "COMPLETED,   SUCCESSFUL,  0, RUNNING,      Waiting",
        "COMPLETED,   SUCCESSFUL,  0, STOPPING,     Converged",
    })
    void stableMeansThatEcsIsDoneAndNoOldTaskServes(
            String state, String deploymentStatus, int oldRunning, String oldTaskStatus, String outcome) {
        ecs.running(2, 0);
        ecs.ours.rolloutState(state);
        ecs.serviceDeployment(deployment -> deployment.status(deploymentStatus));
        ecs.oldDeployment(oldRunning);
        ecs.oldTask(50, oldTaskStatus);

        assertThat(ecs.outcomeAt(60)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "true,  11, HEALTHY, Converged",
        "true,  10, HEALTHY, Waiting",
        "false, 5,  HEALTHY, Converged",
        "false, 11, UNKNOWN, Waiting",
        "false, -5, HEALTHY, Waiting",
    })
    void servingNeedsHealthyContainersAndAStopThatShowsHealthyTargets(
            boolean balanced, int oldStopAt, String health, String outcome) {
        ecs.settings = ecs.settings.withWaitFor(ConvergenceSettings.WaitFor.SERVING);
        if (balanced) {
            ecs.behindALoadBalancer();
        }
        ecs.event(0, PreparedRollout.STARTED);
        ecs.running(10).healthStatus("HEALTHY");
        ecs.running(10).healthStatus(health);
        ecs.oldDeployment(1);
        ecs.pollAt(10);

        ecs.oldTask(oldStopAt, "DEACTIVATING");

        assertThat(ecs.outcomeAt(60)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"2, false, Converged", "2, true, Waiting", "1, false, Waiting"})
    void aChangeOfCountChecksHealthOnlyIfItLaunchedOrLostATask(int alreadyRunning, boolean crashed, String outcome) {
        ecs.rollout = ecs.rollout.withAlreadyRunning(alreadyRunning).withDeploymentWasComplete(true);
        ecs.ours.rolloutState("COMPLETED");
        ecs.behindALoadBalancer();
        ecs.event(-500, STEADY);
        ecs.running(2, -500);
        if (crashed) {
            ecs.exited(0, 1, 1);
        }

        assertThat(ecs.outcomeAt(5)).isEqualTo(outcome);
    }

    @Test
    void withoutARolloutStateItWaitsForASteadyState() {
        ecs.ours.rolloutState((String) null);
        ecs.behindALoadBalancer();
        ecs.event(0, PreparedRollout.STARTED);
        ecs.running(2, 0);
        assertThat(ecs.outcomeAt(50)).isEqualTo("Waiting");

        ecs.event(55, STEADY);

        assertThat(ecs.outcomeAt(60)).isEqualTo("Converged");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void anAutoscalerCanLowerTheNeededCountButNotRaiseIt(int countNow) {
        ecs.service.desiredCount(countNow);
        ecs.running(Math.min(countNow, 2), 0);
        ecs.ours.rolloutState("COMPLETED");

        assertThat(ecs.outcomeAt(40)).isEqualTo("Converged");
    }

    @Test
    void soaksFromTheFirstPollThatHadConverged() {
        ecs.settings = ecs.settings.withSoak(Duration.ofHours(1));
        ecs.running(2, 0);
        ecs.ours.rolloutState("COMPLETED");

        assertThat(ecs.textAt(100)).isEqualTo("2/2 running; soaking for another 60 min");
        assertThat(ecs.textAt(3699)).isEqualTo("2/2 running; soaking for another 1 s");
        assertThat(ecs.state.progress().lastProgressAt()).isEqualTo(PreparedRollout.at(3699));
        assertThat(ecs.textAt(3700)).isEqualTo("The rollout has converged");
    }

    @ParameterizedTest
    @CsvSource({
        "REPLICA, IN_PROGRESS, 1, 0,  Converged",
        "DAEMON,  IN_PROGRESS, 1, 60, Waiting",
        "DAEMON,  IN_PROGRESS, 1, 61, Converged",
        "DAEMON,  IN_PROGRESS,  , 0,  Waiting",
        "DAEMON,  IN_PROGRESS, 0, 0,  Converged",
        "DAEMON,  COMPLETED,   1, 0,  Converged",
    })
    void zeroTasksConvergeWithoutASoakOnceTheCountIsCertain(
            String strategy, String state, Integer instances, int time, String outcome) {
        ecs.settings = ecs.settings.withSoak(Duration.ofHours(1));
        ecs.wants(0);
        ecs.service.schedulingStrategy(strategy);
        ecs.ours.rolloutState(state);
        ecs.capacity(instances, false, false);

        assertThat(ecs.outcomeAt(time)).isEqualTo(outcome);
    }

    @Test
    void aDaemonNeedsWhatItsDeploymentWants() {
        ecs.wants(0);
        ecs.service.schedulingStrategy("DAEMON");
        ecs.ours.desiredCount(3).rolloutState("COMPLETED");
        ecs.running(2, 0);

        assertThat(ecs.textAt(100)).isEqualTo("2/3 running");
    }

    @ParameterizedTest
    @CsvSource({
        "true, 2, 0, 0, Converged",
        "true, 1, 1, 0, Converged",
        "true, 1, 1, 11, Waiting",
        "true, 1, 0, 0, Waiting",
        "true, 0, 2, 0, Waiting",
        "false, 2, 0, 0, Waiting"
    })
    void tasksThatExitWithZeroCountAsDoneIfThatIsAllowed(
            boolean allowed, int completed, int running, int runningSince, String outcome) {
        ecs.settings = ecs.settings.withAllowCompletion(allowed);
        IntStream.range(0, completed).forEach(each -> ecs.exited(0, 5, 0));
        ecs.running(running, runningSince);

        assertThat(ecs.outcomeAt(50)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "2, Spot task was interrupted, Converged",
        "1, Spot task was interrupted, Waiting",
        "2, OutOfMemoryError, Waiting"
    })
    void halfOfAPartialSampleIsEnoughCompletedTasksIfNoneHasFailed(int completed, String otherReason, String outcome) {
        ecs.settings = ecs.settings.withAllowCompletion(true);
        ecs.wants(500);
        IntStream.range(0, completed).forEach(each -> ecs.exited(0, 5, 0));
        IntStream.range(completed, 4).forEach(each -> ecs.stoppedAfterRunning(0, 5, otherReason));
        ecs.onEachPoll(snapshot ->
                snapshot.withStopped(snapshot.stopped().map(all -> new Snapshot.Sample(all.tasks(), false))));

        assertThat(ecs.outcomeAt(50)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"STEADY_STATE, Converged", "STABILIZING, Waiting"})
    void underCodeDeployOnlyThePrimaryTaskSetCounts(String stability, String outcome) {
        ecs.rollout = ecs.rollout.withDeploymentId(null);
        ecs.service.deploymentController(controller -> controller.type("CODE_DEPLOY"));
        ecs.service.taskSets(
                set -> set.id("ecs-svc/7").status("ACTIVE").runningCount(2),
                set -> set.id(PreparedRollout.OURS)
                        .status("PRIMARY")
                        .runningCount(2)
                        .stabilityStatus(stability));
        ecs.running(2, 0);

        assertThat(ecs.outcomeAt(40)).isEqualTo(outcome);
    }

    @Test
    void aTaskMustOutliveOneThatFailedItsHealthCheckByAMinute() {
        ecs.stoppedAfterRunning(0, 200, "Task failed ELB health checks");
        ecs.running(2, 200);
        ecs.ours.rolloutState("COMPLETED");

        ecs.assertChangesAt(460, "Converged");
    }

    @ParameterizedTest
    @CsvSource({"4, Converged", "5, Waiting"})
    void completedTasksDoNotAnswerALaterCrash(int crashAt, String outcome) {
        ecs.settings = ecs.settings.withAllowCompletion(true);
        ecs.exited(0, 5, 0);
        ecs.exited(0, 5, 0);
        ecs.exited(0, crashAt, 1);

        assertThat(ecs.outcomeAt(10)).isEqualTo(outcome);
    }
}
