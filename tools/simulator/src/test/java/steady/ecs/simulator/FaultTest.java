package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskStopCode;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.TaskOutcome;

class FaultTest extends SimulatorTestBase {
    private static final int THREE_HOURS = 3 * 3600;

    static Stream<Arguments> everyFaultOnEveryKindOfService() {
        return Fault.ofRollouts().stream()
                .flatMap(fault -> Stream.of("desiredCount: 1", "desiredCount: 30, " + BALANCED, ON_EC2)
                        .map(kind -> Arguments.of(fault, kind)));
    }

    @ParameterizedTest
    @MethodSource("everyFaultOnEveryKindOfService")
    void onlyPermanentFaultsKeepACreateFromCompleting(Fault fault, String kind) {
        account.addInstances("shop", 3);
        account.inject(fault, kind.equals(ON_EC2) ? "bridged" : v1);
        create(kind);
        pass(THREE_HOURS);

        assertThat(lastRollout().completedAt().isEmpty()).isEqualTo(fault.doomed() && !fault.onlyOnUpdate());
        delete();
        pass(600);
        assertThat(account.tasksLeft()).isZero();
    }

    @ParameterizedTest
    @MethodSource("steady.ecs.simulator.scenario.Fault#ofRollouts")
    void onlyPermanentFaultsKeepAnUpdateFromCompletingAndGoingBackWorks(Fault fault) {
        createSteady(BALANCED);
        account.inject(fault, v2);
        update("taskDefinition: 'web:2'");
        pass(THREE_HOURS);

        assertThat(lastRollout().completedAt().isEmpty()).isEqualTo(fault.doomed());
        update("taskDefinition: 'web:1'");
        awaitSteady();
        assertThat(running()).extracting(TaskRecord::taskDefinition).containsExactly(v1, v1);
    }

    @ParameterizedTest
    @EnumSource(
            names = {"LATE_CAPACITY", "FAILING_PRE_DEPLOY_TASK", "HANGING_PRE_DEPLOY_TASK"},
            mode = EnumSource.Mode.EXCLUDE)
    void theDefaultBreakerDoesNotTripOnFaultsThatHealWithinMinutes(Fault fault) {
        account.inject(fault, v1);
        create("deploymentConfiguration: {deploymentCircuitBreaker: {enable: true}}");
        pass(THREE_HOURS);

        assertThat(lastRollout().completedAt().isEmpty()).isEqualTo(fault.doomed() && !fault.onlyOnUpdate());
        assertThat(Fault.named(fault.label())).contains(fault);
    }

    @Test
    void fargateGivesTheCauseOnTheTaskAndInAnEvent() {
        account.inject(Fault.MISSING_IMAGE, v1);
        create("desiredCount: 1");
        pass(180);
        Task task = describeTasks(DesiredStatus.STOPPED).get(0);

        assertThat(task.stopCode()).isEqualTo(TaskStopCode.TASK_FAILED_TO_START);
        assertThat(task.startedAt()).isNull();
        assertThat(task.stoppedReason())
                .startsWith("CannotPullContainerError")
                .contains(account.expectedInMessage(Fault.MISSING_IMAGE, v1));
        assertThat(events())
                .contains("(service web) was unable to place a task. Reason: " + task.stoppedReason() + ".");
    }

    @Test
    void ec2GivesTheCauseOnlyOnTheContainer() {
        account.addInstances("shop", 1);
        account.inject(Fault.MISSING_LOG_GROUP, "bridged");
        create(ON_EC2);
        pass(30);
        Task task = describeTasks(DesiredStatus.STOPPED).get(0);

        assertThat(task.stoppedReason()).isEqualTo("Task failed to start");
        assertThat(task.containers().get(0).reason()).contains("The specified log group does not exist.");
    }

    @Test
    void aCrashLeavesItsExitCodeBesideTheSidecarsOwn() {
        account.inject(Fault.OUT_OF_MEMORY, v1);
        create("desiredCount: 1");
        pass(75);
        Task task = describeTasks(DesiredStatus.STOPPED).get(0);

        assertThat(task.stopCode()).isEqualTo(TaskStopCode.ESSENTIAL_CONTAINER_EXITED);
        assertThat(task.containers()).extracting(Container::exitCode).containsExactly(137, 143);
        assertThat(task.containers().get(0).reason()).startsWith("OutOfMemoryError");
    }

    @Test
    void aFailingTargetOutlastsTheGracePeriodAndShowsOnlyInEventsAndTheStopReason() {
        account.inject(Fault.FAILING_TARGET_HEALTH, v1);
        create("desiredCount: 1, healthCheckGracePeriodSeconds: 200, " + BALANCED);
        pass(300);
        Task task = describeTasks(DesiredStatus.STOPPED).get(0);

        assertThat(Duration.between(task.startedAt(), task.stoppingAt()).toSeconds())
                .isBetween(200L, 205L);
        assertThat(task.stopCode()).isEqualTo(TaskStopCode.SERVICE_SCHEDULER_INITIATED);
        assertThat(task.healthStatus()).isEqualTo(HealthStatus.UNKNOWN);
        assertThat(task.stoppedReason()).isEqualTo("Task failed ELB health checks in (target-group arn:tg)");
        assertThat(events())
                .contains(
                        "(service web) (port 80) is unhealthy in (target-group arn:tg) due to (reason Health checks failed).");
    }

    @Test
    void aSlowRoleShowsOnlyAsAnEvent() {
        account.inject(Fault.SLOW_ROLE, v1);
        create("");
        pass(55);

        assertThat(account.tasks()).isEmpty();
        assertThat(events()).singleElement().asString().contains("ECS was unable to assume the role");
    }

    @Test
    void lateInstancesReallyJoin() {
        account.inject(Fault.LATE_INSTANCES, "bridged");
        createSteady(ON_EC2);

        assertThat(Duration.between(
                                lastRollout().startedAt(),
                                account.tasks().get(0).createdAt())
                        .toSeconds())
                .isBetween(300L, 340L);
    }

    @Test
    void anExitBeforeRunningHasACodeButNoStartAndCountsAsAFailedTask() {
        account.behave(v1, launch -> TaskOutcome.exitsBeforeRunning(127));
        create("desiredCount: 1");
        pass(45);
        Task task = describeTasks(DesiredStatus.STOPPED).get(0);

        assertThat(task.startedAt()).isNull();
        assertThat(task.containers().get(0).exitCode()).isEqualTo(127);
        assertThat(primary().failedTasks()).isEqualTo(1);
    }

    @Test
    void aTaskThatWillNotDrainKeepsItsServiceDraining() {
        account.behave(v1, launch -> TaskOutcome.runs().drainingFor(Duration.ofDays(2)));
        createSteady("");
        delete();
        account.advance(Duration.ofDays(1));

        assertThat(service().status()).isEqualTo("DRAINING");
    }

    @Test
    void guardDutysAgentStopsWithAReasonAndNoExitCodeWhileTheTaskRuns() {
        account.inject(Fault.UNPULLABLE_SIDECAR, v1);
        createSteady("desiredCount: 1");

        Container agent =
                describeTasks(DesiredStatus.RUNNING).get(0).containers().get(0);
        assertThat(agent.name()).startsWith("aws-guardduty-agent-");
        assertThat(agent.lastStatus()).isEqualTo("STOPPED");
        assertThat(agent.reason()).startsWith("CannotPullContainerError");
        assertThat(agent.exitCode()).isNull();
    }

    @Test
    void anUnhealthyProxyKeepsTheOtherContainersPending() {
        account.inject(Fault.UNHEALTHY_PROXY, v1);
        create("");
        pass(3600);

        assertThat(primary().pendingCount()).isEqualTo(2);
        assertThat(describeTasks(DesiredStatus.RUNNING).get(0).containers())
                .extracting(
                        container -> container.name() + " " + container.lastStatus() + " " + container.healthStatus())
                .containsExactly(
                        "ecs-service-connect-a1B2c3 RUNNING UNHEALTHY", "app PENDING UNKNOWN", "agent PENDING UNKNOWN");
    }

    @Test
    void aDependencyThatExitedKeepsTheOtherContainersPending() {
        account.behave(v1, launch -> TaskOutcome.heldUpByExit("agent", 1));
        create("");
        pass(3600);

        assertThat(describeTasks(DesiredStatus.RUNNING).get(0).containers())
                .extracting(container -> container.name() + " " + container.lastStatus() + " " + container.exitCode())
                .containsExactly("app PENDING null", "agent STOPPED 1");
    }

    @Test
    void managedInstancesRepeatsItsEventEveryFiveMinutesUntilCapacityComes() {
        account.inject(Fault.LATE_CAPACITY, "bridged");
        create(ON_EC2);

        assertThat(await(() -> !account.tasks().isEmpty())).isBetween(17 * 60, 18 * 60);
        assertThat(events())
                .filteredOn(event -> event.contains("UnfulfillableCapacity"))
                .hasSize(4);
    }

    @Test
    void protectedTasksHoldAnUpdateForTwoHours() {
        createSteady("");
        account.inject(Fault.PROTECTED_TASKS, v2);
        update("taskDefinition: 'web:2'");

        assertThat(await(() -> lastRollout().completedAt().isPresent())).isBetween(120 * 60, 122 * 60);
    }
}
