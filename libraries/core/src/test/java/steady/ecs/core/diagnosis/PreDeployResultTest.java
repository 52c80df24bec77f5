package steady.ecs.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.ContainerOverride;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.model.PreDeployTasks;

class PreDeployResultTest {
    private static final Instant LAUNCH = Instant.parse("2026-01-01T00:00:00Z");
    private static final String EXITED = "Essential container in task exited";

    /** Each container is written as its exit code, or - for none, with r after it if it has a runtime id. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', nullValues = "none", textBlock = """
            true  | EssentialContainerExited | EXITED                          | 0r   | 143r | succeeded
            true  | EssentialContainerExited | EXITED                          | 0r   | 1r   | succeeded
            false | EssentialContainerExited | EXITED                          | 0r   | -    | succeeded
            true  | none                     | none                            | 0r   | 0r   | succeeded
            true  | EssentialContainerExited | EXITED                          | 3r   | 1r   | failed container-exited app exit code 3
            true  | EssentialContainerExited | EXITED                          | 143r | 2r   | failed container-exited proxy exit code 2
            true  | EssentialContainerExited | EXITED                          | 143r | 0r   | failed pre-deploy-interrupted app another
            true  | EssentialContainerExited | EXITED                          | 137r | 0r   | failed container-exited app exit code 137
            true  | EssentialContainerExited | EXITED                          | -r   | 0r   | failed pre-deploy-outcome-unknown app
            true  | UserInitiated            | Task stopped by user            | 0r   | 0r   | failed pre-deploy-interrupted app Task stopped
            false | UserInitiated            | Task stopped by user            | -    | -    | failed pre-deploy-interrupted
            true  | SpotInterruption         | Your Spot Task was interrupted. | 0r   | 0r   | failed pre-deploy-interrupted
            false | SpotInterruption         | Your Spot Task was interrupted. | -    | -    | never pre-deploy-interrupted
            false | none                     | Host EC2 (instance i) stopped   | -    | -    | failed pre-deploy-interrupted
            false | none                     | Something new                   | -    | -    | failed pre-deploy-outcome-unknown
            true  | UserInitiated            | TIMEOUT                         | 0r   | 0r   | failed pre-deploy-timed-out app still running after 90 s
            false | UserInitiated            | TIMEOUT                         | -    | -    | failed pre-deploy-timed-out app not started
            false | TaskFailedToStart        | CannotPull: not found           | -    | -    | never image-not-found
            false | TaskFailedToStart        | Something new                   | -    | -    | never unrecognised
            false | TaskFailedToStart        | CannotPull: not found           | -r   | -    | failed image-not-found
            false | TaskFailedToStart        | CannotPull: not found           | 0r   | -    | failed image-not-found
            false | TaskFailedToStart        | CannotPull: not found           | 143r | -    | failed image-not-found
            """)
    void onlyAnExitOfItsOwnWithZeroSucceedsAndOnlyACommandThatCannotHaveBegunMayRunAgain(
            boolean started, String stopCode, String reason, String app, String proxy, String expected) {
        String words = reason == null
                ? null
                : reason.replace("EXITED", EXITED).replace("TIMEOUT", PreDeployTasks.TIMEOUT_REASON);
        Task task = stopped(stopCode, words, container("app", app), container("proxy", proxy)).toBuilder()
                .startedAt(started ? LAUNCH.plusSeconds(30) : null)
                .build();

        assertThat(resultOf(task)).startsWith(expected);
    }

    @Test
    void aContainerThatCouldNotBeStartedOrGaveUpWaitingNeverBegan() {
        Container unstartable = container("app", "-r").toBuilder()
                .reason("CannotStartContainerError: executable file not found")
                .build();
        Container waiter = container("app", "143").toBuilder()
                .reason("container ordering dependency [init] did not exit successfully")
                .build();

        assertThat(resultOf(stopped("TaskFailedToStart", "Task failed to start", unstartable)))
                .startsWith("never entry-point-not-found");
        assertThat(resultOf(stopped("TaskFailedToStart", "Task failed to start", waiter, container("init", "1r"))))
                .startsWith("never dependency-unmet init");
    }

    @Test
    void anExitCodeDecidesNothingUntilTheTaskHasStopped() {
        Task stopping = stopped("EssentialContainerExited", EXITED, container("app", "0r")).toBuilder()
                .lastStatus("DEPROVISIONING")
                .build();

        assertThat(PreDeployResult.of(stopping, Optional.empty(), LAUNCH)).isEqualTo(new PreDeployResult.Unfinished());
    }

    private static String resultOf(Task task) {
        PreDeployResult result = PreDeployResult.of(task, Optional.empty(), LAUNCH);
        String kind = result instanceof PreDeployResult.NeverBegan ? "never " : "failed ";
        return result.failure()
                .map(finding -> kind + finding.cause().code() + " "
                        + finding.task().orElseThrow().container() + " " + finding.quote())
                .orElse(result instanceof PreDeployResult.Succeeded ? "succeeded" : "unfinished");
    }

    private static Container container(String name, String state) {
        return Container.builder()
                .name(name)
                .exitCode(state.startsWith("-") ? null : Integer.valueOf(state.replace("r", "")))
                .runtimeId(state.endsWith("r") ? "id" : null)
                .build();
    }

    private static Task stopped(String stopCode, String reason, Container... containers) {
        ContainerOverride marks = ContainerOverride.builder()
                .name("app")
                .environment(
                        variable -> variable.name("STEADY_PRE_DEPLOY").value("run"),
                        variable -> variable.name("STEADY_PRE_DEPLOY_TIMEOUT_SECONDS")
                                .value("90"))
                .build();
        return Task.builder()
                .taskArn("arn:aws:ecs:us-east-1:123456789012:task/prod/abc")
                .overrides(overrides -> overrides.containerOverrides(marks))
                .lastStatus("STOPPED")
                .createdAt(LAUNCH)
                .stoppedAt(LAUNCH.plusSeconds(200))
                .stopCode(stopCode)
                .stoppedReason(reason)
                .containers(containers)
                .build();
    }
}
