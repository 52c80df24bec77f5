package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.MIGRATES;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.core.model.Arns;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.LaggingReads;
import steady.ecs.simulator.scenario.TaskOutcome;

/** When the pre-deploy task runs, and what each kind of operation does with one that is running. */
class PreDeployTaskTest {
    private static final String NEXT = MIGRATES + ", TaskDefinition: 'shop:2'";

    private final ServiceFixture fixture = new ServiceFixture();
    private final Account ecs = fixture.ecs;
    private final ResourceDriver web = fixture.web;

    @AfterEach
    void close() {
        fixture.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ACCEPTED", "SERVING", "STABLE"})
    void aCreateGivesItsIdentifiersAtOnceAndStartsNoTaskBeforeSuccess(String waitFor) {
        Operation create = web.startCreate(fargate(MIGRATES + ", Convergence: {WaitFor: '" + waitFor + "'}"));

        assertThat(create.step().model().get("ServiceArn"))
                .isEqualTo(fixture.live().get("serviceArn"));
        assertThat(fixture.liveCount()).isZero();
        succeeded(create.run());
        ecs.advance(Duration.ofMinutes(2));

        assertRanOnceBefore("shop:1");
        assertThat(fixture.runningTasks()).hasSize(2);
        assertThat(web.read().model().has("PreDeployTask")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"null, 1", "0, 0"})
    void aCreateRunsItWhateverTheCount(String declared, int count) {
        succeeded(web.create(fargate("PreDeployTask: {}, DesiredCount: " + declared)));

        assertThat(fixture.preDeployTasks()).hasSize(1);
        assertThat(fixture.runningTasks()).hasSize(count);
    }

    @ParameterizedTest
    @EnumSource(names = {"ALARM", "FAILED_HOOK", "FAILING_TARGET_HEALTH"})
    void aCreatesTasksAreJudgedAsADeployment(Fault fault) {
        ecs.inject(fault, "shop:1");

        assertThat(failed(
                        web.create(
                                fargate(MIGRATES + ", HealthCheckGracePeriodSeconds: 120, " + ServiceFixture.BALANCED)),
                        "NotStabilized"))
                .contains(fault.expectedInMessage());
    }

    @Test
    void aCreateStillHasItsCircuitBreakerAfterwards() {
        ecs.inject(Fault.FAILING_HEALTH_CHECK, "shop:1");
        String breaker = "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}}";

        assertThat(failed(
                        web.create(fargate(MIGRATES + ", Convergence: {FailFast: false}, " + breaker)),
                        "NotStabilized"))
                .contains("health check");
    }

    @Test
    void theGateJudgesACreatesOwnTasksAndNeverCountsTheOneOff() {
        ecs.inject(Fault.CRASH_LOOP, "shop:1");

        assertThat(failed(web.create(fargate(MIGRATES + ", Convergence: {AllowCompletion: true}")), "NotStabilized"))
                .startsWith("Container \"app\" keeps crashing: exit code 1");
        assertRanOnceBefore("shop:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ACCEPTED", "STABLE"})
    void anUpdateOfTheTaskDefinitionRunsItFirst(String waitFor) {
        fixture.running("");

        succeeded(web.update(fargate(NEXT + ", Convergence: {WaitFor: '" + waitFor + "'}")));
        ecs.advance(Duration.ofMinutes(5));

        assertRanOnceBefore("shop:2");
        assertThat(fixture.changes()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DesiredCount: 3",
                "PreDeployTask: {Command: ['other']}",
                "PreDeployTask: {TaskDefinition: 'shop:1'}",
                "PreDeployTask: null, TaskDefinition: 'shop:2'",
                "TaskDefinition: 'arn:aws:ecs:us-east-1:123456789012:task-definition/shop:1'",
                "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: 'a'}"
            })
    void noOtherChangeRunsIt(String change) {
        fixture.running(MIGRATES);

        succeeded(web.update(fargate(MIGRATES + ", " + change)));

        assertThat(fixture.calls("RunTask")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"TEMPLATE", "READ"})
    void aChangeOfItsOwnTaskDefinitionRunsItAndNothingElse(Readings.Previous previous) {
        web.readings(Readings.DEFAULT.withPrevious(previous));
        fixture.running("PreDeployTask: {TaskDefinition: 'shop:1'}");

        succeeded(web.update(fargate("PreDeployTask: {TaskDefinition: 'shop:2'}")));
        assertThat(fixture.changes()).isEmpty();
        succeeded(web.update(fargate("PreDeployTask: {TaskDefinition: 'shop:2'}, DesiredCount: 1")));

        assertThat(fixture.preDeployTasks())
                .extracting(task -> Arns.nameOf(task.taskDefinition()))
                .containsExactly("shop:1", "shop:2");
    }

    @Test
    void aFailureLeavesTheOldReleaseServingAndItsRollbackRunsNothing() {
        fixture.running(MIGRATES);
        List<TaskRecord> before = ecs.tasks("web");
        ecs.inject(Fault.FAILING_PRE_DEPLOY_TASK, "shop:2");

        String message = failed(
                web.update(fargate(
                        NEXT + ", DesiredCount: 5, Tags: [{Key: 'a', Value: 'b'}], Convergence: {LogLines: 1}")),
                "NotStabilized");

        String id = fixture.preDeployTasks().get(1).id();
        assertThat(message)
                .isEqualTo("The pre-deploy task failed in container \"app\": exit code 1 (task " + id.substring(0, 8)
                        + "; the rollout did not begin; logs /ecs/shop, stream ecs/app/" + id
                        + "). Look at the container's log. Log: Error: relation \"orders\" already exists");
        assertThat(fixture.calls("UpdateService")).isEmpty();
        assertThat(web.read().model().path("Tags")).isEmpty();
        Instant start = ecs.now();
        succeeded(web.rollBack());
        assertThat(fixture.since(start)).isLessThan(Duration.ofMinutes(1));
        assertThat(fixture.calls("RunTask")).hasSize(1);
        assertThat(ecs.tasks("web")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRollbackOfAFailedRolloutNeverRunsIt(boolean hasFlag) {
        web.readings(Readings.DEFAULT.withRollbackFlagSent(hasFlag).withLookUpsAllowed(false));
        fixture.running(MIGRATES);
        ecs.inject(Fault.CRASH_LOOP, "shop:2");

        failed(web.update(fargate(NEXT)), "NotStabilized");
        succeeded(web.rollBack());

        assertThat(fixture.calls("RunTask")).hasSize(1);
        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @Test
    void aRollbackThatCannotBeRecognisedDoesNotRunItForTheRevisionThatIsLive() {
        web.readings(Readings.DEFAULT.withRollbackFlagSent(false).withLookUpsAllowed(false));
        fixture.running(MIGRATES);
        ecs.inject(Fault.FAILING_PRE_DEPLOY_TASK, "shop:2");

        failed(web.update(fargate(NEXT)), "NotStabilized");
        succeeded(web.rollBack());

        assertThat(fixture.calls("RunTask")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void afterARollbackToAReadItsOwnTaskDefinitionIsNotTakenForNew(boolean hasFlag) {
        String own = "PreDeployTask: {TaskDefinition: '" + fixture.register("{}") + "'}";
        web.readings(Readings.DEFAULT
                .withPrevious(Readings.Previous.READ)
                .withRollbackFlagSent(hasFlag)
                .withLookUpsAllowed(false));
        fixture.running(own);
        fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(own + ", TaskDefinition: 'shop:2'")));
        succeeded(web.rollBack());
        ecs.clearCalls();

        succeeded(web.update(fargate(own + ", DesiredCount: 3")));

        assertThat(fixture.calls("RunTask")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRollbackOfACancelledUpdateLetsItFinishEvenIfReadsHideIt(boolean hasTags) {
        web.typeConfiguration("{BookkeepingTags: " + hasTags + "}");
        fixture.running(MIGRATES);
        ecs.behaveInOneOffTasks("shop:2", launch -> TaskOutcome.exits(0, Duration.ofMinutes(10)));
        ecs.lagReads(Duration.ofMinutes(5), LaggingReads.TASKS);
        fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(NEXT)));

        succeeded(web.rollBack());

        TaskRecord task = fixture.preDeployTasks().get(1);
        assertThat(task.isStopped()).isTrue();
        assertThat(task.exitCode()).contains(0);
        assertThat(fixture.calls("StopTask")).isEmpty();
        assertThat(fixture.calls("RunTask")).hasSize(1);
        assertThat(fixture.tasksOf("shop:2")).isEmpty();
    }

    @Test
    void aRollbackStopsItOnlyWhenItsOwnTimeHasRunOut() {
        fixture.running(MIGRATES);
        ecs.inject(Fault.HANGING_PRE_DEPLOY_TASK, "shop:2");
        fixture.untilPreDeployTaskRuns(
                web.startUpdate(fargate("TaskDefinition: 'shop:2', PreDeployTask: {TimeoutSeconds: 2400}")));

        succeeded(web.rollBack());

        assertStoppedAfter(fixture.preDeployTasks().get(1), 2400);
    }

    @Test
    void aRollbackThatMayNotListTasksStillSucceeds() {
        fixture.running(MIGRATES);
        ecs.inject(Fault.HANGING_PRE_DEPLOY_TASK, "shop:2");
        fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(NEXT)));
        ecs.deny("ecs:ListTasks");

        succeeded(web.rollBack());

        assertThat(fixture.preDeployTasks().get(1).isRunning()).isTrue();
    }

    @Test
    void theNextUpdateWaitsForATaskThatACancelledOneLeft() {
        fixture.running(MIGRATES);
        ecs.behaveInOneOffTasks("shop:2", launch -> TaskOutcome.exits(0, Duration.ofMinutes(20)));
        fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(NEXT)));

        succeeded(web.update(fargate(MIGRATES + ", TaskDefinition: '" + fixture.register("{}") + "'")));

        List<TaskRecord> tasks = fixture.preDeployTasks();
        assertThat(tasks).extracting(task -> task.exitCode().orElseThrow()).containsExactly(0, 0, 0);
        assertThat(tasks.get(2).createdAt()).isAfter(tasks.get(1).stoppedAt().orElseThrow());
    }

    @ParameterizedTest
    @CsvSource({"'TimeoutSeconds: 300', 300, 5 min", "'', 1800, 30 min"})
    void aTimeOutStopsItAndFailsTheUpdate(String member, int seconds, String words) {
        fixture.running("");
        ecs.inject(Fault.HANGING_PRE_DEPLOY_TASK, "shop:2");

        Reply reply = web.update(
                fargate("TaskDefinition: 'shop:2', Convergence: {LogLines: 1}, PreDeployTask: {" + member + "}"));

        assertThat(failed(reply, "NotStabilized"))
                .startsWith("The pre-deploy task ran out of time, and was stopped: still running after " + words)
                .contains("raise PreDeployTask.TimeoutSeconds", "Log: Waiting for a lock");
        assertStoppedAfter(fixture.preDeployTasks().get(0), seconds);
        assertThat(fixture.changes()).isEmpty();
    }

    @Test
    void aTaskThatEndedInTimeSucceedsAlthoughReadsShowedItRunningForLonger() {
        fixture.running("");
        ecs.lagReads(Duration.ofMinutes(4), LaggingReads.TASKS);

        succeeded(web.update(fargate("TaskDefinition: 'shop:2', PreDeployTask: {TimeoutSeconds: 60}")));

        assertThat(fixture.calls("StopTask")).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, 0",
        "true, true, 300",
        "true, false, 0",
        "true, false, 300",
        "false, true, 0",
        "false, true, 300",
        "false, false, 300"
    })
    void aDeleteInMidRunStopsItAndLeavesNoTask(boolean duringUpdate, boolean hasTags, int lagSeconds) {
        web.typeConfiguration("{BookkeepingTags: " + hasTags + "}");
        if (duringUpdate) {
            fixture.running("");
        }
        ecs.behaveInOneOffTasks(
                "shop:2",
                launch -> TaskOutcome.runs().with(TaskOutcome.Flag.HANGS).stoppingFor(Duration.ofMinutes(2)));
        ecs.lagReads(Duration.ofSeconds(lagSeconds), LaggingReads.TASKS);
        fixture.untilPreDeployTaskRuns(duringUpdate ? web.startUpdate(fargate(NEXT)) : web.startCreate(fargate(NEXT)));

        succeeded(web.delete());

        assertThat(ecs.tasksLeft()).isZero();
        assertThat(fixture.preDeployTasks().get(0).stoppedReason()).contains("CloudFormation stack deletion");
    }

    /** The service has no task of its own, which would keep the delete waiting until reads had caught up. */
    @Test
    void withoutTagsADeleteAfterACancelledUpdateWaitsForReadsToShowIt() {
        web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running("DesiredCount: 0");
        ecs.advance(Duration.ofHours(2));
        ecs.behaveInOneOffTasks("shop:2", launch -> TaskOutcome.runs().with(TaskOutcome.Flag.HANGS));
        ecs.lagReads(Duration.ofMinutes(5), LaggingReads.TASKS);
        fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(NEXT)));

        succeeded(web.delete());

        assertThat(ecs.tasksLeft()).isZero();
    }

    @Test
    void aDeleteStopsItThoughNoReadShowsItsTag() {
        fixture.running("");
        ecs.behaveInOneOffTasks("shop:2", launch -> TaskOutcome.runs().with(TaskOutcome.Flag.HANGS));
        fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(NEXT)));
        fixture.call(
                "UntagResource",
                "{resourceArn: " + fixture.live().get("serviceArn") + ", tagKeys: ['steady:pre-deploy']}");

        succeeded(web.delete());

        assertThat(ecs.tasksLeft()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aDeleteWaitsForATaskThatAnotherDeliveryHasStopped(long seed) {
        web.typeConfiguration("{BookkeepingTags: false}");
        fixture.running("");
        ecs.behaveInOneOffTasks(
                "shop:2",
                launch -> TaskOutcome.runs().with(TaskOutcome.Flag.HANGS).stoppingFor(Duration.ofMinutes(2)));
        fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(NEXT)));

        succeeded(web.startDelete().deliveringTwice(seed, 1).run());

        assertThat(ecs.tasksLeft()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "true, IDENTIFIER, false",
        "false, IDENTIFIER, false",
        "true, TEMPLATE_AND_IDENTIFIER, false",
        "false, TEMPLATE_AND_IDENTIFIER, false",
        "true, TEMPLATE_AND_IDENTIFIER, true",
        "false, TEMPLATE_AND_IDENTIFIER, true"
    })
    void aDeleteStopsItThoughAnotherDeliveryHasDeletedTheServiceAndReadsShowNeither(
            boolean hasTags, Readings.DeleteModel given, boolean nameWasUsedBefore) {
        web.readings(Readings.DEFAULT.withDeleteModel(given)).typeConfiguration("{BookkeepingTags: " + hasTags + "}");
        if (nameWasUsedBefore) {
            fixture.running("");
            ecs.advance(Duration.ofHours(2));
            succeeded(web.delete());
        }
        ecs.behaveInOneOffTasks("shop:2", launch -> TaskOutcome.runs().with(TaskOutcome.Flag.HANGS));
        Operation create = web.startCreate(fargate(NEXT));
        ecs.lagReads(Duration.ofMinutes(5), LaggingReads.SERVICES, LaggingReads.TASKS);
        fixture.untilPreDeployTaskRuns(create);
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");

        succeeded(web.delete());

        assertThat(ecs.tasksLeft()).isZero();
    }

    @Test
    void aDeleteLeavesOtherPeoplesTasksAloneEvenIfItsTagNamesOne() {
        String run = """
                {cluster: 'prod', taskDefinition: 'shop:1', launchType: 'FARGATE', startedBy: '%s',
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}}""";
        fixture.call("RunTask", run.formatted("steady-pre-deploy/web"));
        ecs.advance(Duration.ofMinutes(1));
        fixture.running(MIGRATES);
        fixture.call("RunTask", run.formatted("steady-pre-deploy/web-2"));
        String tag = "state=started at=" + ecs.now().getEpochSecond() + " task="
                + fixture.preDeployTasks().get(2).id() + " cause=";
        fixture.call(
                "TagResource",
                "{resourceArn: '" + web.identifier() + "', tags: [{key: 'steady:pre-deploy', value: '" + tag + "'}]}");

        succeeded(web.delete());

        assertThat(ecs.tasksLeft()).isEqualTo(2);
        assertThat(fixture.calls("StopTask")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, 2, 2", "true, null, 1", "false, 2, 2", "false, null, 1"})
    void theUpdateOfACreateThatFailedAndWasKeptRunsItAndStartsTheTasks(boolean hasTags, String declared, int count) {
        web.typeConfiguration("{BookkeepingTags: " + hasTags + "}");
        ecs.inject(Fault.FAILING_PRE_DEPLOY_TASK, "shop:1");
        failed(web.create(fargate(MIGRATES + ", DesiredCount: " + declared)), "NotStabilized");
        String mended = "PreDeployTask: {Command: ['mended']}, DesiredCount: " + declared;
        failed(web.update(fargate(mended)), "NotStabilized");
        assertThat(ecs.tasks("web")).isEmpty();

        ecs.heal("shop:1");
        succeeded(web.update(fargate(mended)));
        assertThat(fixture.runningTasks()).hasSize(count);

        fixture.outOfBand("desiredCount: 0");
        succeeded(web.update(fargate(mended + ", Tags: [{Key: 'a', Value: 'b'}]")));
        assertThat(fixture.preDeployTasks()).hasSize(3);
        assertThat(fixture.liveCount()).isZero();
    }

    @Test
    void aFailedUpdateThatIsSentAgainRunsItAgainOnlyIfTheTaskWasWhatFailed() {
        fixture.running("");
        ecs.inject(Fault.FAILING_PRE_DEPLOY_TASK, "shop:2");
        failed(web.update(fargate(NEXT)), "NotStabilized");
        ecs.heal("shop:2");
        ecs.inject(Fault.CRASH_LOOP, "shop:2");
        failed(web.update(fargate(NEXT)), "NotStabilized");
        ecs.heal("shop:2");
        succeeded(web.update(fargate(NEXT)));

        assertThat(fixture.preDeployTasks())
                .extracting(task -> task.exitCode().orElseThrow())
                .containsExactly(1, 0);
    }

    @Test
    void aRollbackReturnsToWhatAPipelineDeployedWhileTheTaskRan() {
        fixture.running("");
        String hotfix = fixture.register("{}");
        ecs.behaveInOneOffTasks("shop:2", launch -> TaskOutcome.exits(0, Duration.ofMinutes(10)));
        ecs.inject(Fault.CRASH_LOOP, "shop:2");
        Operation update = fixture.untilPreDeployTaskRuns(web.startUpdate(fargate(NEXT)));
        fixture.outOfBand("taskDefinition: '" + hotfix + "'");

        failed(update.run(), "NotStabilized");
        succeeded(web.rollBack());

        assertThat(fixture.liveRevision()).isEqualTo(hotfix);
    }

    @Test
    void aServiceThatTakesTheNameWhileTheTaskRunsIsNotTouched() {
        ecs.behaveInOneOffTasks("shop:1", launch -> TaskOutcome.exits(0, Duration.ofMinutes(10)));
        Operation create = fixture.untilPreDeployTaskRuns(web.startCreate(fargate(MIGRATES)));
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        ecs.advance(Duration.ofMinutes(5));
        fixture.call(
                "CreateService",
                "{cluster: 'prod', serviceName: 'web', desiredCount: 0, deploymentController: {type: 'EXTERNAL'}}");
        ecs.clearCalls();

        assertThat(failed(create.run(), "NotFound")).contains("another has taken its name");
        assertThat(fixture.writes()).isEmpty();
    }

    private void assertRanOnceBefore(String revision) {
        assertThat(fixture.preDeployTasks()).hasSize(1);
        TaskRecord task = fixture.preDeployTasks().get(0);
        assertThat(task.taskDefinition()).endsWith("/" + revision);
        assertThat(task.exitCode()).contains(0);
        assertThat(fixture.tasksOf(revision))
                .isNotEmpty()
                .allMatch(own -> own.createdAt().isAfter(task.stoppedAt().orElseThrow()));
    }

    private static void assertStoppedAfter(TaskRecord task, long seconds) {
        assertThat(task.isStopped()).isTrue();
        assertThat(Duration.between(
                                task.startedAt().orElseThrow(),
                                task.stoppingAt().orElseThrow())
                        .toSeconds())
                .isBetween(seconds, seconds + 16);
    }
}
