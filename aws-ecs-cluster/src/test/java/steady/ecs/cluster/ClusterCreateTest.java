package steady.ecs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cluster.ClusterFixture.cluster;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.provider.testing.ResourceDriver.with;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.scenario.ApiFaults;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.ApiException;

class ClusterCreateTest {
    private static final String ARN = "arn:aws:ecs:us-east-1:123456789012:cluster/";

    @AutoClose
    private final ClusterFixture fixture = new ClusterFixture();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyReplyCarriesTheNameAndArn(boolean bookkeeping) {
        Operation create = fixture.prod
                .typeConfiguration("{BookkeepingTags: " + bookkeeping + "}")
                .startCreate(cluster(""));

        assertThat(create.step().isInProgress()).isTrue();
        assertThat(fixture.writes()).hasSize(bookkeeping ? 1 : 0);
        succeeded(create.run());

        assertThat(create.events())
                .extracting(event -> event.reply().model())
                .containsOnly(cluster("Arn: '" + ARN + "prod'"));
    }

    @Test
    void aGeneratedNameIsTheSameOnARetryAndNewForAnotherRequest() {
        Request request = fixture.prod.createRequest(props("{}")).withLogicalId("Main");

        String name = nameIn(fixture.prod.start(request).run());

        assertThat(name).matches("stack-Main-[0-9A-Z]{12}");
        assertThat(nameIn(fixture.prod.start(request).run())).isEqualTo(name);
        assertThat(nameIn(fixture.prod.start(request.withBearerToken("another")).run()))
                .isNotEqualTo(name);
        assertThat(EcsJson.listAll(fixture.prod)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNameThatIsTakenGivesAlreadyExistsWithoutAModel(boolean bySteady) {
        if (bySteady) {
            fixture.existing("");
        } else {
            fixture.call("CreateCluster", "{clusterName: 'prod'}");
        }

        Operation create = new ResourceDriver(ClusterFixture.HANDLERS, fixture.ecs)
                .startCreate(cluster("Tags: [{Key: 'a', Value: '1'}]"));

        assertThat(failed(create.run(), "AlreadyExists")).contains("prod", "ClusterName");
        assertThat(create.identifiedModel()).isEmpty();
        assertThat(fixture.writes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CapacityProviders: ['FARGATE']"})
    void aNamesakeThatReadsDoNotShowYetIsNotAdopted(String properties) {
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        failed(fixture.prod.imported("prod", cluster("")).read(), "NotFound");
        fixture.call("CreateCluster", "{clusterName: 'prod'}");

        Operation create = fixture.prod.startCreate(cluster(properties));

        failed(create.run(), "AlreadyExists");
        assertThat(fixture.writes()).containsExactly("CreateCluster");
        assertThat(create.identifiedModel()).isEmpty();
    }

    @Test
    void givesNoIdentifierUntilTheNameIsKnownToBeFree() {
        fixture.ecs.failNext("DescribeClusters", 1, ApiException.throttled());

        Operation create = fixture.prod.startCreate(cluster(""));

        failed(create.run(), "Throttling");
        assertThat(create.identifiedModel()).isEmpty();
        assertThat(fixture.writes()).isEmpty();
    }

    @Test
    void theNameOfADeletedClusterIsFree() {
        fixture.existing("");
        succeeded(fixture.prod.delete());
        failed(fixture.prod.read(), "NotFound");
        failed(fixture.prod.update(cluster("OnDelete: 'DRAIN'")), "NotFound");
        failed(fixture.prod.delete(), "NotFound");

        succeeded(fixture.prod.create(cluster("")));

        assertThat(fixture.status()).isEqualTo("ACTIVE");
    }

    @Test
    void aNamesakeThatIsBeingDeletedIsWorthARetry() {
        fixture.existing("CapacityProviders: ['pool-a']");
        fixture.call("DeleteCluster", "{cluster: 'prod'}");

        Operation create = fixture.prod.startCreate(cluster("")).retrying(8);

        assertThat(failed(create.step(), "ResourceConflict")).contains("still being deleted");
        assertThat(create.identifiedModel()).isEmpty();
        succeeded(create.run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"marked", "turned off", "denied", "no room"})
    void everyInvocationMayComeTwice(String tags) {
        ObjectNode template = props("{CapacityProviders: ['pool-a']}");
        switch (tags) {
            case "turned off" -> fixture.prod.typeConfiguration("{BookkeepingTags: false}");
            case "denied" -> fixture.ecs.denyTagKeys(key -> key.startsWith("steady:"));
            case "no room" ->
                IntStream.range(0, 50)
                        .forEach(key ->
                                template.withArrayProperty("Tags").addObject().put("Key", "k" + key));
            default -> {}
        }

        succeeded(fixture.prod.startCreate(template).deliveringTwice(1, 1).run());
        succeeded(fixture.prod
                .startUpdate(with(template, "{CapacityProviders: ['pool-b']}"))
                .deliveringTwice(2, 1)
                .run());

        assertThat(EcsJson.listAll(fixture.prod)).hasSize(1);
        assertThat(Json.texts(fixture.prod.read().model().get("CapacityProviders")))
                .containsExactly("pool-b");
    }

    @Test
    void aLostReplyDoesNotMakeItsOwnClusterAStrangers() {
        fixture.ecs.injectNext("CreateCluster", 1, ApiFaults.Kind.LOST_REPLY);

        succeeded(fixture.prod.create(cluster("CapacityProviders: ['FARGATE']")));
    }

    @Test
    void endsOnlyWhenItsProvidersAreAttachedAndAServiceInheritsItsStrategy() {
        String strategy = """
                CapacityProviders: ['FARGATE', 'FARGATE_SPOT', 'pool-a'], DefaultCapacityProviderStrategy:
                  [{CapacityProvider: 'FARGATE', Base: 1, Weight: 1}, {CapacityProvider: 'FARGATE_SPOT', Weight: 3}]""";

        succeeded(fixture.prod.create(cluster(strategy)));

        assertThat(fixture.status()).isEqualTo("ACTIVE");
        assertThat(fixture.live().get("attachmentsStatus").asText()).isEqualTo("UPDATE_COMPLETE");
        fixture.service("web", "desiredCount: 5");
        assertThat(fixture.ecs.tasks())
                .extracting(task -> task.capacityProvider().orElseThrow())
                .containsExactlyInAnyOrder("FARGATE", "FARGATE", "FARGATE_SPOT", "FARGATE_SPOT", "FARGATE_SPOT");
    }

    @Test
    void aFailedAttachmentIsNamedAndItsClusterCanBeDeleted() {
        fixture.ecs.failNextAttachment();

        Reply reply = fixture.prod.create(cluster("CapacityProviders: ['pool-a']"));

        assertThat(failed(reply, "NotStabilized")).contains("pool-a", "Auto Scaling group");
        assertThat(reply.model().get("ClusterName").asText()).isEqualTo("prod");
        fixture.ecs.advance(Duration.ofMinutes(1));
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));
        succeeded(fixture.prod.delete());
        assertThat(fixture.status()).isEqualTo("INACTIVE");
    }

    @Test
    void waitsOutANewServiceLinkedRole() {
        fixture.ecs.propagate(Propagation.SERVICE_LINKED_ROLE, Duration.ofSeconds(40));

        succeeded(fixture.prod.create(cluster("CapacityProviders: ['FARGATE']")));

        assertThat(EcsJson.calls(fixture.ecs, "CreateCluster")).hasSizeGreaterThan(1);
    }

    @Test
    void reportsAClusterThatIsDeletedMeanwhile() {
        Operation create = fixture.prod.startCreate(cluster(""));
        create.step();
        fixture.call("DeleteCluster", "{cluster: 'prod'}");

        assertThat(failed(create.run(), "NotFound")).contains("has not shown it", "whether something has deleted it");
    }

    @Test
    void isReadByNameOrArnAndNeverAsTheDefaultCluster() {
        fixture.call("CreateCluster", "{clusterName: 'default'}");
        fixture.existing("");

        assertThat(nameIn(fixture.prod.imported(ARN + "prod", props("{}")).read()))
                .isEqualTo("prod");
        fixture.prod.imported("", props("{}"));
        failed(fixture.prod.read(), "NotFound");
        failed(fixture.prod.delete(), "NotFound");
        assertThat(fixture.writes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.6})
    void listsEveryClusterOnce(double shortPages) {
        List<String> names =
                IntStream.range(0, 230).mapToObj(number -> "c" + number).toList();
        names.forEach(name -> fixture.call("CreateCluster", "{clusterName: '" + name + "'}"));
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.SHORT_PAGE, shortPages));

        assertThat(EcsJson.listAll(fixture.prod))
                .extracting(model -> model.get("ClusterName").asText())
                .containsExactlyInAnyOrderElementsOf(names);
    }

    private static String nameIn(Reply reply) {
        return succeeded(reply).model().get("ClusterName").asText();
    }
}
