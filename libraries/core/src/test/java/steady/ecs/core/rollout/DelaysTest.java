package steady.ecs.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.rollout.PreparedRollout.STARTED;
import static steady.ecs.core.rollout.PreparedRollout.TARGET_GROUP;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Container;
import steady.ecs.core.diagnosis.Cause;

/** What ECS says of a rollout, or a pending task shows, without any task failing. */
class DelaysTest {
    private static final String NO_GROUP =
            "(service web) (port 80) is not healthy in target-group (%s) due to TARGET GROUP IS NOT FOUND";
    private static final String NO_PERMISSION =
            "(service web) IAM permissions policies have been misconfigured or changed, and ECS can no longer maintain your service";

    private final PreparedRollout ecs = new PreparedRollout();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            operations are being throttled. Will try again later.                       | SCHEDULER_THROTTLED
            is unable to consistently start tasks successfully.                         | LAUNCH_BACKOFF
            could not launch 3 tasks for deployment ecs-svc/2.                          | TASKS_NOT_LAUNCHED
            (port 80) is not healthy in target-group (tg-a) due to TARGET IS NOT FOUND  | TARGET_NOT_FOUND
            """)
    void aNoticeIsShownWhileWaitingAndNamedInAStall(String event, Cause cause) {
        ecs.event(5, "(service web) " + event);

        assertThat(ecs.textAt(1799)).startsWith("0/2 running; (service web) " + event.substring(0, 30));
        assertThat(((Verdict.Failed) ecs.pollAt(1800)).cause()).isEqualTo(cause);
        assertThat(ecs.state.strikes().total()).isZero();
    }

    @Test
    void aBackoffIsOverOnceTheTasksAreLaunched() {
        ecs.event(5, "(service web) is unable to consistently start tasks successfully.");
        ecs.pending(100);
        ecs.pending(100);

        assertThat(ecs.textAt(100)).isEqualTo("0/2 running, 2 pending");
    }

    @Test
    void aMissingTargetGroupFailsOnceNothingHasChangedForTheGrace() {
        ecs.behindALoadBalancer();
        ecs.running(2, 0);
        ecs.pollAt(0);
        ecs.event(50, NO_GROUP.formatted(TARGET_GROUP));

        ecs.assertChangesAt(230, "Blocked");
        assertThat(ecs.textAt(230)).startsWith("The service's target group does not exist");
    }

    @ParameterizedTest
    @CsvSource({"false, Blocked", "true, Waiting"})
    void aTargetGroupThatTheUpdateHasLeftDoesNot(boolean hasLeftIt, String outcome) {
        ecs.behindALoadBalancer();
        ecs.oldDeployment(2);
        ecs.event(50, NO_GROUP.formatted(hasLeftIt ? TARGET_GROUP.replace("tg-a", "tg-old") : TARGET_GROUP));

        assertThat(ecs.outcomeAt(1000)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"nothing, Blocked", "started, Waiting", "pending, Waiting", "draining, Waiting"})
    void aBrokenRoleFailsOnlyIfNothingHasMovedSince(String since, String outcome) {
        ecs.event(5, NO_PERMISSION);
        switch (since) {
            case "started" -> ecs.event(6, STARTED);
            case "pending" -> ecs.pending(6);
            case "draining" -> {
                ecs.oldDeployment(0);
                ecs.oldTask(6, "DEACTIVATING");
            }
            default -> {}
        }
        ecs.pollAt(10);

        assertThat(ecs.outcomeAt(1000)).isEqualTo(outcome);
    }

    @Test
    void theContainerThatHoldsUpAPendingTaskIsNamed() {
        ecs.pending(0)
                .containers(
                        Container.builder()
                                .name("migrate")
                                .lastStatus("STOPPED")
                                .exitCode(1)
                                .build(),
                        Container.builder().name("app").lastStatus("PENDING").build());

        assertThat(ecs.textAt(200)).contains("waiting for container \"migrate\"", "exit code 1");
        assertThat(ecs.textAt(2000)).contains("\"migrate\"", "exit code 1", "no progress for 30 min");
    }

    @Test
    void managedInstancesThatCannotBeLaunchedGetUntilTheStall() {
        ecs.capacity(0, false, false);
        ecs.event(
                5,
                "(service web) was unable to place a task. Reason: ResourceInitializationError: Unable to launch"
                        + " instance(s) for capacity provider pool. UnfulfillableCapacity: Unable to fulfill capacity");

        ecs.assertChangesAt(1800, "Blocked");
        assertThat(ecs.textAt(1800)).contains("more instance types");
    }
}
