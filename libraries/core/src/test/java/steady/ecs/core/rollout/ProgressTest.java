package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.at;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.Task;

class ProgressTest {
    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource({
        "nothing changes,        10",
        "a task is launched,     100",
        "a task starts to run,   100",
        "a task is replaced,     10",
        "an old task goes,       100",
        "an old task is unwanted, 100",
        "an old task is added,   10",
        "an old task is stopped, 70",
        "an old task crashes,    10",
        "an old task is stopped early, 10",
        "an instance joins,      100",
        "an instance leaves,     10",
    })
    void onlyANewHighOrLowIsProgress(String change, int lastProgress) {
        Task.Builder task = ecs.pending(5);
        Deployment.Builder old = ecs.oldDeployment(2);
        ecs.capacity(1, false, false);
        progressAt(10);

        switch (change) {
            case "a task is launched" -> ecs.pending(90);
            case "a task starts to run" -> task.lastStatus("RUNNING").startedAt(at(90));
            case "a task is replaced" -> task.createdAt(at(90));
            case "an old task goes" -> old.runningCount(1);
            case "an old task is unwanted" -> old.desiredCount(1);
            case "an old task is added" -> old.runningCount(3);
            case "an old task is stopped" -> ecs.oldTask(70, "STOPPED");
            case "an old task crashes" -> ecs.exited(-500, 70, 1).startedBy(PreparedRollout.OLD);
            case "an old task is stopped early" -> ecs.oldTask(-1, "STOPPED");
            case "an instance joins" -> ecs.capacity(2, false, false);
            case "an instance leaves" -> ecs.capacity(0, false, false);
            default -> ecs.event(90, PreparedRollout.STEADY);
        }

        assertThat(progressAt(100).lastProgressAt()).isEqualTo(at(lastProgress));
    }

    @Test
    void aPauseIsProgressUntilThePollAfterItsEnd() {
        ecs.serviceDeployment(deployment -> deployment.status("IN_PROGRESS").lifecycleStage("BAKE_TIME"));
        assertThat(progressAt(5000).lastProgressAt()).isEqualTo(at(5000));

        ecs.serviceDeployment(deployment -> deployment.status("IN_PROGRESS").lifecycleStage("CLEAN_UP"));

        assertThat(progressAt(5010).lastProgressAt()).isEqualTo(at(5010));
        assertThat(progressAt(5020).lastProgressAt()).isEqualTo(at(5010));
    }

    @ParameterizedTest
    @CsvSource({"true, false, 300", "false, true, 5"})
    void aDrainEndsOnlyWhenTheStoppedTasksShowIt(boolean readable, boolean stillDraining, int lastProgress) {
        ecs.oldDeployment(0);
        Task.Builder old = ecs.oldTask(5, "DEACTIVATING");
        progressAt(10);

        old.lastStatus("STOPPED");
        ecs.onEachPoll(snapshot -> snapshot.withStopped(snapshot.stopped().filter(sample -> readable)));
        Progress progress = progressAt(300);

        assertThat(progress.draining()).isEqualTo(stillDraining);
        assertThat(progress.lastProgressAt()).isEqualTo(at(lastProgress));
    }

    @ParameterizedTest
    @CsvSource({"2, 0, true", "2, 1, false", "1, 0, false"})
    void oldTasksThatAreNoLongerWantedAreDrainingOnceEnoughNewOnesRun(int running, int oldDesired, boolean draining) {
        ecs.running(running, 0);
        ecs.oldDeployment(0).pendingCount(1).desiredCount(oldDesired);

        assertThat(progressAt(10).draining()).isEqualTo(draining);
    }

    @ParameterizedTest
    @CsvSource({
        "Your Spot Task was interrupted., 20, false, 10",
        "Your Spot Task was interrupted., 10, false,   ",
        "OutOfMemoryError,                20, false,   ",
        "OutOfMemoryError,                20, true,  30",
    })
    void onlyAStrikeOrAnUnexplainedLossRestartsTheTimeWithEnoughTasks(
            String reason, int stoppedAt, boolean replaced, Integer since) {
        ecs.running(2, 5);
        progressAt(10);

        ecs.stoppedAfterRunning(5, stoppedAt, reason);
        if (!replaced) {
            ecs.live.remove(0);
        }

        assertThat(progressAt(30).enoughRunningSince()).isEqualTo(since == null ? null : at(since));
    }

    @ParameterizedTest
    @CsvSource({"true, 20, 10", "false, 20, 30", "false, 10, 10"})
    void ifStoppedTasksCannotBeReadANewStartRestartsThatTime(boolean readable, int startedAt, int since) {
        ecs.onEachPoll(snapshot -> snapshot.withStopped(snapshot.stopped().filter(sample -> readable)));
        ecs.running(2, 5);
        progressAt(10);

        ecs.event(startedAt, PreparedRollout.STARTED);

        assertThat(progressAt(30).enoughRunningSince()).isEqualTo(at(since));
    }

    @ParameterizedTest
    @CsvSource({"2, 2, true", "1, 2, false", "0, 0, false"})
    void enoughTasksFromBeforeTheRolloutCountFromItsStart(int alreadyRunning, int desired, boolean areEnough) {
        Progress progress = Progress.atStartOf(
                ecs.rollout.withAlreadyRunning(alreadyRunning).withDesired(desired));

        assertThat(progress.enoughRunningSince()).isEqualTo(areEnough ? ecs.rollout.beganAt() : null);
    }

    @Test
    void aTaskOfOursOrOfAnUnlistedDeploymentIsNoOldTaskThatDrains() {
        ecs.oldDeployment(0);
        ecs.oldTask(5, "DEACTIVATING").startedBy("ecs-svc/0");
        ecs.oldTask(7, "DEACTIVATING").startedBy(PreparedRollout.OURS);

        Progress progress = progressAt(10);

        assertThat(progress.draining()).isFalse();
        assertThat(progress.lastProgressAt()).isEqualTo(at(5));
    }

    private Progress progressAt(int time) {
        ecs.pollAt(time);
        return ecs.state.progress();
    }
}
