package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.simulator.scenario.CircuitBreakerModel;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** The times are those of public reports, which docs/simulator.md lists. */
class CircuitBreakerTest extends SimulatorTestBase {
    private static final String BREAKER = "deploymentConfiguration: {deploymentCircuitBreaker: {enable: true}}";

    @Test
    void oneTaskThatCrashesAtOnceBehindALoadBalancerTripsItInSevenToEightMinutes() {
        account.addInstances("shop", 1);
        account.behave("bridged", launch -> TaskOutcome.exits(1, Duration.ofSeconds(1)));

        create(String.join(", ", "desiredCount: 1", ON_EC2, BALANCED, BREAKER));

        assertThat(secondsToTrip()).isBetween(7 * 60, 8 * 60);
        assertThat(primary().failedTasks()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH_LOOP", "OUT_OF_MEMORY", "EXITS_ZERO"})
    void anyExitBeforeTheTaskIsHealthyCounts(Fault fault) {
        account.inject(fault, v1);

        create("desiredCount: 1, " + BREAKER);

        assertThat(secondsToTrip()).isBetween(150, 220);
        assertThat(account.tasks()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"MISSING_IMAGE, 1, 8, 12", "MISSING_IMAGE, 2, 8, 12", "FAILING_TARGET_HEALTH, 4, 2, 10"})
    void otherFaultsTripItWithinTheReportedMinutes(Fault fault, int tasks, int soonest, int latest) {
        account.inject(fault, v1);

        create(String.join(", ", "desiredCount: " + tasks, BALANCED, BREAKER));

        assertThat(secondsToTrip()).isBetween(soonest * 60, latest * 60);
    }

    @Test
    void threeFailedTriesAtTheImageDigestsTripItBelowItsThreshold() {
        account.inject(Fault.MISSING_IMAGE, v1);

        create("desiredCount: 100, " + BREAKER);

        assertThat(secondsToTrip()).isLessThan(12 * 60);
        assertThat(account.tasks()).hasSize(3);
    }

    @Test
    void anExitAfterTheTaskWasHealthyDoesNotCount() {
        account.behave(v1, launch -> TaskOutcome.exits(1, Duration.ofSeconds(41)));

        create("deploymentConfiguration: {bakeTimeInMinutes: 120, deploymentCircuitBreaker: {enable: true}}");
        pass(3600);

        assertThat(account.tasks()).hasSizeGreaterThan(50);
        assertThat(primary().failedTasks()).isZero();
        assertThat(primary().rolloutStateAsString()).isEqualTo("IN_PROGRESS");
    }

    @Test
    void anExitInACompletedDeploymentDoesNotCount() {
        createSteady(BREAKER);
        account.inject(Fault.CRASH_LOOP, v1);

        update("desiredCount: 4");
        pass(3600);

        assertThat(account.tasks()).hasSizeGreaterThan(50);
        assertThat(primary().failedTasks()).isZero();
    }

    @Test
    void theOlderModelMissesExitsOnAServiceWithoutChecks() {
        account.setCircuitBreakerModel(CircuitBreakerModel.IGNORES_UNCHECKED_EXITS);
        account.inject(Fault.CRASH_LOOP, v1);

        create(BREAKER);
        pass(3600);

        assertThat(account.tasks()).hasSizeGreaterThan(50);
        assertThat(primary().failedTasks()).isZero();
    }

    @Test
    void theOlderModelStillCountsExitsBehindALoadBalancer() {
        account.setCircuitBreakerModel(CircuitBreakerModel.IGNORES_UNCHECKED_EXITS);
        account.inject(Fault.CRASH_LOOP, v1);

        create(String.join(", ", "desiredCount: 1", BALANCED, BREAKER));

        assertThat(secondsToTrip()).isBetween(7 * 60, 9 * 60);
    }

    private int secondsToTrip() {
        await(() -> !account.tasks().isEmpty());
        return await(() -> lastRollout().failedAt().isPresent());
    }
}
