package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.scenario.TaskOutcome;

class ClusterDeleteTest {
    private static final String DRAIN = "OnDelete: 'DRAIN'";
    private static final String ON_FARGATE = "launchType: 'FARGATE'";
    private static final String ON_EC2 = "launchType: 'EC2'";

    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    @Test
    void endsOnlyWhenItsProvidersAreDetached() {
        fixture.existing("CapacityProviders: ['pool-a']");

        Reply reply = succeeded(fixture.prod.delete());

        assertThat((Object) reply.model()).isNull();
        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    @Test
    void byDefaultItFailsWithinTenMinutesNamingWhatIsInTheWayAndTouchesNothing() {
        fixture.existing("");
        fixture.ecs.addInstances("prod", 1);
        fixture.service("web", ON_FARGATE);
        String task = fixture.run(1, ON_FARGATE + ", startedBy: 'nightly'").get(0);

        assertThat(blocked())
                .contains(
                        "service web",
                        "standalone task " + task + " (started by nightly)",
                        "container instance i-",
                        "Delete the services first");

        assertThat(fixture.writes()).containsOnly("DeleteCluster");
        assertThat(fixture.ecs.tasks()).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void namesWhatIsInTheWayThoughTheLastListsComeBackEmpty() {
        fixture.existing("");
        String task = fixture.run(1, ON_FARGATE).get(0);
        fixture.ecs.after(
                Duration.ofMinutes(5), () -> fixture.ecs.injectNext("ListTasks", 1000, ApiFaults.Kind.SHORT_PAGE));

        assertThat(blocked()).contains("standalone task " + task);
    }

    @Test
    void suggestsDrainForInstancesThatStay() {
        fixture.existing("");
        fixture.ecs.addInstances("prod", 7);

        assertThat(blocked()).contains("container instances i-", "and 2 more", "OnDelete: DRAIN");
    }

    @Test
    void waitsForAJobThatFinishes() {
        fixture.existing("");
        fixture.ecs.behave("job:1", launch -> TaskOutcome.exits(0, Duration.ofMinutes(8)));
        fixture.run(1, ON_FARGATE);

        deleted();

        assertThat(fixture.writes()).containsOnly("DeleteCluster");
    }

    @Test
    void waitsAsLongAsItTakesForTheTasksOfADeletedService() {
        fixture.existing("");
        fixture.ecs.behave("job:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(14)));
        fixture.service("web", ON_FARGATE);
        fixture.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");

        assertThat(deleted()).isGreaterThan(Duration.ofMinutes(13));
    }

    @Test
    void waitsAsLongAsInstancesKeepLeaving() {
        fixture.existing("");
        List<String> instances = fixture.ecs.addInstances("prod", 2);
        fixture.ecs.after(Duration.ofMinutes(7), () -> fixture.ecs.terminateInstance(instances.get(0)));
        fixture.ecs.after(Duration.ofMinutes(14), () -> fixture.ecs.terminateInstance(instances.get(1)));

        deleted();

        assertThat(fixture.writes()).containsOnly("DeleteCluster");
    }

    @Test
    void waitsOutAnAttachmentUnderWay() {
        fixture.existing("");
        fixture.ecs.propagate(Propagation.CLUSTER_BUSY, Duration.ofMinutes(2));

        assertThat(deleted()).isGreaterThanOrEqualTo(Duration.ofMinutes(2));
    }

    @Test
    void givesUpOnAManagedInstancesProviderThatStays() {
        fixture.existing("");
        fixture.call("CreateCapacityProvider", "{name: 'managed', cluster: 'prod', managedInstancesProvider: {}}");
        Instant start = fixture.ecs.now();

        assertThat(failed(fixture.prod.delete(), "ResourceConflict")).contains("Managed Instances");
        assertThat(fixture.since(start)).isLessThan(Duration.ofMinutes(10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CapacityProviders: ['pool-a']"})
    void reachesAClusterWhoseCreateWasJustCancelled(String properties) {
        fixture.ecs.setApiFaults(
                ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1).withStaleness(Duration.ofMinutes(1)));
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.prod.startCreate(cluster(properties)).step();

        fixture.prod.delete();

        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    @Test
    void isNotEndedByAReadOfAnEarlierClusterOfItsName() {
        fixture.ecs.lagReads(Duration.ofSeconds(5));
        fixture.call("CreateCluster", "{clusterName: 'prod'}");
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.call("DeleteCluster", "{cluster: 'prod'}");
        fixture.ecs.advance(Duration.ofSeconds(20));
        fixture.prod.startCreate(cluster("CapacityProviders: ['pool-a']")).step();
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.ecs.listen(exchange -> {
            if (fixture.status().equals("DEPROVISIONING")) {
                fixture.ecs.lagReads(Duration.ofSeconds(70));
            }
        });

        succeeded(fixture.prod.delete());

        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    @Test
    void aLostReplyStillEndsInSuccess() {
        fixture.existing("");
        fixture.ecs.injectNext("DeleteCluster", 1, ApiFaults.Kind.LOST_REPLY);

        deleted();
    }

    @Test
    void leavesAClusterThatTookTheNameRightAfterwards() {
        fixture.existing("CapacityProviders: ['pool-a']");
        Operation delete = fixture.prod.startDelete();
        delete.step();
        fixture.ecs.advance(Duration.ofSeconds(30));
        fixture.call("CreateCluster", "{clusterName: 'prod'}");

        succeeded(delete.run());

        assertThat(fixture.status()).isEqualTo("ACTIVE");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void drainStopsTasksThenDrainsAndDeregistersInstances(double secondDeliveries) {
        fixture.existing(DRAIN + ", CapacityProviders: ['pool-a']");
        fixture.ecs.addInstances("prod", 2);
        fixture.run(2, ON_EC2);
        fixture.run(1, ON_FARGATE + ", group: 'service:impostor'");

        succeeded(
                fixture.prod.startDelete().deliveringTwice(1, secondDeliveries).run());

        assertThat(fixture.status()).isEqualTo("INACTIVE");
        assertThat(fixture.ecs.tasks())
                .hasSize(3)
                .allMatch(task ->
                        task.isStopped() && task.stoppedReason().orElseThrow().equals("CloudFormation stack deletion"));
        assertThat(fixture.writes())
                .containsSubsequence(
                        "StopTask", "UpdateContainerInstancesState", "DeregisterContainerInstance", "DeleteCluster");
        assertThat(EcsJson.calls(fixture.ecs, "DeregisterContainerInstance"))
                .noneMatch(call -> call.request().path("force").asBoolean());
    }

    @Test
    void drainClearsMoreThanAPageAndNotesEachIdOnceInShortTags() {
        fixture.existing(DRAIN);
        fixture.ecs.addInstances("prod", 120);
        List<String> tasks = fixture.run(110, ON_FARGATE);

        deleted();

        Map<String, String> phases = EcsJson.tagsOf(fixture.live());
        phases.keySet().removeIf(key -> !key.startsWith("steady:phase_"));
        assertThat(phases.values())
                .allMatch(value -> value.length() <= 256 && value.matches("(drain|terminate)(_[0-9a-fi-]+)+"));
        assertThat(idsAfter("drain", phases)).hasSize(120).doesNotHaveDuplicates();
        assertThat(idsAfter("terminate", phases))
                .hasSize(230)
                .doesNotHaveDuplicates()
                .containsAll(tasks);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void drainTouchesNothingWhileAServiceIsInTheWay(double shortPages) {
        fixture.existing(DRAIN);
        fixture.ecs.addInstances("prod", 1);
        fixture.service("web", ON_EC2);
        fixture.run(1, ON_EC2);
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.SHORT_PAGE, shortPages));

        assertThat(blocked()).contains("Delete the services first");

        assertThat(fixture.writes()).containsOnly("DeleteCluster");
    }

    @Test
    void aFailedDrainStopsTheDelete() {
        fixture.existing(DRAIN);
        fixture.ecs.addInstances("prod", 1);
        fixture.ecs.deny("ecs:UpdateContainerInstancesState");

        assertThat(failed(fixture.prod.delete(), "AccessDenied")).contains("UpdateContainerInstancesState");

        assertThat(fixture.writes()).doesNotContain("DeregisterContainerInstance");
        assertThat(fixture.status()).isEqualTo("ACTIVE");
    }

    @Test
    void anInstanceThatEcsWillNotDrainStopsTheDelete() {
        fixture.existing(DRAIN);
        String jammed = fixture.ecs.addInstances("prod", 3).get(1);
        fixture.ecs.failInstanceStateChanges(jammed, "INTERNAL_ERROR");

        assertThat(failed(fixture.prod.delete(), "GeneralServiceException"))
                .contains(jammed.substring(jammed.lastIndexOf('/') + 1), "INTERNAL_ERROR");

        assertThat(fixture.writes()).doesNotContain("DeregisterContainerInstance");
        assertThat(fixture.status()).isEqualTo("ACTIVE");
    }

    @Test
    void drainNeedsNoTagButItsOwn() {
        fixture.prod.typeConfiguration("{BookkeepingTags: false}");
        fixture.existing(DRAIN);
        fixture.run(1, ON_FARGATE);
        assertThat(fixture.prod.read().model().get("OnDelete").asText()).isEqualTo("DRAIN");

        deleted();

        assertThat(EcsJson.tagsOf(fixture.live())).isEqualTo(Map.of("steady:on-delete", "DRAIN"));
    }

    @Test
    void drainGoesOnWhenItsPhasesCannotBeNoted() {
        fixture.existing(DRAIN);
        fixture.run(1, ON_FARGATE);
        fixture.ecs.deny("ecs:TagResource");

        deleted();
    }

    @Test
    void theTemplatesOnDeleteHoldsForAnImportedCluster() {
        fixture.call("CreateCluster", "{clusterName: 'prod'}");
        fixture.run(1, ON_FARGATE);

        succeeded(fixture.prod
                .start(fixture.prod.prepared(
                        Request.delete(ClusterFixture.HANDLERS.type().name(), cluster(DRAIN))))
                .run());

        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void drainIsRefusedWhenItsTagIsDeniedOrHasNoRoom() {
        ObjectNode full = cluster(DRAIN);
        IntStream.range(0, 50)
                .forEach(key -> full.withArrayProperty("Tags").addObject().put("Key", "k" + key));
        assertThat(failed(fixture.prod.create(full), "InvalidRequest")).contains("no room for steady:on-delete");

        fixture.ecs.denyTagKeys(key -> key.startsWith("steady:"));
        failed(fixture.prod.create(cluster(DRAIN)), "AccessDenied");

        fixture.existing("");
        failed(fixture.prod.update(cluster(DRAIN)), "AccessDenied");
        succeeded(fixture.prod.rollBack());
    }

    /** Deletes the cluster, and says how long that took. */
    private Duration deleted() {
        Instant start = fixture.ecs.now();
        succeeded(fixture.prod.delete());
        assertThat(fixture.status()).isEqualTo("INACTIVE");
        assertThat(fixture.ecs.tasksLeft()).isZero();
        return fixture.since(start);
    }

    private String blocked() {
        Instant start = fixture.ecs.now();
        String message = failed(fixture.prod.delete(), "InvalidRequest");
        assertThat(fixture.since(start)).isLessThan(Duration.ofMinutes(10));
        assertThat(fixture.status()).isEqualTo("ACTIVE");
        return message;
    }

    private static List<String> idsAfter(String verb, Map<String, String> phases) {
        return phases.values().stream()
                .filter(value -> value.startsWith(verb))
                .flatMap(value -> Stream.of(value.split("_")).skip(1))
                .toList();
    }
}
