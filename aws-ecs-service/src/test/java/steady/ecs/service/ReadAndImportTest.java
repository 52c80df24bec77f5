package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.testing.EcsJson;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;

/** Reading, listing and taking over services, those with old, short ARNs too. */
class ReadAndImportTest {
    private static final String PREFIX = "arn:aws:ecs:us-east-1:123456789012:";
    private static final String LONG = PREFIX + "service/prod/web";
    private static final String SHORT = PREFIX + "service/web";

    @AutoClose
    private final ServiceFixture shop = new ServiceFixture();

    private final Edits edits = new Edits(shop);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TaskDefinition: 'shop'",
                "TaskDefinition: '" + PREFIX + "task-definition/shop'",
                "Role: 'arn:aws:iam::123456789012:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS', "
                        + ServiceFixture.BALANCED,
                "Role: 'aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS', " + ServiceFixture.BALANCED,
                "ServiceConnectConfiguration: {Enabled: true, Namespace: 'home', Services: [{PortName: 'http', ClientAliases: [{Port: 80}]}]}",
                "LaunchType: null, CapacityProviderStrategy: [{CapacityProvider: 'FARGATE'}, {CapacityProvider: 'FARGATE_SPOT', Weight: 1}]",
                "Tags: [{Key: 'b', Value: ''}, {Key: 'a', Value: '1'}, {Key: 'c'}]"
            })
    void namesOrderAndDefaultsCauseNoDrift(String changes) {
        shop.running(changes);

        assertThat(edits.drift(changes)).isEmpty();
    }

    @Test
    void realChangesShowAsDrift() {
        String connect = "ServiceConnectConfiguration: {Enabled: true, Namespace: 'home'}";
        shop.running(connect);

        shop.outOfBand("desiredCount: 5, taskDefinition: 'shop:2', serviceConnectConfiguration: {enabled: false},"
                + " networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}");

        assertThat(edits.drift(connect))
                .extracting(line -> line.replaceFirst("[.:].*", ""))
                .containsOnly("DesiredCount", "TaskDefinition", "ServiceConnectConfiguration", "NetworkConfiguration");
    }

    @Test
    void aReadThatCarriesTheTemplateKeepsItsSpellingButNotItsValues() {
        shop.running("");
        shop.outOfBand("desiredCount: 5");

        ObjectNode read = succeeded(shop.web.invoke(shop.web.prepared(Request.read(
                        ServiceFixture.HANDLERS.type().name(), fargate("").put("ServiceArn", LONG)))))
                .model();

        assertThat(read.get("Cluster").asText()).isEqualTo("prod");
        assertThat(read.get("TaskDefinition").asText()).isEqualTo("shop:1");
        assertThat(read.get("DesiredCount").asInt()).isEqualTo(5);
    }

    @Test
    void whatAReadReturnsCanBeSentBackAsAnUpdate() {
        shop.running(ServiceFixture.BALANCED
                + ", ServiceConnectConfiguration: {Enabled: true, Namespace: 'home', Services: [{PortName: 'http'}]}");
        ObjectNode read = shop.web.read().model();

        succeeded(shop.web.imported(LONG, read).update(read.deepCopy().put("DesiredCount", 3)));

        assertThat(shop.calls("UpdateService"))
                .extracting(Call::request)
                .containsExactly(props("{cluster: 'prod', service: 'web', desiredCount: 3}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "web",
                PREFIX + "cluster/prod",
                PREFIX + "service/prod/other",
                PREFIX + "service/other/web",
                PREFIX + "service/other",
                "arn:aws:ecs:eu-west-1:123456789012:service/prod/web",
                "arn:aws:ecs:us-east-1:999999999999:service/prod/web"
            })
    void anIdentifierOfAnythingElseIsNotFound(String identifier) {
        createByHand("prod", "web");
        shop.web.imported(identifier, fargate(""));

        failed(shop.web.read(), "NotFound");
        failed(shop.web.update(fargate("DesiredCount: 3")), "NotFound");
        failed(shop.web.delete(), "NotFound");
        assertThat(shop.writes()).isEmpty();
    }

    @Test
    void findsAServiceOnAnEndpointWhoseAccountIdIsNotTheRequests() {
        createByHand("prod", "web");
        Request read = Request.read(
                ServiceFixture.HANDLERS.type().name(), Json.object().put("ServiceArn", LONG));

        Reply reply = shop.web.invoke(shop.web.prepared(read).withAccount("000000000000", "us-east-1"));

        assertThat(succeeded(reply).model().get("ServiceArn").asText()).isEqualTo(LONG);
    }

    @Test
    void anImportedServiceIsLabelledByItsNextUpdateAndNothingRestarts() {
        createByHand("prod", "web");
        shop.web.imported(LONG, fargate("")).stackTags(Map.of("stack", "shop"));
        assertThat(edits.drift("")).isEmpty();

        assertThat(edits.sent("Cluster: '" + PREFIX + "cluster/prod'")).isEmpty();

        assertThat(EcsJson.tagsOf(shop.live())).containsOnlyKeys("stack", "steady:request", "steady:config-hash");
        assertThat(shop.ecs.tasks()).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void steadysTagsReachTasksThatInheritTheServices() {
        shop.running("PropagateTags: 'SERVICE'");

        JsonNode task = shop.call(
                        "DescribeTasks",
                        "{cluster: 'prod', include: ['TAGS'], tasks: ['"
                                + shop.runningTasks().get(0).arn() + "']}")
                .at("/tasks/0");

        assertThat(EcsJson.tagsOf(task)).containsKeys("steady:request", "steady:config-hash");
    }

    @Test
    void theUndoTagHoldsWhatWasLiveBeforeAnUpdate() {
        shop.running("");
        shop.outOfBand("desiredCount: 7");

        edits.sent("TaskDefinition: 'shop:2'");

        assertThat(EcsJson.tagsOf(shop.live()).get("steady:undo")).matches("to=[0-9a-f]{12} task=shop:1 count=7");
    }

    @Test
    void aShortArnIsReadUpdatedAndDeletedWithoutTags() {
        shop.ecs.useShortServiceArns(true);
        shop.call("CreateCluster", "{clusterName: 'other'}");
        createByHand("prod", "web");
        shop.web.imported(SHORT, fargate("")).stackTags(Map.of("stack", "shop"));

        ObjectNode read = succeeded(shop.web.read()).model();
        assertThat(read.get("Name").asText()).isEqualTo("web");
        assertThat(read.get("Cluster").asText()).endsWith("cluster/prod");

        assertThat(edits.sent("TaskDefinition: 'shop:2'")).containsExactly(props("{taskDefinition: 'shop:2'}"));
        assertThat(shop.web.log()).anyMatch(line -> line.contains("Skipping the stack's tags"));
        assertThat(edits.refused("TaskDefinition: 'shop:2'", "InvalidRequest")).contains("Tags", "short ARN");

        succeeded(shop.web.delete());
        assertThat(shop.calls("TagResource")).isEmpty();
        assertThat(shop.ecs.tasksLeft()).isZero();
    }

    @Test
    void aShortArnThatFitsTwoClustersNeedsTheCluster() {
        shop.ecs.useShortServiceArns(true);
        shop.call("CreateCluster", "{clusterName: 'other'}");
        createByHand("prod", "web");
        createByHand("other", "web");
        shop.web.imported(SHORT, fargate(""));

        assertThat(failed(shop.web.read(), "InvalidRequest")).contains("prod", "other", "Set Cluster");
        failed(shop.web.delete(), "InvalidRequest");
        assertThat(shop.writes()).isEmpty();

        edits.sent("DesiredCount: 3");
        assertThat(edits.live("/desiredCount")).isEqualTo("3");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.6})
    void listsEveryServiceOfEveryClusterOnce(double shortPages) {
        List<String> expected = new ArrayList<>();
        for (int number = 0; number < 25; number++) {
            String cluster = "cluster" + number;
            shop.call("CreateCluster", "{clusterName: '" + cluster + "'}");
            for (int service = 0; service < (number == 7 ? 230 : number % 3); service++) {
                shop.call(
                        "CreateService",
                        "{cluster: '" + cluster + "', serviceName: 's" + service
                                + "', desiredCount: 0, deploymentController: {type: 'EXTERNAL'}}");
                expected.add(PREFIX + "service/" + cluster + "/s" + service);
            }
        }
        shop.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.SHORT_PAGE, shortPages));

        assertThat(EcsJson.listAll(shop.web))
                .extracting(model -> model.get("ServiceArn").asText())
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"not a token", "e30=", "WzFd", "eyJwZW5kaW5nIjpbe31dfQ=="})
    void refusesAListTokenThatItDidNotHandOut(String token) {
        assertThat(failed(shop.web.list(token), "InvalidRequest")).contains("NextToken");
    }

    @Test
    void listsEachOfTheClustersThatCameInOnePage() {
        shop.call("CreateCluster", "{clusterName: 'other'}");
        createByHand("prod", "web");
        createByHand("other", "api");

        Reply page =
                succeeded(shop.web.list(new ListHandler.Cursor(List.of("prod", "gone", "other"), null, null).encode()));

        assertThat(page.models())
                .extracting(model -> model.get("Name").asText())
                .containsExactly("web", "api");
        assertThat(page.nextToken()).isNull();
    }

    private void createByHand(String cluster, String name) {
        shop.call("CreateService", """
                {cluster: '%s', serviceName: '%s', taskDefinition: 'shop:1', desiredCount: 2, launchType: 'FARGATE',
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a', 'subnet-b', 'subnet-c']}}}""".formatted(cluster, name));
        shop.ecs.advance(Duration.ofMinutes(10));
    }
}
