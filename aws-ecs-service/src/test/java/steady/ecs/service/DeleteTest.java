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
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.TaskOutcome;

/** A delete ends only when every task has stopped, and touches nobody else's. */
class DeleteTest {
    @AutoClose
    private final ServiceFixture shop = new ServiceFixture();

    @Test
    void endsOnlyWhenEveryTaskHasStopped() {
        shop.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        shop.running(ServiceFixture.BALANCED);

        assertThat(succeeded(shop.web.delete()).model()).isNull();

        assertThat(shop.ecs.tasksLeft()).isZero();
        assertThat(shop.live().get("status").asText()).isEqualTo("INACTIVE");
    }

    @Test
    void waitsForTheSlowestOfMoreTasksThanOneInvocationReads() {
        shop.ecs.behave(
                "shop:1",
                launch -> TaskOutcome.runs().stoppingFor(Duration.ofSeconds(launch.ordinal() == 1100 ? 110 : 5)));
        succeeded(shop.web.create(fargate("DesiredCount: 1300, Convergence: {WaitFor: 'ACCEPTED'}")));
        shop.ecs.advance(Duration.ofMinutes(15));

        succeeded(shop.web.delete());

        assertThat(shop.ecs.tasksLeft()).isZero();
    }

    @Test
    void stopsStragglersAndNobodyElsesTasks() {
        shop.call("CreateCluster", "{clusterName: 'other'}");
        succeeded(new ResourceDriver(ServiceFixture.HANDLERS, shop.ecs)
                .create(fargate("Cluster: 'other', TaskDefinition: 'shop:2'")));
        succeeded(new ResourceDriver(ServiceFixture.HANDLERS, shop.ecs)
                .create(fargate("ServiceName: 'web-2', TaskDefinition: 'shop:2'")));
        shop.ecs.behave("shop:1", launch -> TaskOutcome.runs().with(TaskOutcome.Quirk.OUTLIVES_ITS_SERVICE));
        shop.running("");

        succeeded(shop.web.delete());

        assertThat(shop.tasksOf("shop:1"))
                .hasSize(2)
                .allMatch(task ->
                        task.isStopped() && task.stoppedReason().equals(Optional.of("CloudFormation stack deletion")));
        assertThat(shop.ecs.tasks()).filteredOn(TaskRecord::isRunning).hasSize(4);
    }

    @Test
    void recordsTheTasksBeingDrainedInTags() {
        shop.running(ServiceFixture.BALANCED + ", DesiredCount: 10");

        shop.web.startDelete().step();

        assertThat(Json.items(shop.live().get("tags"))
                        .filter(tag -> tag.get("key").asText().startsWith("steady:phase_"))
                        .map(tag -> tag.get("value").asText()))
                .hasSize(2)
                .allMatch(value -> value.startsWith("drain_") && value.length() <= 256)
                .flatMap(value -> List.of(value.substring("drain_".length()).split("_")))
                .containsExactlyInAnyOrderElementsOf(
                        shop.tasksOf("shop:1").stream().map(TaskRecord::id).toList());
    }

    @Test
    void resumesOnAServiceThatIsAlreadyDraining() {
        shop.running(ServiceFixture.BALANCED);
        shop.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");

        succeeded(shop.web.delete());

        assertThat(shop.ecs.tasksLeft()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServiceThatIsGoneIsNotFoundToReadUpdateAndDelete(boolean clusterToo) {
        shop.running("");
        succeeded(shop.web.delete());
        if (clusterToo) {
            shop.call("DeleteCluster", "{cluster: 'prod'}");
        }

        failed(shop.web.read(), "NotFound");
        failed(shop.web.update(fargate("DesiredCount: 3")), "NotFound");
        failed(shop.web.delete(), "NotFound");
    }

    @Test
    void deletesAServiceTooNewForReadsToShow() {
        shop.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        shop.web.startCreate(fargate("")).step();

        succeeded(shop.web.delete());

        shop.ecs.advance(Duration.ofMinutes(5));
        assertThat(shop.ecs.tasksLeft()).isZero();
    }

    @Test
    void leavesAloneAServiceThatTakesTheNameMeanwhile() {
        shop.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        shop.running("");
        Operation delete = shop.web.startDelete();
        while (!shop.live().get("status").asText().equals("INACTIVE")) {
            delete.step();
        }
        new ResourceDriver(ServiceFixture.HANDLERS, shop.ecs)
                .startCreate(fargate("TaskDefinition: 'shop:2'"))
                .step();

        succeeded(delete.run());

        assertThat(shop.tasksOf("shop:1")).allMatch(TaskRecord::isStopped);
        assertThat(shop.tasksOf("shop:2")).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void leavesAloneASuccessorThatOnlyTheTaskListsShow() {
        shop.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        shop.running("");
        shop.ecs.setApiFaults(ApiFaults.none()
                .withStaleness(Duration.ofMinutes(5))
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        Operation delete = shop.web.startDelete();
        while (!shop.live().get("status").asText().equals("INACTIVE")) {
            delete.step();
        }
        new ResourceDriver(ServiceFixture.HANDLERS, shop.ecs)
                .startCreate(fargate("TaskDefinition: 'shop:2'"))
                .step();
        shop.ecs.injectNext("DescribeServices", 100, ApiFaults.Kind.STALE_READ);

        succeeded(delete.run());

        assertThat(shop.tasksOf("shop:2")).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void deletesAServiceThatReadsHideForLongerThanTheSecondLook() {
        shop.ecs.setApiFaults(ApiFaults.none()
                .withStaleness(Duration.ofSeconds(100))
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        shop.web.startCreate(fargate("")).step();
        Operation delete = shop.web.startDelete();
        do {
            shop.ecs.injectNext("DescribeServices", 1, ApiFaults.Kind.STALE_READ);
        } while (String.valueOf(delete.step().message()).contains("Making sure that the service is gone"));

        succeeded(delete.run());

        assertThat(shop.live().get("status").asText()).isEqualTo("INACTIVE");
        assertThat(shop.ecs.tasksLeft()).isZero();
    }

    @Test
    void waitsForTasksThatStaleListsOmit() {
        shop.ecs.behave("shop:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(2)));
        shop.ecs.setApiFaults(ApiFaults.none()
                .withStaleness(Duration.ofSeconds(45))
                .with(ApiFaults.Kind.STALE_READ, Double.MIN_VALUE));
        succeeded(shop.web.create(fargate("")));
        Operation delete = shop.web.startDelete();
        delete.step();
        shop.ecs.injectNext("ListTasks", 100, ApiFaults.Kind.STALE_READ);

        succeeded(delete.run());

        assertThat(shop.ecs.tasksLeft()).isZero();
    }

    @Test
    void aDrainThatNeverEndsFailsWithTheTasksLeftAndTheLastEvent() {
        shop.ecs.behave("shop:1", launch -> TaskOutcome.runs().drainingFor(Duration.ofDays(2)));
        shop.running(ServiceFixture.BALANCED);
        Operation delete = shop.web.startDelete();
        delete.step();
        shop.ecs.advance(Duration.ofMinutes(113));

        assertThat(failed(delete.run(), "NotStabilized"))
                .contains("is draining", "2 tasks to stop", "last event: (service web)");
    }

    @Test
    void anArnFromAnotherAccountDoesNotReachItsNamesakeHere() {
        shop.running("");

        failed(
                shop.web
                        .imported("arn:aws:ecs:us-east-1:999999999999:service/prod/web", fargate(""))
                        .delete(),
                "NotFound");

        assertThat(shop.writes()).isEmpty();
    }
}
