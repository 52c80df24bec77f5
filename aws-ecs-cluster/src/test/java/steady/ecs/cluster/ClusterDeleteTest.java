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
    private final ClusterFixture site = new ClusterFixture();

    @Test
    void endsOnlyWhenItsProvidersAreDetached() {
        site.existing("CapacityProviders: ['pool-a']");

        Reply reply = succeeded(site.prod.delete());

        assertThat((Object) reply.model()).isNull();
        assertThat(site.status()).isEqualTo("INACTIVE");
    }

    @Test
    void byDefaultItFailsWithinTenMinutesNamingWhatIsInTheWayAndTouchesNothing() {
        site.existing("");
        site.ecs.addInstances("prod", 1);
        site.service("web", ON_FARGATE);
        String task = site.run(1, ON_FARGATE + ", startedBy: 'nightly'").get(0);

        assertThat(blocked())
                .contains(
                        "service web",
                        "standalone task " + task + " (started by nightly)",
                        "container instance i-",
                        "Delete the services first");

        assertThat(site.writes()).containsOnly("DeleteCluster");
        assertThat(site.ecs.tasks()).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void namesWhatIsInTheWayThoughTheLastListsComeBackEmpty() {
        site.existing("");
        String task = site.run(1, ON_FARGATE).get(0);
        site.ecs.after(Duration.ofMinutes(5), () -> site.ecs.injectNext("ListTasks", 1000, ApiFaults.Kind.SHORT_PAGE));

        assertThat(blocked()).contains("standalone task " + task);
    }

    @Test
    void suggestsDrainForInstancesThatStay() {
        site.existing("");
        site.ecs.addInstances("prod", 7);

        assertThat(blocked()).contains("container instances i-", "and 2 more", "OnDelete: DRAIN");
    }

    @Test
    void waitsForAJobThatFinishes() {
        site.existing("");
        site.ecs.behave("job:1", launch -> TaskOutcome.exits(0, Duration.ofMinutes(8)));
        site.run(1, ON_FARGATE);

        deleted();

        assertThat(site.writes()).containsOnly("DeleteCluster");
    }

    @Test
    void waitsAsLongAsItTakesForTheTasksOfADeletedService() {
        site.existing("");
        site.ecs.behave("job:1", launch -> TaskOutcome.runs().stoppingFor(Duration.ofMinutes(14)));
        site.service("web", ON_FARGATE);
        site.call("DeleteService", "{cluster: 'prod', service: 'web', force: true}");

        assertThat(deleted()).isGreaterThan(Duration.ofMinutes(13));
    }

    @Test
    void waitsAsLongAsInstancesKeepLeaving() {
        site.existing("");
        List<String> instances = site.ecs.addInstances("prod", 2);
        site.ecs.after(Duration.ofMinutes(7), () -> site.ecs.terminateInstance(instances.get(0)));
        site.ecs.after(Duration.ofMinutes(14), () -> site.ecs.terminateInstance(instances.get(1)));

        deleted();

        assertThat(site.writes()).containsOnly("DeleteCluster");
    }

    @Test
    void waitsOutAnAttachmentUnderWay() {
        site.existing("");
        site.ecs.propagate(Propagation.CLUSTER_BUSY, Duration.ofMinutes(2));

        assertThat(deleted()).isGreaterThanOrEqualTo(Duration.ofMinutes(2));
    }

    @Test
    void givesUpOnAManagedInstancesProviderThatStays() {
        site.existing("");
        site.call("CreateCapacityProvider", "{name: 'managed', cluster: 'prod', managedInstancesProvider: {}}");
        Instant start = site.ecs.now();

        assertThat(failed(site.prod.delete(), "ResourceConflict")).contains("Managed Instances");
        assertThat(site.since(start)).isLessThan(Duration.ofMinutes(10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CapacityProviders: ['pool-a']"})
    void reachesAClusterWhoseCreateWasJustCancelled(String properties) {
        site.ecs.setApiFaults(
                ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1).withStaleness(Duration.ofMinutes(1)));
        site.ecs.advance(Duration.ofMinutes(1));
        site.prod.startCreate(cluster(properties)).step();

        site.prod.delete();

        assertThat(site.status()).isEqualTo("INACTIVE");
    }

    @Test
    void aLostReplyStillEndsInSuccess() {
        site.existing("");
        site.ecs.loseNextReply("DeleteCluster");

        deleted();
    }

    @Test
    void leavesAClusterThatTookTheNameRightAfterwards() {
        site.existing("CapacityProviders: ['pool-a']");
        Operation delete = site.prod.startDelete();
        delete.step();
        site.ecs.advance(Duration.ofSeconds(30));
        site.call("CreateCluster", "{clusterName: 'prod'}");

        succeeded(delete.run());

        assertThat(site.status()).isEqualTo("ACTIVE");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void drainStopsTasksThenDrainsAndDeregistersInstances(double secondDeliveries) {
        site.existing(DRAIN + ", CapacityProviders: ['pool-a']");
        site.ecs.addInstances("prod", 2);
        site.run(2, ON_EC2);
        site.run(1, ON_FARGATE + ", group: 'service:impostor'");

        succeeded(site.prod.startDelete().deliveringTwice(1, secondDeliveries).run());

        assertThat(site.status()).isEqualTo("INACTIVE");
        assertThat(site.ecs.tasks())
                .hasSize(3)
                .allMatch(task ->
                        task.isStopped() && task.stoppedReason().orElseThrow().equals("CloudFormation stack deletion"));
        assertThat(site.writes())
                .containsSubsequence(
                        "StopTask", "UpdateContainerInstancesState", "DeregisterContainerInstance", "DeleteCluster");
        assertThat(EcsJson.calls(site.ecs, "DeregisterContainerInstance"))
                .noneMatch(call -> call.request().path("force").asBoolean());
    }

    @Test
    void drainClearsMoreThanAPageAndNotesEachIdOnceInShortTags() {
        site.existing(DRAIN);
        site.ecs.addInstances("prod", 120);
        List<String> tasks = site.run(110, ON_FARGATE);

        deleted();

        Map<String, String> phases = EcsJson.tagsOf(site.live());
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
        site.existing(DRAIN);
        site.ecs.addInstances("prod", 1);
        site.service("web", ON_EC2);
        site.run(1, ON_EC2);
        site.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.SHORT_PAGE, shortPages));

        assertThat(blocked()).contains("Delete the services first");

        assertThat(site.writes()).containsOnly("DeleteCluster");
    }

    @Test
    void aFailedDrainStopsTheDelete() {
        site.existing(DRAIN);
        site.ecs.addInstances("prod", 1);
        site.ecs.deny("ecs:UpdateContainerInstancesState");

        assertThat(failed(site.prod.delete(), "AccessDenied")).contains("UpdateContainerInstancesState");

        assertThat(site.writes()).doesNotContain("DeregisterContainerInstance");
        assertThat(site.status()).isEqualTo("ACTIVE");
    }

    @Test
    void anInstanceThatEcsWillNotDrainStopsTheDelete() {
        site.existing(DRAIN);
        String jammed = site.ecs.addInstances("prod", 3).get(1);
        site.ecs.jamInstance(jammed, "INTERNAL_ERROR");

        assertThat(failed(site.prod.delete(), "GeneralServiceException"))
                .contains(jammed.substring(jammed.lastIndexOf('/') + 1), "INTERNAL_ERROR");

        assertThat(site.writes()).doesNotContain("DeregisterContainerInstance");
        assertThat(site.status()).isEqualTo("ACTIVE");
    }

    @Test
    void drainNeedsNoTagButItsOwn() {
        site.prod.typeConfiguration("{BookkeepingTags: false}");
        site.existing(DRAIN);
        site.run(1, ON_FARGATE);
        assertThat(site.prod.read().model().get("OnDelete").asText()).isEqualTo("DRAIN");

        deleted();

        assertThat(EcsJson.tagsOf(site.live())).isEqualTo(Map.of("steady:on-delete", "DRAIN"));
    }

    @Test
    void drainGoesOnWhenItsPhasesCannotBeNoted() {
        site.existing(DRAIN);
        site.run(1, ON_FARGATE);
        site.ecs.deny("ecs:TagResource");

        deleted();
    }

    @Test
    void theTemplatesOnDeleteHoldsForAnImportedCluster() {
        site.call("CreateCluster", "{clusterName: 'prod'}");
        site.run(1, ON_FARGATE);

        succeeded(site.prod
                .start(site.prod.prepared(
                        Request.delete(ClusterFixture.HANDLERS.type().name(), cluster(DRAIN))))
                .run());

        assertThat(site.ecs.tasksLeft()).isZero();
    }

    @Test
    void drainIsRefusedWhenItsTagIsDeniedOrHasNoRoom() {
        ObjectNode full = cluster(DRAIN);
        IntStream.range(0, 50)
                .forEach(key -> full.withArrayProperty("Tags").addObject().put("Key", "k" + key));
        assertThat(failed(site.prod.create(full), "InvalidRequest")).contains("no room for steady:on-delete");

        site.ecs.denyTagKeys(key -> key.startsWith("steady:"));
        failed(site.prod.create(cluster(DRAIN)), "AccessDenied");

        site.existing("");
        failed(site.prod.update(cluster(DRAIN)), "AccessDenied");
        succeeded(site.prod.rollBack());
    }

    /** Deletes the cluster, and says how long that took. */
    private Duration deleted() {
        Instant start = site.ecs.now();
        succeeded(site.prod.delete());
        assertThat(site.status()).isEqualTo("INACTIVE");
        assertThat(site.ecs.tasksLeft()).isZero();
        return site.since(start);
    }

    private String blocked() {
        Instant start = site.ecs.now();
        String message = failed(site.prod.delete(), "InvalidRequest");
        assertThat(site.since(start)).isLessThan(Duration.ofMinutes(10));
        assertThat(site.status()).isEqualTo("ACTIVE");
        return message;
    }

    private static List<String> idsAfter(String verb, Map<String, String> phases) {
        return phases.values().stream()
                .filter(value -> value.startsWith(verb))
                .flatMap(value -> Stream.of(value.split("_")).skip(1))
                .toList();
    }
}
