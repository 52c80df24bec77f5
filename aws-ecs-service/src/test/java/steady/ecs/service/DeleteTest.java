package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.LaggingReads;
import steady.ecs.simulator.scenario.TaskOutcome;

/** A delete ends only when every task has stopped, and touches nobody else's. */
class DeleteTest {
    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @Test
    void endsOnlyWhenEveryTaskHasStopped() {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        fixture.running(ServiceFixture.BALANCED);

        assertThat(succeeded(fixture.web.delete()).model()).isNull();

        assertThat(fixture.ecs.tasksLeft()).isZero();
        assertThat(fixture.live().get("status").asText()).isEqualTo("INACTIVE");
    }

    @Test
    void waitsForTheSlowestOfMoreTasksThanOneInvocationReads() {
        fixture.ecs.behave(
                "shop:1",
                launch -> TaskOutcome.runs().stoppingFor(Duration.ofSeconds(launch.ordinal() == 1100 ? 110 : 5)));
        succeeded(fixture.web.create(fargate("DesiredCount: 1300, Convergence: {WaitFor: 'ACCEPTED'}")));
        fixture.ecs.advance(Duration.ofMinutes(15));

        succeeded(fixture.web.delete());

        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void stopsTasksThatEcsMissedAndNobodyElses() {
        fixture.call("CreateCluster", "{clusterName: 'other'}");
        succeeded(new ResourceDriver(ServiceFixture.HANDLERS, fixture.ecs)
                .create(fargate("Cluster: 'other', TaskDefinition: 'shop:2'")));
        succeeded(new ResourceDriver(ServiceFixture.HANDLERS, fixture.ecs)
                .create(fargate("ServiceName: 'web-2', TaskDefinition: 'shop:2'")));
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().with(TaskOutcome.Flag.OUTLIVES_ITS_SERVICE));
        fixture.running("");

        succeeded(fixture.web.delete());

        assertThat(fixture.tasksOf("shop:1"))
                .hasSize(2)
                .allMatch(task ->
                        task.isStopped() && task.stoppedReason().equals(Optional.of("CloudFormation stack deletion")));
        assertThat(fixture.ecs.tasks()).filteredOn(TaskRecord::isRunning).hasSize(4);
    }

    @Test
    void recordsTheTasksBeingDrainedInTags() {
        fixture.running(ServiceFixture.BALANCED + ", DesiredCount: 10");

        fixture.web.startDelete().step();

        assertThat(fixture.live()
                        .get("tags")
                        .valueStream()
                        .filter(tag -> tag.get("key").asText().startsWith("steady:phase_"))
                        .map(tag -> tag.get("value").asText()))
                .hasSize(2)
                .allMatch(value -> value.startsWith("drain_") && value.length() <= 256)
                .flatMap(value -> List.of(value.substring("drain_".length()).split("_")))
                .containsExactlyInAnyOrderElementsOf(
                        fixture.tasksOf("shop:1").stream().map(TaskRecord::id).toList());
    }

    @Test
    void resumesOnAServiceThatIsAlreadyDraining() {
        fixture.running(ServiceFixture.BALANCED);
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");

        succeeded(fixture.web.delete());

        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServiceThatIsGoneIsNotFoundToReadUpdateAndDelete(boolean clusterToo) {
        fixture.running("");
        succeeded(fixture.web.delete());
        if (clusterToo) {
            fixture.call("DeleteCluster", "{cluster: 'prod'}");
        }

        failed(fixture.web.read(), "NotFound");
        failed(fixture.web.update(fargate("DesiredCount: 3")), "NotFound");
        failed(fixture.web.delete(), "NotFound");
    }

    @Test
    void deletesAServiceTooNewForReadsToShow() {
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        fixture.web.startCreate(fargate("")).step();

        succeeded(fixture.web.delete());

        fixture.ecs.advance(Duration.ofMinutes(5));
        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void leavesAloneAServiceThatTakesTheNameMeanwhile() {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        fixture.running("");
        Operation delete = fixture.web.startDelete();
        while (!fixture.live().get("status").asText().equals("INACTIVE")) {
            delete.step();
        }
        new ResourceDriver(ServiceFixture.HANDLERS, fixture.ecs)
                .startCreate(fargate("TaskDefinition: 'shop:2'"))
                .step();

        succeeded(delete.run());

        assertThat(fixture.tasksOf("shop:1")).allMatch(TaskRecord::isStopped);
        assertThat(fixture.tasksOf("shop:2")).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void leavesAloneASuccessorWhileReadsShowAServiceThatAnotherDeliveryHasDeleted() {
        fixture.ecs.lagReads(Duration.ofMinutes(5), LaggingReads.SERVICES);
        fixture.web.startCreate(fargate("DesiredCount: 0")).step();
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");
        Operation delete = fixture.web.startDelete();
        delete.step();
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.call("CreateService", """
                {cluster: 'prod', serviceName: 'web', taskDefinition: 'shop:2', desiredCount: 2, launchType: 'FARGATE',
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}}""");

        succeeded(delete.run());

        assertThat(fixture.calls("DeleteService")).isEmpty();
        assertThat(fixture.calls("StopTask")).isEmpty();
        assertThat(fixture.runningTasks()).hasSize(2);
    }

    @Test
    void leavesAloneASuccessorThatOnlyTheTaskListsShow() {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        fixture.running("");
        fixture.ecs.setApiFaults(ApiFaults.none()
                .withStaleness(Duration.ofMinutes(5))
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        Operation delete = fixture.web.startDelete();
        while (!fixture.live().get("status").asText().equals("INACTIVE")) {
            delete.step();
        }
        new ResourceDriver(ServiceFixture.HANDLERS, fixture.ecs)
                .startCreate(fargate("TaskDefinition: 'shop:2'"))
                .step();
        fixture.ecs.injectNext("DescribeServices", 100, ApiFaults.Kind.STALE_READ);

        succeeded(delete.run());

        assertThat(fixture.tasksOf("shop:2")).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void deletesAServiceThatReadsHideForLongerThanTheSecondLook() {
        fixture.ecs.setApiFaults(ApiFaults.none()
                .withStaleness(Duration.ofSeconds(100))
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        fixture.web.startCreate(fargate("")).step();
        Operation delete = fixture.web.startDelete();
        do {
            fixture.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.STALE_READ);
        } while (String.valueOf(delete.step().message()).contains("Making sure that the service is gone"));

        succeeded(delete.run());

        assertThat(fixture.live().get("status").asText()).isEqualTo("INACTIVE");
        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void waitsForTasksThatStaleListsOmit() {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        fixture.ecs.setApiFaults(ApiFaults.none()
                .withStaleness(Duration.ofSeconds(45))
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        succeeded(fixture.web.create(fargate("")));
        Operation delete = fixture.web.startDelete();
        delete.step();
        fixture.ecs.injectNext("ListTasks", 100, ApiFaults.Kind.STALE_READ);

        succeeded(delete.run());

        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void aDrainThatNeverEndsFailsWithTheTasksLeftAndTheLastEvent() {
        fixture.ecs.behave("shop:1", launch -> TaskOutcome.runs().drainingFor(Duration.ofDays(2)));
        fixture.running(ServiceFixture.BALANCED);
        Operation delete = fixture.web.startDelete();
        delete.step();
        fixture.ecs.advance(Duration.ofMinutes(113));

        assertThat(failed(delete.run(), "NotStabilized"))
                .contains("is draining", "2 tasks to stop", "last event: (service web)");
    }

    @Test
    void anArnFromAnotherAccountDoesNotReachItsNamesakeHere() {
        fixture.running("");

        failed(
                fixture.web
                        .imported("arn:aws:ecs:us-east-1:999999999999:service/prod/web", fargate(""))
                        .delete(),
                "NotFound");

        assertThat(fixture.writes()).isEmpty();
    }
}
