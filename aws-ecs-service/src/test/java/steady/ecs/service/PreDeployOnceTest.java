package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.MIGRATES;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.LaggingReads;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.ApiException;

/** A command that has begun is never run again, and a task that never began is tried again within the grace. */
class PreDeployOnceTest {
    private static final String NEXT = MIGRATES + ", TaskDefinition: 'shop:2'";

    private final ServiceFixture fixture = new ServiceFixture();
    private final Account ecs = fixture.ecs;
    private final ResourceDriver web = fixture.web;

    @BeforeEach
    void start() {
        fixture.running("");
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void everyInvocationCanBeDeliveredTwice() {
        succeeded(web.startUpdate(fargate(NEXT)).deliveringTwice(1, 1).run());

        assertThat(fixture.calls("RunTask")).hasSize(2);
        assertThat(fixture.preDeployTasks()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"THROTTLE", "SERVER_ERROR", "DROPPED_CONNECTION", "LOST_REPLY", "HUNG_CALL"})
    void aCallWithoutAnAnswerIsRepeatedWithItsTokenUntilLongAfterTheTaskHasEnded(ApiFaults.Kind fault) {
        ecs.injectNext("RunTask", 20, fault);

        succeeded(web.update(fargate(NEXT)));

        assertThat(fixture.preDeployTasks()).hasSize(1);
    }

    @Test
    void aRepeatedCallWithOtherSettingsAdoptsTheFirstOnesTask() {
        ecs.injectNext("RunTask", 1, ApiFaults.Kind.LOST_REPLY);
        Operation update = untilFirstCall();
        fixture.outOfBand("networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-z']}}");

        succeeded(update.run());

        assertThat(fixture.calls("RunTask"))
                .extracting(Call::outcome)
                .containsExactly(Call.REPLY_LOST, "ConflictException");
        assertThat(fixture.preDeployTasks()).hasSize(1);
    }

    @Test
    void anErrorKeepsTheTokenSinceAnotherDeliveryMayHaveGotThrough() {
        ecs.injectNext("RunTask", 1, ApiFaults.Kind.LOST_REPLY);
        Operation update = untilFirstCall();
        ecs.failNext("RunTask", 2, ApiException.client("Tasks provisioning capacity limit exceeded."));

        succeeded(update.run());

        assertThat(fixture.preDeployTasks()).hasSize(1);
    }

    @Test
    void errorsAfterALostReplyDoNotShowThatNothingRan() {
        ecs.injectNext("RunTask", 1, ApiFaults.Kind.LOST_REPLY);
        Operation update = untilFirstCall();
        ecs.failNext("RunTask", 1000, ApiException.client("Tasks provisioning capacity limit exceeded."));

        assertThat(failed(update.run(), "NotStabilized")).startsWith("The outcome of the pre-deploy task is unknown");
        assertNothingFollowed();
    }

    @Test
    void aTokenThatEcsMayHaveForgottenIsNotSentAgain() {
        ecs.injectNext("RunTask", 1, ApiFaults.Kind.LOST_REPLY);
        Operation update = untilFirstCall();
        ecs.advance(Duration.ofHours(2));

        assertThat(failed(update.run(), "NotStabilized"))
                .startsWith("The outcome of the pre-deploy task is unknown")
                .contains("it was not run again");
        assertNothingFollowed();
    }

    @Test
    void aTaskThatEcsHasForgottenHasAnUnknownOutcome() {
        Operation update = untilFirstCall();
        ecs.advance(Duration.ofHours(2));

        assertThat(failed(update.run(), "NotStabilized"))
                .startsWith("The outcome of the pre-deploy task is unknown: no read has shown it")
                .contains("logs /ecs/shop");
        assertNothingFollowed();
    }

    @Test
    void anErrorThatEndsTheOperationSaysThatTheTaskMayHaveRun() {
        Operation update = untilFirstCall();
        ecs.deny("ecs:DescribeTasks");

        assertThat(failed(update.run(), "AccessDenied")).contains("may have run, and its outcome is unknown");
        assertNothingFollowed();
    }

    @Test
    void readsCanLagByFiveMinutes() {
        ecs.lagReads(Duration.ofMinutes(5));

        succeeded(web.update(fargate(NEXT)));

        assertThat(fixture.calls("RunTask")).hasSize(1);
    }

    @Test
    void readsMayNotShowANewClusterYet() {
        ecs.lagReads(Duration.ofMinutes(5), LaggingReads.TASKS);
        fixture.call("CreateCluster", "{clusterName: 'new'}");

        succeeded(web.create(fargate(MIGRATES + ", Cluster: 'new'")));
    }

    static Stream<Arguments> tasksThatBegan() {
        Duration soon = Duration.ofSeconds(20);
        return Stream.of(
                Arguments.of(TaskOutcome.exitsBeforeRunning(2), "failed in container \"app\": exit code 2"),
                Arguments.of(TaskOutcome.outOfMemory(soon), "exit code 137, out of memory"),
                Arguments.of(TaskOutcome.spotInterrupted(soon), "stopped before its command had ended: Your Spot Task"),
                Arguments.of(TaskOutcome.stopped(Optional.empty(), "Something new", soon), "Something new"));
    }

    @ParameterizedTest
    @MethodSource("tasksThatBegan")
    void aTaskThatBeganIsNotRunAgain(TaskOutcome outcome, String words) {
        ecs.behaveInOneOffTasks("shop:2", launch -> outcome);

        assertThat(failed(web.update(fargate(NEXT)), "NotStabilized")).contains(words);
        assertNothingFollowed();
    }

    @ParameterizedTest
    @EnumSource(names = {"MISSING_IMAGE", "MISSING_SECRET_KEY", "MISSING_LOG_GROUP", "MISSING_ENTRY_POINT"})
    void aPermanentCauseFailsAtTheFirstTask(Fault fault) {
        ecs.inject(fault, "shop:2");

        assertThat(failed(web.update(fargate(NEXT)), "NotStabilized"))
                .startsWith("The pre-deploy task failed. ")
                .contains(ecs.expectedInMessage(fault, "shop:2"));
        assertNothingFollowed();
    }

    static Stream<Arguments> faultsThatMayHeal() {
        return Stream.of(
                Arguments.of(
                        TaskOutcome.failsToStart("Timeout waiting for network interface provisioning to complete."),
                        180,
                        "network interfaces"),
                Arguments.of(
                        TaskOutcome.unplaceable(
                                "failed to launch a task with (error ECS was unable to assume the role 'r'.)."),
                        180,
                        "cannot assume a role"),
                Arguments.of(
                        TaskOutcome.unplaceable(
                                "was unable to place a task. Reason: Capacity is unavailable at this time."),
                        600,
                        "Fargate has no capacity"),
                Arguments.of(TaskOutcome.unplaceable("has insufficient memory available"), 600, "No instance has room"),
                Arguments.of(TaskOutcome.unplaceable("No Container Instances"), 600, "no container instance"));
    }

    @ParameterizedTest
    @MethodSource("faultsThatMayHeal")
    void aFaultThatHealsWithinTheGraceFailsNothing(TaskOutcome fault, int grace) {
        ecs.behaveInOneOffTasks(
                "shop:2", launch -> launch.within(Duration.ofSeconds(grace - 1)) ? fault : TaskOutcome.runs());

        succeeded(web.startUpdate(fargate(NEXT)).deliveringTwice(1, 0.5).run());

        assertThat(fixture.preDeployTasks())
                .filteredOn(task -> task.startedAt().isPresent())
                .hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("faultsThatMayHeal")
    void aFaultThatOutlastsTheGraceFailsWithItsCause(TaskOutcome fault, long grace, String words) {
        ecs.behaveInOneOffTasks("shop:2", launch -> fault);
        Instant start = ecs.now();

        assertThat(failed(web.update(fargate(NEXT)), "NotStabilized"))
                .startsWith("The pre-deploy task failed. ")
                .contains(words);
        assertThat(fixture.since(start).toSeconds()).isBetween(grace, grace + 150);
        assertThat(fixture.changes()).isEmpty();
    }

    @Test
    void withoutFailFastEvenAPermanentCauseIsTriedUntilTheTimeOut() {
        ecs.inject(Fault.MISSING_SECRET_KEY, "shop:2");
        ecs.after(Duration.ofMinutes(25), () -> ecs.heal("shop:2"));

        succeeded(web.update(fargate(NEXT + ", Convergence: {FailFast: false}")));
    }

    @Test
    void theGraceLastsWhileTheStackMakesSomethingElse() {
        ecs.inject(Fault.MISSING_SECRET_KEY, "shop:2");
        Operation update = web.startUpdate(fargate(NEXT));
        web.stack().addEvent("Secret", "Custom::Secret", "", "CREATE_IN_PROGRESS", "");
        ecs.after(Duration.ofMinutes(12), () -> {
            ecs.heal("shop:2");
            web.stack().addEvent("Secret", "Custom::Secret", "secret", "CREATE_COMPLETE", "");
        });

        succeeded(update.run());
    }

    @Test
    void aLiveCheckNamesWhatIsBroken() {
        try (ExampleStack stack = new ExampleStack()) {
            Mistake mistake = Mistake.values()[0];
            mistake.make(stack.ecs, "web");

            assertThat(failed(stack.create(MIGRATES), "NotStabilized"))
                    .startsWith("The pre-deploy task failed. ")
                    .contains(mistake.expectedInMessage());
        }
    }

    @Test
    void aRoleWithoutRunTaskIsToldTheOptionAndItsRollbackWaitsForNothing() {
        ecs.deny("ecs:RunTask");

        assertThat(failed(web.update(fargate(NEXT)), "AccessDenied"))
                .contains("steady register --allow-run-task")
                .doesNotContain("unknown");
        Instant start = ecs.now();
        succeeded(web.rollBack());
        assertThat(fixture.since(start)).isLessThan(Duration.ofMinutes(1));
    }

    private Operation untilFirstCall() {
        Operation update = web.startUpdate(fargate(NEXT));
        while (fixture.calls("RunTask").isEmpty()) {
            assertThat(update.step().isInProgress()).isTrue();
        }
        return update;
    }

    private void assertNothingFollowed() {
        assertThat(fixture.preDeployTasks()).hasSize(1);
        assertThat(fixture.changes()).isEmpty();
    }
}
