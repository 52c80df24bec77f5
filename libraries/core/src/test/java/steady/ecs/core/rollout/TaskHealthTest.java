package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.STARTED;
import static steady.ecs.core.rollout.PreparedRollout.STEADY;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;

class TaskHealthTest {
    private static final String UNHEALTHY = "(service web) (port 80) is unhealthy in (target-group tg-a).";

    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource({
        "HEALTHY HEALTHY,         true,  true",
        "HEALTHY UNKNOWN,         true,  false",
        "UNKNOWN UNKNOWN,         true,  false",
        "HEALTHY HEALTHY UNKNOWN, true,  true",
        "HEALTHY UNKNOWN UNKNOWN, true,  false",
        "UNKNOWN UNKNOWN,         false, true",
        "HEALTHY UNKNOWN,         false, false",
    })
    void enoughContainersMustPassTheCheckOfAnEssentialContainer(
            String healthOfTasks, boolean checkIsEssential, boolean healthy) {
        ecs.event(0, STARTED);
        ecs.definition(
                ContainerDefinition.builder().name("plain").build(),
                ContainerDefinition.builder()
                        .essential(checkIsEssential)
                        .healthCheck(check -> check.command("true"))
                        .build());
        Stream.of(healthOfTasks.split(" ")).forEach(health -> ecs.running(0).healthStatus(health));

        assertThat(healthAt(50).containersAreHealthy()).isEqualTo(healthy);
    }

    @Test
    void onlyTheRunningTasksOfThisRolloutAreChecked() {
        ecs.running(0).healthStatus("HEALTHY");
        ecs.running(-500).healthStatus("UNKNOWN");
        ecs.pending(0);

        assertThat(healthAt(50).containersAreHealthy()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"UNKNOWN, true, true", "UNKNOWN, false, false", "UNHEALTHY, true, false"})
    void withoutTheTaskDefinitionASteadyStateStandsInForTheCheck(String health, boolean steady, boolean healthy) {
        ecs.running(0).healthStatus(health);
        ecs.event(5, steady ? STEADY : STARTED);

        assertThat(healthAt(50).containersAreHealthy()).isEqualTo(healthy);
    }

    @ParameterizedTest
    @CsvSource({
        "19, 0, 0, 0, true",
        "20, 0, 0, 0, false",
        "0, 20, 0, 0, false",
        "0, 0, 20, 0, false",
        "0, 0, 0, 20, false"
    })
    void aSteadyStateCountsOnlyAfterTheLastChangeOfTheTasks(
            int launchedAt, int startEventAt, int crashAt, int unhealthyAt, boolean healthy) {
        ecs.behindALoadBalancer();
        ecs.running(launchedAt);
        ecs.exited(0, crashAt, 1);
        ecs.event(startEventAt, STARTED);
        ecs.event(unhealthyAt, UNHEALTHY);
        ecs.event(20, STEADY);

        assertThat(healthAt(50).targetsAreHealthy()).isEqualTo(healthy);
    }

    @ParameterizedTest
    @CsvSource({"359, false, false", "360, false, true", "360, true, false"})
    void withoutASteadyStateTargetsGetFiveMinutesAfterTheGracePeriodToFail(int time, boolean failed, boolean healthy) {
        ecs.ours.vpcLatticeConfigurations(lattice -> lattice.portName("http"));
        ecs.service.healthCheckGracePeriodSeconds(60);
        ecs.running(2, 0);
        ecs.event(0, failed ? UNHEALTHY : STARTED);
        ecs.pollAt(0);

        assertThat(healthAt(time).targetsAreHealthy()).isEqualTo(healthy);
    }

    @Test
    void aServiceWithNoEventsAtAllIsTakenToBeSteady() {
        ecs.behindALoadBalancer();

        assertThat(healthAt(1).targetsAreHealthy()).isTrue();
    }

    private TaskHealth healthAt(int time) {
        ecs.pollAt(time);
        return new TaskHealth(ecs.viewAt(time), ecs.state);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, false"})
    void aListingThatWasCutShortBeforeAnyTaskShowsNothingAboutHealth(boolean steady, boolean healthy) {
        ecs.definition(ContainerDefinition.builder()
                .healthCheck(check -> check.command("true"))
                .build());
        ecs.running(2, 0);
        ecs.event(5, steady ? STEADY : STARTED);
        ecs.onEachPoll(snapshot -> snapshot.withLive(Optional.of(new Snapshot.Sample(List.of(), false))));

        assertThat(healthAt(50).containersAreHealthy()).isEqualTo(healthy);
    }

    @ParameterizedTest
    @CsvSource({"TARGET IS NOT FOUND", "TARGET GROUP IS NOT FOUND"})
    void aMissingTargetOrTargetGroupIsNotSteadyHoweverLongItLasts(String reason) {
        ecs.behindALoadBalancer();
        ecs.running(2, 0);
        ecs.event(5, "(service web) (port 80) is not healthy in target-group (tg-a) due to " + reason);
        ecs.pollAt(5);

        assertThat(healthAt(1000).targetsAreHealthy()).isFalse();
    }
}
