package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.Failure;
import software.amazon.awssdk.services.ecs.model.GetTaskProtectionResponse;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.TaskOutcome;

class TaskProtectionTest extends SimulatorTestBase {
    @Test
    void protectedTasksOutliveADeploymentUntilTheProtectionExpires() {
        String old = createSteady("").deployments().get(0).id();
        protect(runningArns(), true);

        update("taskDefinition: 'web:2'");
        pass(3600);

        assertThat(running()).hasSize(4);
        assertThat(primary().rolloutStateAsString()).isEqualTo("IN_PROGRESS");
        assertThat(service().deployments().get(1).desiredCount()).isZero();
        assertThat(events())
                .containsOnlyOnce("(service web, taskSet " + old
                        + ") was unable to scale in due to (reason 2 tasks under protection)");
        assertThat(await(() -> lastRollout().completedAt().isPresent())).isBetween(3600, 3700);
    }

    @Test
    void aLowerCountTakesUnprotectedTasksAndWaitsForTheRest() {
        createSteady("desiredCount: 3");
        List<String> kept = runningArns().subList(0, 2);
        protect(kept, true);

        update("desiredCount: 1");
        pass(600);
        assertThat(runningArns()).isEqualTo(kept);
        assertThat(account.steadySince("web")).isEmpty();

        protect(kept, false);
        assertThat(await(() -> account.steadySince("web").isPresent())).isLessThan(60);
    }

    @Test
    void aTaskCanProtectItselfAndTheExpiryCanBeRead() {
        account.behave(v1, launch -> TaskOutcome.runs().protectedFor(Duration.ofHours(48)));
        createSteady("desiredCount: 1");

        GetTaskProtectionResponse reply = ecs.getTaskProtection(
                request -> request.cluster("shop").tasks(runningArns().get(0), "unknown"));

        assertThat(reply.protectedTasks().get(0).expirationDate())
                .isEqualTo(running().get(0).startedAt().orElseThrow().plus(Duration.ofHours(48)));
        assertThat(reply.failures()).extracting(Failure::reason).containsExactly("MISSING");
    }

    @Test
    void deletingTheServiceStopsProtectedTasks() {
        createSteady("");
        protect(runningArns(), true);

        delete();

        assertThat(await(() -> account.tasksLeft() == 0)).isLessThan(60);
    }

    private List<String> runningArns() {
        return running().stream().map(TaskRecord::arn).toList();
    }

    private void protect(List<String> tasks, boolean enabled) {
        ecs.updateTaskProtection(request -> request.cluster("shop").tasks(tasks).protectionEnabled(enabled));
    }
}
