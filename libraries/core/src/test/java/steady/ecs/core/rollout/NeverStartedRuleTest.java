package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.NO_START;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fifty tasks are wanted, so the strike limit is thirty, and ECS launches them one at a time. */
class NeverStartedRuleTest {
    private final PreparedRollout ecs = new PreparedRollout();

    NeverStartedRuleTest() {
        ecs.wants(50);
    }

    @ParameterizedTest
    @CsvSource({"180, Waiting", "181, StrikeLimit"})
    void oneFailedLaunchAfterTheGraceIsEnough(int launchedAt, String outcome) {
        ecs.failedToStart(0, 25, NO_START);
        ecs.failedToStart(launchedAt, 205, NO_START);

        assertThat(ecs.outcomeAt(205)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"10, Waiting", "204, Waiting", "205, StrikeLimit"})
    void waitsForEveryTaskThatWasLaunchedBeforeThatFailure(int launchedAt, String outcome) {
        failBeforeAndAfterTheGrace();
        ecs.pending(launchedAt);

        assertThat(ecs.outcomeAt(210)).isEqualTo(outcome);
    }

    @Test
    void waitsForLiveTasksThatCannotBeRead() {
        failBeforeAndAfterTheGrace();
        ecs.pending(206);
        ecs.onEachPoll(snapshot -> snapshot.withLive(Optional.empty()));

        assertThat(ecs.outcomeAt(210)).isEqualTo("Waiting");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void doesNotApplyOnceATaskHasRun(boolean beforeTheRollout) {
        failBeforeAndAfterTheGrace();
        if (beforeTheRollout) {
            ecs.rollout = ecs.rollout.withAlreadyRunning(1);
        } else {
            ecs.exited(30, 40, 1);
        }

        assertThat(ecs.outcomeAt(210)).isEqualTo("Waiting");
    }

    @ParameterizedTest
    @CsvSource({"3, , StrikeLimit", "4, , Waiting", "3, 2, StrikeLimit", "3, 3, Waiting"})
    void aDeployerWhoAllowsMoreFailuresGetsThem(int strikes, Integer threshold, String outcome) {
        ecs.settings = ecs.settings
                .withStrikes(strikes)
                .withBreakerThreshold(Optional.ofNullable(threshold)
                        .map(count -> new ConvergenceSettings.BreakerThreshold("COUNT", count)));
        failBeforeAndAfterTheGrace();

        assertThat(ecs.outcomeAt(210)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "2, a a a, Waiting",
        "2, b a, StrikeLimit",
        "1, a a, StrikeLimit",
        "0, a a, Waiting",
        "0, a a a, StrikeLimit"
    })
    void failuresInOneZoneDecideOnlyIfThereIsNoOtherToTry(int subnets, String zones, String outcome) {
        hasSubnets(subnets);
        List<String> each = List.of(zones.split(" "));
        each.subList(1, each.size())
                .forEach(zone -> ecs.failedToStart(0, 25, NO_START).availabilityZone(zone));
        ecs.failedToStart(181, 205, NO_START).availabilityZone(each.get(0));

        assertThat(ecs.outcomeAt(210)).isEqualTo(outcome);
    }

    @Test
    void anEarlierCauseThatMetOtherZonesSaysNothingOfThem() {
        hasSubnets(3);
        ecs.failedToStart(0, 25, NO_START).availabilityZone("a");
        ecs.failedToStart(40, 65, NO_START).availabilityZone("b");
        ecs.failedToStart(181, 205, "InsufficientFreeAddressesInSubnet").availabilityZone("c");

        assertThat(ecs.outcomeAt(210)).isEqualTo("Waiting");
    }

    @Test
    void withoutAGraceTheFirstWaveAloneIsNotEnough() {
        ecs.settings = ecs.settings.withGrace(Duration.ZERO);
        ecs.failedToStart(0, 25, NO_START);
        ecs.failedToStart(1, 26, NO_START);

        assertThat(ecs.outcomeAt(30)).isEqualTo("Waiting");
    }

    @ParameterizedTest
    @CsvSource({"180, Waiting", "181, StrikeLimit"})
    void theGraceOfADeploymentThatWasFailingAlreadyStartsWithTheRollout(int launchedAt, String outcome) {
        ecs.failedToStart(-600, -575, NO_START);
        ecs.pollAt(10);
        ecs.failedToStart(launchedAt, 205, NO_START);

        assertThat(ecs.outcomeAt(210)).isEqualTo(outcome);
    }

    private void hasSubnets(int count) {
        ecs.service.networkConfiguration(
                network -> network.awsvpcConfiguration(vpc -> vpc.subnets(Collections.nCopies(count, "subnet"))));
    }

    private void failBeforeAndAfterTheGrace() {
        ecs.failedToStart(0, 25, NO_START);
        ecs.failedToStart(181, 205, NO_START);
    }
}
