package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_START;

import java.util.Collections;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two tasks are wanted unless a test says otherwise, so a wave is two tasks and the limit is six strikes. */
class StrikeLimitRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource({"4, 2, 181, StrikeLimit", "3, 2, 181, Waiting", "5, 1, 181, Waiting", "4, 2, 180, Waiting"})
    void needsThreeWavesOfStrikesAndOneWaveLaunchedAfterTheGrace(int early, int late, int lateLaunch, String outcome) {
        crashes(early, 0);
        crashes(late, lateLaunch);

        assertThat(ecs.outcomeAt(200)).isEqualTo(outcome);
    }

    @Test
    void namesTheLastTaskAndCountsFromTheFirstLaunch() {
        crashes(4, 20);
        crashes(2, 201);

        assertThat(ecs.textAt(260))
                .startsWith("Container \"app\" keeps crashing: exit code 1 (6 tasks in 4 min, last 00000006).");
    }

    @ParameterizedTest
    @CsvSource({"181, Waiting", "180, StrikeLimit"})
    void oneOfTheTasksMustHaveBeenLaunchedAfterAnotherHadStopped(int firstStop, String outcome) {
        IntStream.range(0, 4).forEach(each -> ecs.failedToStart(0, firstStop, NO_START));
        crashes(2, 181);

        assertThat(ecs.outcomeAt(200)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "2, 2, 2", "1, 50, 3", "7, 50, 7", "11, 50, 10"})
    void aWaveIsTheUnprovenTasksWithinBounds(int unproven, int needed, int wave) {
        assertThat(StrikeLimitRule.wave(unproven, needed)).isEqualTo(wave);
    }

    @ParameterizedTest
    @CsvSource({
        "181, ,    UNKNOWN,   Waiting",
        "182, ,    UNKNOWN,   StrikeLimit",
        "-5,  ,    UNKNOWN,   StrikeLimit",
        "181, 181, UNHEALTHY, StrikeLimit",
        "189, 189, UNKNOWN,   Waiting",
        "190, 190, UNKNOWN,   StrikeLimit",
    })
    void waitsForATaskThatIsAsOldAsTheWaveOrHasOutlivedTheFailedOnes(
            int launchedAt, Integer startedAt, String health, String outcome) {
        meetTheLimit();
        (startedAt == null ? ecs.pending(launchedAt) : ecs.running(startedAt)).healthStatus(health);

        assertThat(ecs.outcomeAt(200)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"0, StrikeLimit", "1, Waiting"})
    void waitsIfThereAreLiveTasksThatCannotBeRead(int pending, String outcome) {
        meetTheLimit();
        IntStream.range(0, pending).forEach(each -> ecs.pending(195));
        ecs.onEachPoll(snapshot -> snapshot.withLive(Optional.empty()));

        assertThat(ecs.outcomeAt(200)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"1, StrikeLimit", "2, Waiting"})
    void waitsIfEveryNeededTaskIsProven(int proven, String outcome) {
        meetTheLimit();
        ecs.running(proven, -500);

        assertThat(ecs.outcomeAt(200)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 1, 15, StrikeLimit",
        "1, 1, 14, Waiting",
        "1, 0, 9, StrikeLimit",
        "0, 0, 9, Waiting",
        "0, 1, 29, Waiting"
    })
    void aPartialSampleOfTheLiveTasksStandsForAllOfThem(
            int provenInSample, int pendingInSample, int strikes, String outcome) {
        ecs.wants(10);
        ecs.running(8, -500);
        ecs.pending(195);
        ecs.pending(195);
        crashes(strikes - 8, 0);
        crashes(8, 181);
        ecs.onEachPoll(snapshot -> snapshot.withLive(snapshot.live()
                .map(all -> new Snapshot.Sample(all.tasks().subList(8 - provenInSample, 8 + pendingInSample), false))));

        assertThat(ecs.outcomeAt(200)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "COUNT, 9, 2, 9",
        "UNBOUNDED_PERCENT, 450, 2, 9",
        "UNBOUNDED_PERCENT, 1, 150, 2",
        "BOUNDED_PERCENT, 1, 150, 3",
        "BOUNDED_PERCENT, 50, 15, 8",
        "BOUNDED_PERCENT, 50, 1000, 200"
    })
    void aBreakerThresholdIsACountOrAShareOfTheDesiredTasks(String type, int value, int desired, int failedTasks) {
        assertThat(new ConvergenceSettings.BreakerThreshold(type, value).failedTasksAt(desired))
                .isEqualTo(failedTasks);
    }

    @ParameterizedTest
    @CsvSource({"6, StrikeLimit", "7, Waiting"})
    void aHigherBreakerThresholdRaisesTheLimit(int threshold, String outcome) {
        ecs.settings = ecs.settings.withBreakerThreshold(
                Optional.of(new ConvergenceSettings.BreakerThreshold("COUNT", threshold)));
        meetTheLimit();

        assertThat(ecs.outcomeAt(200)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"1, , false, 6", "2, , false, 12", "2, , true, 6", "1, a, false, 6", "1, b, false, 30"})
    void strikesThatAreAllInOneZoneMustBeMore(int subnets, String zoneOfARunningTask, boolean ran, int limit) {
        ecs.service.networkConfiguration(
                network -> network.awsvpcConfiguration(vpc -> vpc.subnets(Collections.nCopies(subnets, "subnet"))));
        ecs.running(-500).availabilityZone(zoneOfARunningTask);
        ecs.pending(195).availabilityZone("c");
        ecs.failedToStart(0, 10, NO_START)
                .startedAt(ran ? PreparedRollout.at(0) : null)
                .availabilityZone("a");
        IntStream.range(2, limit)
                .forEach(each -> ecs.failedToStart(181, 190, NO_START).availabilityZone("a"));
        assertThat(ecs.outcomeAt(200)).isEqualTo("Waiting");

        ecs.failedToStart(181, 201, NO_START).availabilityZone("a");

        assertThat(ecs.outcomeAt(201)).isEqualTo("StrikeLimit");
    }

    @Test
    void strikesThatWereCountedWhileNoTaskWasNeededStillGiveAVerdict() {
        ecs.service.desiredCount(0).schedulingStrategy("DAEMON");
        meetTheLimit();
        ecs.pollAt(192);

        ecs.stopped.clear();
        ecs.service.desiredCount(2);
        ecs.pending(195);

        assertThat(ecs.outcomeAt(200)).isEqualTo("StrikeLimit");
    }

    private void meetTheLimit() {
        crashes(4, 0);
        crashes(2, 181);
    }

    /** Each of these tasks runs for ten seconds. */
    private void crashes(int count, int launchedAt) {
        IntStream.range(0, count).forEach(each -> ecs.exited(launchedAt, launchedAt + 10, 1));
    }
}
