package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.DeploymentRolloutState;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.Failure;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskSet;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

class SchedulerTest extends SimulatorTestBase {
    private long count(Predicate<TaskRecord> filter) {
        return account.tasks().stream().filter(filter).count();
    }

    @Test
    void aFargateTaskRunsAfterHalfAMinuteAndIsHealthyFortySecondsLater() {
        create("desiredCount: 1");
        Set<String> seen = new LinkedHashSet<>();
        await(() -> {
            account.tasks().forEach(task -> seen.add(task.lastStatus()));
            return account.steadySince("web").isPresent();
        });
        Task task = describeTasks(DesiredStatus.RUNNING).get(0);

        assertThat(seen).containsExactly("PROVISIONING", "PENDING", "RUNNING");
        assertThat(Duration.between(task.createdAt(), task.startedAt()).toSeconds())
                .isBetween(20L, 35L);
        assertThat(Duration.between(
                                task.startedAt(), lastRollout().completedAt().orElseThrow())
                        .toSeconds())
                .isBetween(40L, 44L);
        assertThat(task.startedBy()).isEqualTo(primary().id());
        assertThat(task.group()).isEqualTo("service:web");
        assertThat(events()).startsWith("(service web) has reached a steady state.");
    }

    @ParameterizedTest
    @CsvSource({"4, 100, 200, 4, 8", "4, 50, 100, 2, 4", "3, 50, 150, 2, 4", "5, 100, 120, 5, 6", "1, 0, 100, 0, 1"})
    void aRolloutStaysWithinThePercentages(int desired, int minimum, int maximum, long fewest, long most) {
        createSteady("desiredCount: %d, deploymentConfiguration: {minimumHealthyPercent: %d, maximumPercent: %d}"
                .formatted(desired, minimum, maximum));
        update("taskDefinition: 'web:2'");
        TreeSet<Long> healthy = new TreeSet<>();
        TreeSet<Long> live = new TreeSet<>();
        await(() -> {
            healthy.add(count(TaskRecord::healthy));
            live.add(count(task -> task.stoppingAt().isEmpty()));
            return account.steadySince("web").isPresent();
        });

        assertThat(healthy.first()).isEqualTo(fewest);
        assertThat(live.last()).isEqualTo(most);
        assertThat(running())
                .hasSize(desired)
                .allMatch(task -> task.taskDefinition().equals(v2));
        assertThat(account.tasks()).hasSize(2 * desired);
    }

    @Test
    void percentagesWithNoRoomDeadlockWithOneEvent() {
        createSteady("desiredCount: 1, deploymentConfiguration: {minimumHealthyPercent: 50, maximumPercent: 150}");
        update("taskDefinition: 'web:2'");
        pass(3600);

        assertThat(primary().rolloutState()).isEqualTo(DeploymentRolloutState.IN_PROGRESS);
        assertThat(events())
                .filteredOn(event -> event.contains("unable to stop or start tasks"))
                .hasSize(1);
    }

    @Test
    void scalingMakesNoDeploymentAndEndsInANewSteadyState() {
        createSteady("");
        update("desiredCount: 5");
        pass(10);

        assertThat(primary().rolloutState()).isEqualTo(DeploymentRolloutState.COMPLETED);
        assertThat(service().pendingCount()).isEqualTo(3);
        awaitSteady();
        update("desiredCount: 1");
        awaitSteady();
        assertThat(account.rollouts("web")).hasSize(1);
        assertThat(events())
                .filteredOn(event -> event.endsWith("steady state."))
                .hasSize(3);
        assertThat(describeTasks(DesiredStatus.STOPPED))
                .hasSize(4)
                .allMatch(task -> task.stoppedReason().startsWith("Scaling activity initiated by"));
    }

    @Test
    void oldTasksDrainForTheDeregistrationDelayBeforeTheRolloutCompletes() {
        createSteady(BALANCED);
        update("taskDefinition: 'web:2'");
        pass(200);

        assertThat(service().deployments()).extracting(Deployment::status).containsExactly("PRIMARY", "DRAINING");
        assertThat(describeTasks(DesiredStatus.STOPPED))
                .extracting(Task::lastStatus)
                .containsOnly("DEACTIVATING");
        assertThat(await(() -> lastRollout().completedAt().isPresent())).isBetween(150, 230);
    }

    @Test
    void aServiceIsInactiveBeforeItsTasksStopAndTheyAreForgottenAnHourLater() {
        account.behave(v1, launch -> TaskOutcome.runs().stoppingFor(Duration.ofSeconds(100)));
        createSteady("");
        String task = running().get(0).arn();
        delete();
        pass(30);

        assertThat(service().status()).isEqualTo("INACTIVE");
        assertThat(account.tasksLeft()).isEqualTo(2);
        pass(3600);
        assertThat(describeTasks(DesiredStatus.STOPPED)).hasSize(2);
        pass(200);
        assertThat(ecs.describeTasks(request -> request.cluster("shop").tasks(task))
                        .failures())
                .extracting(Failure::reason)
                .containsExactly("MISSING");
    }

    @Test
    void aTaskThatOutlivesItsServiceRunsUntilSomeoneStopsIt() {
        account.behave(v1, launch -> TaskOutcome.runs().with(TaskOutcome.Flag.OUTLIVES_ITS_SERVICE));
        createSteady("desiredCount: 1");
        delete();
        pass(600);

        assertThat(service().status()).isEqualTo("INACTIVE");
        String task = ecs.listTasks(request -> request.cluster("shop").serviceName("web"))
                .taskArns()
                .get(0);
        Task stopping = ecs.stopTask(
                        request -> request.cluster("shop").task(task).reason("Gone"))
                .task();
        assertThat(List.of(stopping.lastStatus(), stopping.desiredStatus(), stopping.stoppedReason()))
                .containsExactly("RUNNING", "STOPPED", "Gone");
        pass(60);
        assertThat(account.tasksLeft()).isZero();
    }

    @Test
    void listTasksFollowsItsFilterRules() {
        createSteady("desiredCount: 120");
        String id = primary().id();

        assertThat(ecs.listTasksPaginator(request -> request.cluster("shop").startedBy(id)).stream()
                        .map(page -> page.taskArns().size()))
                .containsExactly(100, 20);
        assertThat(ecs.listTasks(request -> request.cluster("shop").desiredStatus(DesiredStatus.PENDING))
                        .taskArns())
                .isEmpty();
        assertThat(describeTasks(DesiredStatus.RUNNING).stream()
                        .map(Task::createdAt)
                        .toList())
                .isNotEqualTo(account.tasks().stream()
                        .limit(100)
                        .map(TaskRecord::createdAt)
                        .toList());
        assertInvalid(
                () -> ecs.listTasks(
                        request -> request.cluster("shop").startedBy(id).serviceName("web")),
                "cannot specify startedBy with other arguments");
        assertInvalid(() -> ecs.describeTasks(request -> request.cluster("shop").tasks(List.of())), "cannot be empty");
    }

    @Test
    void aStrategyFillsItsBaseAndThenSharesByWeight() {
        putProviders(
                "capacityProviders: ['FARGATE', 'FARGATE_SPOT'], defaultCapacityProviderStrategy: [{capacityProvider: 'FARGATE', base: 2, weight: 1}, {capacityProvider: 'FARGATE_SPOT', weight: 3}]");

        assertThat(createSteady("launchType: null, desiredCount: 10").capacityProviderStrategy())
                .hasSize(2);
        assertThat(count(task -> task.capacityProvider().equals(Optional.of("FARGATE"))))
                .isEqualTo(4);
    }

    @Test
    void anUnhealthyTaskOfASettledServiceStaysUntilItsReplacementIsHealthy() {
        account.behave(
                v1,
                launch -> launch.ordinal() == 0
                        ? TaskOutcome.turnsUnhealthy(TaskOutcome.Check.CONTAINER, Duration.ofMinutes(5))
                        : TaskOutcome.runs());
        createSteady("desiredCount: 1");
        await(() -> account.tasks().size() == 2);

        assertThat(describeTasks(DesiredStatus.RUNNING))
                .extracting(Task::healthStatus)
                .contains(HealthStatus.UNHEALTHY);
        assertThat(events().get(0)).endsWith("Amazon ECS replaced 1 tasks due to an unhealthy status.");
        awaitSteady();
        assertThat(account.tasks().get(0).stoppedReason()).contains("Task failed container health checks");
        assertThat(account.tasks().get(0).stoppingAt().orElseThrow())
                .isAfter(account.tasks().get(1).startedAt().orElseThrow());
    }

    @Test
    void aChangedBehaviourDoesNotAffectRunningTasks() {
        createSteady("");
        account.inject(Fault.CRASH_LOOP, v1);
        update("desiredCount: 4");
        pass(3600);

        assertThat(account.tasks().subList(0, 2)).allMatch(TaskRecord::isRunning);
        assertThat(account.steadySince("web")).isEmpty();
        assertThat(events()).hasSize(100);
        account.heal(v1);
        awaitSteady();
        assertThat(running()).hasSize(4);
    }

    @Test
    void aSidecarExitsWithoutStoppingItsTask() {
        account.behave(v1, launch -> TaskOutcome.sidecarExits(3, Duration.ofSeconds(5)));
        createSteady("desiredCount: 1");

        assertThat(describeTasks(DesiredStatus.RUNNING).get(0).containers())
                .extracting(Container::exitCode)
                .containsExactly(null, 3);
    }

    @Test
    void fiveThousandTasksRollAtFiveHundredAMinute() {
        create("desiredCount: 5000");
        pass(300);
        assertThat(account.tasksLeft()).isBetween(2200, 2400);

        pass(600);
        update("taskDefinition: 'web:2'");
        pass(900);
        assertThat(lastRollout().status()).isEqualTo("SUCCESSFUL");
        assertThat(account.tasksLeft()).isEqualTo(5000);
    }

    @Test
    void theSameSeedGivesTheSameHistory() {
        assertThat(history(1)).isEqualTo(history(1)).isNotEqualTo(history(2));
    }

    private List<TaskRecord> history(long seed) {
        Account other = server.newAccount(seed);
        other.assumeExternalResources();
        other.inject(Fault.CRASH_LOOP, "web:1");
        other.call("CreateService", json("serviceName: 'web', taskDefinition: 'web:1', desiredCount: 3"));
        other.advance(Duration.ofMinutes(5));
        return other.tasks();
    }

    @Test
    void aNewDeploymentWantsNoTasksUntilTheSchedulerHasSeenIt() {
        createSteady("");

        assertThat(update("taskDefinition: 'web:2'").deployments().get(0).desiredCount())
                .isZero();
        pass(5);
        assertThat(primary().desiredCount()).isEqualTo(2);
    }

    @Test
    void aTaskSetLooksSteadyAtItsOldCountUntilTheSchedulerHasSeenTheNewOne() {
        createSteady("deploymentController: {type: 'CODE_DEPLOY'}, " + BALANCED);

        TaskSet unchanged = update("desiredCount: 3").taskSets().get(0);
        assertThat(unchanged.computedDesiredCount()).isEqualTo(2);
        assertThat(unchanged.stabilityStatusAsString()).isEqualTo("STEADY_STATE");
        pass(5);
        assertThat(service().taskSets().get(0).stabilityStatusAsString()).isEqualTo("STABILIZING");
    }
}
