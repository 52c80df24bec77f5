package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.scenario.LaggingReads;

/** A create adopts, and a delete or drain touches, only the stack's own cluster. */
class OtherPeoplesClustersTest {
    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    @ParameterizedTest
    @CsvSource({"DRAIN, true, 3", "DRAIN, false, 3", "WAIT, true, 0", "DRAIN, true, 0"})
    void aDeleteLeavesAClusterThatHasTakenTheNameMeanwhile(String onDelete, boolean tags, int tasks) {
        fixture.prod.typeConfiguration("{BookkeepingTags: " + tags + "}");
        fixture.existing("OnDelete: '" + onDelete + "'");

        assertASuccessorIsLeft(tasks);
    }

    @Test
    void anImportedClusterIsToldFromItsSuccessorToo() {
        fixture.call("CreateCluster", "{clusterName: 'prod'}");
        fixture.prod.imported("prod", cluster(""));

        assertASuccessorIsLeft(0);
    }

    @Test
    void aDrainLeavesASuccessorsTasksWhileReadsStillShowTheOldCluster() {
        fixture.existing("OnDelete: 'DRAIN'");
        fixture.ecs.lagReads(Duration.ofMinutes(5), LaggingReads.CLUSTERS);

        assertASuccessorIsLeft(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 300})
    void aDrainStopsNoTaskOfAServiceThatReadsDoNotShowYet(int lagSeconds) {
        fixture.existing("OnDelete: 'DRAIN'");
        fixture.ecs.lagReads(Duration.ofSeconds(lagSeconds), LaggingReads.CLUSTERS, LaggingReads.SERVICES);
        fixture.call(
                "CreateService",
                "{cluster: 'prod', serviceName: 'web', taskDefinition: 'job', desiredCount: 2, launchType: 'FARGATE',"
                        + " networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}}");
        fixture.ecs.advance(Duration.ofSeconds(5));

        assertThat(failed(fixture.prod.delete(), "InvalidRequest")).contains("service web");

        assertThat(fixture.writes()).containsOnly("DeleteCluster");
    }

    @ParameterizedTest
    @CsvSource({"tag, 0", "service, 0", "provider, 0", "tag, 300", "service, 300"})
    void withoutSteadysTagsAClusterThatIsNotNewIsNotAdopted(String sign, int lagSeconds) {
        fixture.ecs.lagReads(Duration.ofSeconds(lagSeconds));
        Operation create =
                fixture.prod.typeConfiguration("{BookkeepingTags: false}").startCreate(cluster(""));
        create.step();
        fixture.call(
                "CreateCluster",
                "{clusterName: 'prod'"
                        + switch (sign) {
                            case "tag" -> ", tags: [{key: 'owner', value: 'them'}]}";
                            case "provider" -> ", capacityProviders: ['FARGATE']}";
                            default -> "}";
                        });
        if (sign.equals("service")) {
            fixture.service("web", "launchType: 'FARGATE'");
        }

        failed(create.run(), "AlreadyExists");

        assertThat((Object) create.result().model()).isNull();
    }

    @Test
    void aCreateThatWasOnlyRefusedLeavesNothingToDelete() {
        Reply reply = fixture.prod.create(cluster("CapacityProviders: ['no-such-pool']"));

        failed(reply, "InvalidRequest");
        assertThat((Object) reply.model()).isNull();
    }

    @Test
    void anotherStacksClusterIsLeftWhenTheEventsCannotBeRead() {
        succeeded(new ResourceDriver(ClusterFixture.HANDLERS, fixture.ecs).create(cluster("")));
        fixture.prod.readings(Readings.DEFAULT.withLookUpsAllowed(false)).imported("prod", cluster(""));

        assertThat(failed(fixture.prod.delete(), "AccessDenied")).contains("another stack's", "DescribeStackEvents");
        assertThat(fixture.status()).isEqualTo("ACTIVE");

        succeeded(fixture.prod.readings(Readings.DEFAULT).delete());
    }

    @Test
    void anotherStacksClusterIsLeftWhenOursWasDeletedByHand() {
        fixture.existing("");
        fixture.call("DeleteCluster", "{cluster: 'prod'}");
        succeeded(new ResourceDriver(ClusterFixture.HANDLERS, fixture.ecs).create(cluster("")));

        failed(fixture.prod.delete(), "NotFound");

        assertThat(fixture.status()).isEqualTo("ACTIVE");
    }

    @Test
    void aCancelledCreateThatWasDeniedSteadysTagsIsStillDeleted() {
        fixture.ecs.denyTagKeys(key -> key.startsWith("steady:"));
        Operation create = fixture.prod.startCreate(cluster(""));
        while (fixture.live().isMissingNode()) {
            create.step();
        }

        succeeded(fixture.prod.undoCreate().orElseThrow());

        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    private void assertASuccessorIsLeft(int tasks) {
        String ours = fixture.run(1, "launchType: 'FARGATE'").get(0);
        Operation delete = fixture.prod.startDelete();
        delete.step();
        fixture.call("StopTask", "{cluster: 'prod', task: '" + ours + "'}");
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.call("DeleteCluster", "{cluster: 'prod'}");
        fixture.call("CreateCluster", "{clusterName: 'prod'}");
        fixture.run(tasks, "launchType: 'FARGATE'");

        succeeded(delete.run());

        assertThat(fixture.status()).isEqualTo("ACTIVE");
        assertThat(fixture.ecs.tasksLeft()).isEqualTo(tasks);
        assertThat(EcsJson.tagsOf(fixture.live())).isEmpty();
    }
}
