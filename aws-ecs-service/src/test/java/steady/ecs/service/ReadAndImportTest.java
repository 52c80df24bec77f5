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
    private final ServiceFixture fixture = new ServiceFixture();

    private final Edits edits = new Edits(fixture);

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
        fixture.running(changes);

        assertThat(edits.drift(changes)).isEmpty();
    }

    @Test
    void realChangesShowAsDrift() {
        String connect = "ServiceConnectConfiguration: {Enabled: true, Namespace: 'home'}";
        fixture.running(connect);

        fixture.outOfBand("desiredCount: 5, taskDefinition: 'shop:2', serviceConnectConfiguration: {enabled: false},"
                + " networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a']}}");

        assertThat(edits.drift(connect))
                .extracting(line -> line.replaceFirst("[.:].*", ""))
                .containsOnly("DesiredCount", "TaskDefinition", "ServiceConnectConfiguration", "NetworkConfiguration");
    }

    @Test
    void aReadThatCarriesTheTemplateKeepsItsSpellingButNotItsValues() {
        fixture.running("");
        fixture.outOfBand("desiredCount: 5");

        ObjectNode read = succeeded(fixture.web.invoke(fixture.web.prepared(Request.read(
                        ServiceFixture.HANDLERS.type().name(), fargate("").put("ServiceArn", LONG)))))
                .model();

        assertThat(read.get("Cluster").asText()).isEqualTo("prod");
        assertThat(read.get("TaskDefinition").asText()).isEqualTo("shop:1");
        assertThat(read.get("DesiredCount").asInt()).isEqualTo(5);
    }

    @Test
    void whatAReadReturnsCanBeSentBackAsAnUpdate() {
        fixture.running(ServiceFixture.BALANCED
                + ", ServiceConnectConfiguration: {Enabled: true, Namespace: 'home', Services: [{PortName: 'http'}]}");
        ObjectNode read = fixture.web.read().model();

        succeeded(fixture.web.imported(LONG, read).update(read.deepCopy().put("DesiredCount", 3)));

        assertThat(fixture.calls("UpdateService"))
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
        fixture.web.imported(identifier, fargate(""));

        failed(fixture.web.read(), "NotFound");
        failed(fixture.web.update(fargate("DesiredCount: 3")), "NotFound");
        failed(fixture.web.delete(), "NotFound");
        assertThat(fixture.writes()).noneMatch(Call::tookEffect);
    }

    @Test
    void findsAServiceOnAnEndpointWhoseAccountIdIsNotTheRequests() {
        createByHand("prod", "web");
        Request read = Request.read(
                ServiceFixture.HANDLERS.type().name(), Json.object().put("ServiceArn", LONG));

        Reply reply = fixture.web.invoke(fixture.web.prepared(read).withAccount("000000000000", "us-east-1"));

        assertThat(succeeded(reply).model().get("ServiceArn").asText()).isEqualTo(LONG);
    }

    @Test
    void anImportedServiceIsLabelledByItsNextUpdateAndNothingRestarts() {
        createByHand("prod", "web");
        fixture.web.imported(LONG, fargate("")).stackTags(Map.of("stack", "shop"));
        assertThat(edits.drift("")).isEmpty();

        assertThat(edits.sent("Cluster: '" + PREFIX + "cluster/prod'")).isEmpty();

        assertThat(EcsJson.tagsOf(fixture.live()))
                .containsOnlyKeys(
                        "stack",
                        "steady:request",
                        "steady:owner",
                        "steady:update",
                        "steady:template",
                        "steady:config-hash");
        assertThat(fixture.ecs.tasks()).hasSize(2).allMatch(TaskRecord::isRunning);
    }

    @Test
    void steadysTagsReachTasksThatInheritTheServices() {
        fixture.running("PropagateTags: 'SERVICE'");

        JsonNode task = fixture.call(
                        "DescribeTasks",
                        "{cluster: 'prod', include: ['TAGS'], tasks: ['"
                                + fixture.runningTasks().get(0).arn() + "']}")
                .at("/tasks/0");

        assertThat(EcsJson.tagsOf(task)).containsKeys("steady:request", "steady:config-hash");
    }

    @Test
    void theUndoTagHoldsWhatWasLiveBeforeAnUpdate() {
        fixture.running("");
        fixture.outOfBand("desiredCount: 7");

        edits.sent("TaskDefinition: 'shop:2'");

        assertThat(EcsJson.tagsOf(fixture.live()).get("steady:undo")).matches("to=[0-9a-f]{12} task=shop:1 count=7");
    }

    @Test
    void aShortArnIsReadUpdatedAndDeletedWithoutTags() {
        fixture.ecs.useShortServiceArns(true);
        fixture.call("CreateCluster", "{clusterName: 'other'}");
        createByHand("prod", "web");
        fixture.web.imported(SHORT, fargate("")).stackTags(Map.of("stack", "shop"));

        ObjectNode read = succeeded(fixture.web.read()).model();
        assertThat(read.get("Name").asText()).isEqualTo("web");
        assertThat(read.get("Cluster").asText()).endsWith("cluster/prod");

        assertThat(edits.sent("TaskDefinition: 'shop:2'")).containsExactly(props("{taskDefinition: 'shop:2'}"));
        assertThat(fixture.web.log()).anyMatch(line -> line.contains("Skipping the stack's tags"));
        assertThat(edits.refused("TaskDefinition: 'shop:2'", "InvalidRequest")).contains("Tags", "short ARN");

        succeeded(fixture.web.delete());
        assertThat(fixture.calls("TagResource")).isEmpty();
        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void aShortArnThatFitsTwoClustersNeedsTheCluster() {
        fixture.ecs.useShortServiceArns(true);
        fixture.call("CreateCluster", "{clusterName: 'other'}");
        createByHand("prod", "web");
        createByHand("other", "web");
        fixture.web.imported(SHORT, fargate(""));

        assertThat(failed(fixture.web.read(), "InvalidRequest")).contains("prod", "other", "Set Cluster");
        failed(fixture.web.delete(), "InvalidRequest");
        assertThat(fixture.writes()).isEmpty();

        edits.sent("DesiredCount: 3");
        assertThat(edits.live("/desiredCount")).isEqualTo("3");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.6})
    void listsEveryServiceOfEveryClusterOnce(double shortPages) {
        List<String> expected = new ArrayList<>();
        for (int number = 0; number < 25; number++) {
            String cluster = "cluster" + number;
            fixture.call("CreateCluster", "{clusterName: '" + cluster + "'}");
            for (int service = 0; service < (number == 7 ? 230 : number % 3); service++) {
                fixture.call(
                        "CreateService",
                        "{cluster: '" + cluster + "', serviceName: 's" + service
                                + "', desiredCount: 0, deploymentController: {type: 'EXTERNAL'}}");
                expected.add(PREFIX + "service/" + cluster + "/s" + service);
            }
        }
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.SHORT_PAGE, shortPages));

        assertThat(EcsJson.listAll(fixture.web))
                .extracting(model -> model.get("ServiceArn").asText())
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"not a token", "e30=", "WzFd", "eyJwZW5kaW5nIjpbe31dfQ=="})
    void refusesAListTokenThatItDidNotHandOut(String token) {
        assertThat(failed(fixture.web.list(token), "InvalidRequest")).contains("NextToken");
    }

    @Test
    void listsEachOfTheClustersThatCameInOnePage() {
        fixture.call("CreateCluster", "{clusterName: 'other'}");
        createByHand("prod", "web");
        createByHand("other", "api");

        Reply page = succeeded(
                fixture.web.list(new ListHandler.Cursor(List.of("prod", "gone", "other"), null, null).encode()));

        assertThat(page.models())
                .extracting(model -> model.get("Name").asText())
                .containsExactly("web", "api");
        assertThat(page.nextToken()).isNull();
    }

    private void createByHand(String cluster, String name) {
        fixture.call("CreateService", """
                {cluster: '%s', serviceName: '%s', taskDefinition: 'shop:1', desiredCount: 2, launchType: 'FARGATE',
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a', 'subnet-b', 'subnet-c']}}}""".formatted(cluster, name));
        fixture.ecs.advance(Duration.ofMinutes(10));
    }
}
