package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.DeploymentAlarms;
import software.amazon.awssdk.services.ecs.model.DeploymentLifecycleHook;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;

class DeploymentStagesTest {
    private static final String FUNCTION = "arn:aws:lambda:us-east-1:123456789012:function:smoke";

    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource({", , false", "ROLLING, false, false", "CANARY, , true", "ROLLING, true, true"})
    void stagesApplyToAnotherStrategyOrEnabledAlarms(String strategy, Boolean alarms, boolean apply) {
        ecs.service.deploymentConfiguration(settings -> settings.strategy(strategy)
                .alarms(
                        alarms == null
                                ? null
                                : DeploymentAlarms.builder().enable(alarms).build()));

        assertThat(DeploymentStages.applyTo(ecs.service.build())).isEqualTo(apply);
    }

    @ParameterizedTest
    @CsvSource({
        "IN_PROGRESS, BAKE_TIME,    SUCCEEDED,       false, 0/2 running; stage BAKE_TIME",
        "IN_PROGRESS, SCALE_UP,     SUCCEEDED,       false, 0/2 running",
        "SUCCESSFUL,  BAKE_TIME,    SUCCEEDED,       false, 0/2 running",
        "IN_PROGRESS, PRE_SCALE_UP, AWAITING_ACTION, false, 0/2 running; waiting for pause hook h1 at stage PRE_SCALE_UP",
        "IN_PROGRESS, ,             IN_PROGRESS,     true,  0/2 running; waiting for hook smoke",
    })
    void saysWhatEcsIsPausingFor(String status, String stage, String hookStatus, boolean isLambda, String text) {
        ecs.serviceDeployment(deployment -> deployment
                .status(status)
                .lifecycleStage(stage)
                .lifecycleHookDetails(
                        hook -> hook.hookId("h1").status(hookStatus).targetArn(isLambda ? FUNCTION : null)));

        assertThat(ecs.textAt(10)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({
        "true,  nothing,             true",
        "false, nothing,             false",
        "true,  a pending task,      false",
        "true,  a placement failure, false",
        "true,  a known deployment,  false",
        "false, enough tasks,        true",
        "true,  a completion,        false",
        "true,  a draining task,     false",
    })
    void withoutAStageAPauseIsAssumedUnlessTasksAreMoving(boolean hasHook, String with, boolean paused) {
        List<DeploymentLifecycleHook> hooks =
                hasHook ? List.of(DeploymentLifecycleHook.builder().build()) : List.of();
        ecs.service.deploymentConfiguration(
                settings -> settings.strategy(hasHook ? "ROLLING" : "LINEAR").lifecycleHooks(hooks));
        ecs.oldDeployment(2);
        switch (with) {
            case "a pending task" -> ecs.pending(0);
            case "a placement failure" -> ecs.event(0, PreparedRollout.NO_INSTANCES);
            case "a known deployment" -> ecs.serviceDeployment(deployment -> deployment.status("IN_PROGRESS"));
            case "enough tasks" -> ecs.running(2, 0);
            case "a completion" -> ecs.ours.rolloutState("COMPLETED");
            case "a draining task" -> ecs.oldTask(0, "DEACTIVATING");
            default -> ecs.event(0, PreparedRollout.STARTED);
        }

        assertThat(ecs.textAt(10).contains("; ECS has yet to complete the deployment"))
                .isEqualTo(paused);
    }

    @ParameterizedTest
    @CsvSource({
        "errors, FAILED,    Stopped,         ALARM_TRIGGERED, 'alarm errors at stage BAKE_TIME: Stopped'",
        ",       TIMED_OUT, Stopped,         HOOK_FAILED,     'hook smoke at stage BAKE_TIME: Stopped'",
        ",       FAILED,    Circuit breaker, CIRCUIT_BREAKER, Circuit breaker",
        ",       SUCCEEDED, Stopped,         ROLLED_BACK,     Stopped",
        ",       SUCCEEDED, ,                ROLLED_BACK,     rollback_failed",
    })
    void aFailureNamesTheAlarmOrHookAndTheStage(
            String alarm, String hookStatus, String reason, Cause cause, String quote) {
        ServiceDeployment deployment = ServiceDeployment.builder()
                .status("ROLLBACK_FAILED")
                .statusReason(reason)
                .rollback(rollback -> rollback.reason(reason))
                .lifecycleStage("BAKE_TIME")
                .alarms(alarms ->
                        alarms.triggeredAlarmNames(Stream.ofNullable(alarm).toList()))
                .lifecycleHookDetails(hook -> hook.targetArn(FUNCTION).status(hookStatus))
                .build();

        assertThat(DeploymentStages.failure(deployment, Instant.EPOCH))
                .isEqualTo(Finding.ofEvent(cause, quote, Instant.EPOCH));
    }
}
