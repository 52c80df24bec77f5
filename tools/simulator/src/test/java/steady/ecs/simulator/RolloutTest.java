package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.DeploymentRolloutState;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.ServiceDeploymentBrief;
import software.amazon.awssdk.services.ecs.model.ServiceDeploymentStatus;
import software.amazon.awssdk.services.ecs.model.StopServiceDeploymentStopType;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;

class RolloutTest extends SimulatorTestBase {
    private static final String BREAKER =
            "deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, rollback: true}}";
    private static final String ALARMS =
            "deploymentConfiguration: {alarms: {alarmNames: ['errors'], enable: true, rollback: true}}";

    private static String hook(String members) {
        return "deploymentConfiguration: {strategy: 'BLUE_GREEN', lifecycleHooks: [{lifecycleStages: ['POST_SCALE_UP'], "
                + members + "}]}";
    }

    private void awaitEnd() {
        await(() -> lastRollout().finishedAt().isPresent());
    }

    @Test
    void theBreakerRollsBackUnderTheOldIdAndThenLooksLikeSuccess() {
        String old =
                createSteady("desiredCount: 1, " + BREAKER).deployments().get(0).id();
        account.inject(Fault.MISSING_IMAGE, v2);
        update("taskDefinition: 'web:2'");

        assertThat(await(() -> lastRollout().failedAt().isPresent())).isBetween(8 * 60, 12 * 60);
        assertThat(primary().rolloutStateReason())
                .isEqualTo("ECS deployment circuit breaker: rolling back to deploymentId " + old + ".");
        assertThat(service().deployments().get(1).rolloutStateReason())
                .isEqualTo("ECS deployment circuit breaker: tasks failed to start.");
        awaitSteady();
        assertThat(service().deployments())
                .extracting(Deployment::rolloutStateReason)
                .containsExactly("ECS deployment " + old + " completed.");
        assertThat(service().taskDefinition()).isEqualTo(v1);
        assertThat(serviceDeployment().status()).isEqualTo(ServiceDeploymentStatus.ROLLBACK_SUCCESSFUL);
        assertThat(serviceDeployment().deploymentCircuitBreaker().failureCount())
                .isEqualTo(3);
        assertThat(account.tasks().get(0).isRunning()).isTrue();
    }

    @Test
    void withNothingToRollBackToTheDeploymentStalls() {
        account.inject(Fault.FAILING_HEALTH_CHECK, v1);
        create(BREAKER);
        awaitEnd();
        int launched = account.tasks().size();
        pass(3600);

        assertThat(primary().rolloutState()).isEqualTo(DeploymentRolloutState.FAILED);
        assertThat(serviceDeployment().statusReason())
                .isEqualTo("No rollback candidate was found to run the rollback.");
        assertThat(serviceDeployment().rollback().reason()).contains("circuit breaker threshold was exceeded");
        assertThat(account.tasks()).hasSize(launched);
    }

    @ParameterizedTest
    @CsvSource({
        "1, BOUNDED_PERCENT, 50, 3",
        "25, BOUNDED_PERCENT, 50, 13",
        "800, BOUNDED_PERCENT, 50, 200",
        "800, UNBOUNDED_PERCENT, 50, 400",
        "25, COUNT, 1, 1"
    })
    void theThresholdFollowsItsType(int desired, String type, int value, int threshold) {
        create(
                "desiredCount: %d, deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, thresholdConfiguration: {type: '%s', value: %d}}}"
                        .formatted(desired, type, value));
        pass(5);

        assertThat(serviceDeployment().deploymentCircuitBreaker().threshold()).isEqualTo(threshold);
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 1"})
    void aHealthyTaskResetsFailedTasksUnlessToldNotTo(boolean reset, int failedTasks) {
        account.inject(Fault.ONE_BAD_ZONE, v1);
        createSteady("deploymentConfiguration: {deploymentCircuitBreaker: {enable: true, resetOnHealthyTask: " + reset
                + "}}");

        assertThat(primary().failedTasks()).isEqualTo(failedTasks);
    }

    @Test
    void anAlarmFailsTheRolloutUnlessItWasAlreadyFiring() {
        createSteady(ALARMS);
        update("taskDefinition: 'web:2'");
        pass(200);
        assertThat(serviceDeployment().lifecycleStageAsString()).isEqualTo("BAKE_TIME");

        account.setAlarm("errors", true);
        awaitEnd();
        assertThat(serviceDeployment().alarms().triggeredAlarmNames()).containsExactly("errors");
        assertThat(running()).extracting(TaskRecord::taskDefinition).containsExactly(v1, v1);

        update("taskDefinition: 'web:2'");
        awaitEnd();
        assertThat(lastRollout().status()).isEqualTo("SUCCESSFUL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            strategy: 'BLUE_GREEN' | 0
            strategy: 'CANARY' | 10
            strategy: 'LINEAR', linearConfiguration: {stepPercent: 25, stepBakeTimeInMinutes: 5} | 15
            """)
    void bothRevisionsRunUntilTheBakeEnds(String strategy, int shiftMinutes) {
        createSteady("");
        update("taskDefinition: 'web:2', deploymentConfiguration: {bakeTimeInMinutes: 20, " + strategy + "}");
        pass(60 * (shiftMinutes + 20));

        assertThat(serviceDeployment().lifecycleStageAsString()).isEqualTo("BAKE_TIME");
        assertThat(service().runningCount()).isEqualTo(4);
        pass(180);
        assertThat(serviceDeployment().status()).isEqualTo(ServiceDeploymentStatus.SUCCESSFUL);
        assertThat(service().runningCount()).isEqualTo(2);
    }

    @Test
    void aFailedHookRollsBackAndNamesItsStage() {
        createSteady("");
        account.pauseHook("arn:check");
        update("taskDefinition: 'web:2', " + hook("hookTargetArn: 'arn:check'"));
        pass(3600);
        assertThat(serviceDeployment().lifecycleHookDetails().get(0).statusAsString())
                .isEqualTo("IN_PROGRESS");

        account.failHook("arn:check");
        awaitEnd();
        assertThat(serviceDeployment().statusReason())
                .startsWith("Service deployment rolled back because POST_SCALE_UP lifecycle hook(s) failed.");
        assertThat(account.tasks().subList(0, 2)).isEqualTo(running());
    }

    @Test
    void aLambdaHookHoldsTheRolloutUntilItSucceeds() {
        account.pauseHook("arn:check");
        create(hook("hookTargetArn: 'arn:check'"));
        pass(3600);
        assertThat(serviceDeployment().status()).isEqualTo(ServiceDeploymentStatus.IN_PROGRESS);

        account.releaseHook("arn:check");
        awaitEnd();
        assertThat(serviceDeployment().status()).isEqualTo(ServiceDeploymentStatus.SUCCESSFUL);
    }

    @Test
    void aPauseHookWaitsToBeContinued() {
        create(hook("targetType: 'PAUSE'"));
        pass(7200);
        ServiceDeployment paused = serviceDeployment();

        assertThat(paused.lifecycleHookDetails().get(0).statusAsString()).isEqualTo("AWAITING_ACTION");
        ecs.continueServiceDeployment(request -> request.serviceDeploymentArn(paused.serviceDeploymentArn())
                .hookId(paused.lifecycleHookDetails().get(0).hookId()));
        pass(60);
        assertThat(lastRollout().status()).isEqualTo("SUCCESSFUL");
    }

    @ParameterizedTest
    @CsvSource({"CONTINUE, SUCCESSFUL", "ROLLBACK, ROLLBACK_FAILED"})
    void aHookThatTimesOutTakesItsAction(String action, String status) {
        create(hook("targetType: 'PAUSE', timeoutConfiguration: {timeoutInMinutes: 5, action: '" + action + "'}"));
        awaitEnd();

        assertThat(lastRollout().status()).isEqualTo(status);
    }

    @Test
    void stoppingARolloutRollsItBackWithoutABreaker() {
        createSteady("");
        update("taskDefinition: 'web:2'");
        assertThat(ecs.listServiceDeployments(request -> request.cluster("shop").service("web"))
                        .serviceDeployments())
                .as("the record lags")
                .hasSize(1);
        pass(10);
        String arn = service().currentServiceDeployment();
        Runnable stop = () -> ecs.stopServiceDeployment(
                request -> request.serviceDeploymentArn(arn).stopType(StopServiceDeploymentStopType.ROLLBACK));
        stop.run();
        awaitEnd();

        assertThat(serviceDeployment().rollback().reason()).isEqualTo("Service deployment rolled back by user.");
        assertThat(account.tasks().subList(0, 2)).isEqualTo(running());
        assertRefused(stop, "ConflictException", "already ended");
        delete();
        assertRefused(stop, "ServiceDeploymentNotFoundException", "not found");
    }

    @Test
    void aLaterUpdateReplacesARolloutInFlight() {
        account.inject(Fault.CRASH_LOOP, v1);
        create("");
        pass(100);
        update("taskDefinition: 'web:2'");
        awaitSteady();

        assertThat(ecs.listServiceDeployments(request -> request.cluster("shop").service("web"))
                        .serviceDeployments())
                .extracting(ServiceDeploymentBrief::statusAsString)
                .containsExactly("SUCCESSFUL", "STOPPED");
        assertInvalid(
                () -> ecs.listServiceDeployments(
                        request -> request.cluster("shop").service("web").createdAt(time -> time.after(Instant.EPOCH))),
                "3 months");
    }

    @Test
    void earlySuccessComesWhileOldTasksStillDrain() {
        createSteady(BALANCED);
        update(
                "taskDefinition: 'web:2', deploymentConfiguration: {minimumHealthyPercent: 50, earlySuccessCriteria: {enable: true, healthyPercent: 50, sourceServiceRevisionCleanup: 'DEFERRED'}}");
        awaitEnd();

        assertThat(primary().rolloutState()).isEqualTo(DeploymentRolloutState.COMPLETED);
        assertThat(service().deployments()).hasSize(2);
    }
}
