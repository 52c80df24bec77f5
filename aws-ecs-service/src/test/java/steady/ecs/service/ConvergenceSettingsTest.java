package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

/** Each member of Convergence, and the account's defaults for them. */
class ConvergenceSettingsTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @Test
    void acceptedSucceedsWhileTheTasksAreStillLaunching() {
        succeeded(fixture.web.create(fargate("Convergence: {WaitFor: 'ACCEPTED'}")));

        assertThat(fixture.tasksOf("shop:1")).isNotEmpty().noneMatch(TaskRecord::isRunning);
    }

    @Test
    void servingSucceedsOnceTheNewTasksAreHealthyAndTheOldOnesAreDraining() {
        succeeded(fixture.deploy(true, ServiceFixture.BALANCED + ", Convergence: {WaitFor: 'SERVING'}"));

        assertThat(fixture.tasksOf("shop:2")).allMatch(TaskRecord::healthy);
        assertThat(fixture.tasksOf("shop:1")).allMatch(task -> task.stoppingAt().isPresent() && !task.isStopped());
    }

    @Test
    void servingIsNotFooledByOldTasksThatStopFirst() {
        fixture.ecs.inject(Fault.FAILING_TARGET_HEALTH, "shop:2");

        failed(
                fixture.deploy(
                        true,
                        ServiceFixture.BALANCED
                                + ", Convergence: {WaitFor: 'SERVING'}, DeploymentConfiguration: {MinimumHealthyPercent: 0, MaximumPercent: 100}"),
                "NotStabilized");
    }

    @Test
    void withoutFailFastOnlyEcsEndsADoomedRollout() {
        fixture.ecs.inject(Fault.MISSING_IMAGE, "shop:2");

        String message = failed(
                fixture.deploy(
                        false,
                        "Convergence: {FailFast: false}, DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: false}}"),
                "NotStabilized");

        assertThat(message).contains("shop:v2", "ECS ended the deployment");
        assertThat(fixture.ecs.rollouts("web").get(0).failedAt()).isPresent();
    }

    @Test
    void withoutFailFastTheTimeLimitStillEndsItWithACause() {
        fixture.ecs.inject(Fault.MISSING_SECRET_KEY, "shop:1");
        Operation create = fixture.web.startCreate(fargate("Convergence: {FailFast: false}"));
        create.step();
        fixture.ecs.advance(Duration.ofHours(35).plusMinutes(53));

        Reply reply = create.run();

        assertThat(failed(reply, "NotStabilized"))
                .contains("time limit", "0/2 running", "last stop: ResourceInitializationError");
        assertThat(reply.model().has("ServiceArn")).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Convergence: {GraceSeconds: 0, Strikes: 1} | 2 | 4",
                "Convergence: {GraceSeconds: 0, Strikes: 12} | 24 | 26",
                "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: false, ThresholdConfiguration: {Type: \"COUNT\", Value: 30}}} | 30 | 32"
            })
    void strikesAndTheBreakersThresholdSetHowManyTasksMustFail(String settings, int minimal, int most) {
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");

        failed(fixture.deploy(false, settings), "NotStabilized");

        assertThat(fixture.tasksOf("shop:2"))
                .filteredOn(task -> task.stoppingAt().isPresent())
                .hasSizeBetween(minimal, most);
    }

    @Test
    void aLongerGraceOutlastsASlowDependency() {
        fixture.ecs.behave(
                "shop:2",
                launch -> launch.within(Duration.ofMinutes(9))
                        ? TaskOutcome.exits(1, launch.secondsBetween(5, 15))
                        : TaskOutcome.runs());

        succeeded(fixture.deploy(false, "Convergence: {GraceSeconds: 540}"));
    }

    @Test
    void aPlacementGraceOfZeroFailsOnTheFirstPlacementError() {
        Instant began = fixture.ecs.now();

        assertThat(failed(
                        fixture.web.create(fargate("LaunchType: 'EC2', Convergence: {PlacementGraceSeconds: 0}")),
                        "NotStabilized"))
                .contains("No Container Instances were found");
        assertThat(fixture.since(began)).isLessThanOrEqualTo(Duration.ofSeconds(20));
    }

    @Test
    void aStallSaysWhatIsStuck() {
        fixture.ecs.behave("shop:2", launch -> TaskOutcome.runs().pullingFor(Duration.ofHours(1)));

        assertThat(failed(fixture.deploy(false, "Convergence: {StallSeconds: 300}"), "NotStabilized"))
                .contains("stuck at 0/2 running, 2 pending", "no progress for 5 min");
    }

    @Test
    void aSoakCatchesCrashesThatComeLate() {
        fixture.ecs.behave("shop:2", launch -> TaskOutcome.exits(1, Duration.ofSeconds(330)));

        assertThat(failed(fixture.deploy(false, "Convergence: {SoakSeconds: 400}"), "NotStabilized"))
                .contains("exit code 1");
    }

    @Test
    void aDeploymentDuringTheSoakDoesNotFailWhatHadConverged() {
        fixture.ecs.after(Duration.ofMinutes(3), () -> fixture.outOfBand("taskDefinition: 'shop:1'"));

        succeeded(fixture.deploy(false, "Convergence: {SoakSeconds: 600}"));
    }

    @Test
    void aMisspeltDefaultIsRefusedBeforeAnythingIsWritten() {
        fixture.web.typeConfiguration("{Convergence: {WaitFor: 'STEADY'}}");

        assertThat(failed(fixture.deploy(false, ""), "InvalidRequest")).contains("WaitFor is STEADY");
        assertThat(fixture.writes()).isEmpty();
    }

    @Test
    void aSoakLongerThanTheStallLimitSurvivesAFailedRead() {
        fixture.ecs.inject(Fault.DATABASE_STARTING, "shop:2");
        fixture.ecs.after(Duration.ofMinutes(8), () -> fixture.ecs.injectNext("ListTasks", 4, ApiFaults.Kind.THROTTLE));

        succeeded(fixture.deploy(false, "Convergence: {SoakSeconds: 500, StallSeconds: 120}"));
    }

    @Test
    void aQuietSoakEndsOnTime() {
        succeeded(fixture.deploy(false, "Convergence: {SoakSeconds: 300}"));

        assertThat(fixture.since(
                        fixture.ecs.rollouts("web").get(0).completedAt().orElseThrow()))
                .isBetween(Duration.ofSeconds(299), Duration.ofSeconds(320));
    }

    @ParameterizedTest
    @CsvSource({"EXITS_ZERO, true", "CRASH_LOOP, false"})
    void allowCompletionAcceptsOnlyACleanExit(Fault fault, boolean succeeds) {
        fixture.ecs.inject(fault, "shop:2");

        assertThat(fixture.deploy(false, "Convergence: {AllowCompletion: true}").isSuccess())
                .isEqualTo(succeeds);
    }

    @Test
    void logLinesQuotesTheEndOfTheLog() {
        fixture.ecs.behave(
                "shop:2",
                launch -> TaskOutcome.exits(1, Duration.ofSeconds(5))
                        .logging("first", "x".repeat(3000), "panic: no\n\tDATABASE_URL"));

        assertThat(failed(fixture.deploy(false, "Convergence: {LogLines: 2}"), "NotStabilized"))
                .contains("exit code 1", " Log: xxx")
                .endsWith("... | panic: no DATABASE_URL")
                .doesNotContain("first");
    }

    @Test
    void logsAreNotReadUnlessAskedFor() {
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");

        failed(fixture.deploy(false, ""), "NotStabilized");

        assertThat(fixture.calls("GetLogEvents")).isEmpty();
    }

    @Test
    void aDeniedLogIsSaidToBeSoAfterTheCause() {
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:2");
        fixture.ecs.deny("logs:GetLogEvents");

        assertThat(failed(fixture.deploy(false, "Convergence: {LogLines: 5}"), "NotStabilized"))
                .startsWith("Container \"app\" keeps crashing: exit code 1")
                .endsWith("The log could not be read (AccessDeniedException).");
    }

    @Test
    void theTemplateOverridesTheAccountsDefaultsMemberByMember() {
        fixture.web.typeConfiguration("{Convergence: {WaitFor: 'ACCEPTED', LogLines: '1'}}");
        fixture.ecs.behave(
                "shop:2", launch -> TaskOutcome.exits(1, Duration.ofSeconds(5)).logging("boom"));

        succeeded(fixture.deploy(false, ""));
        assertThat(failed(
                        fixture.web.update(
                                fargate("TaskDefinition: 'shop:2', DesiredCount: 3, Convergence: {WaitFor: 'STABLE'}")),
                        "NotStabilized"))
                .endsWith("Log: boom");
    }
}
