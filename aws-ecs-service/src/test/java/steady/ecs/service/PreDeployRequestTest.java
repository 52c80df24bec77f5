package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.MIGRATES;
import static steady.ecs.service.ServiceFixture.fargate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.ApiFaults;

/** What the pre-deploy task is launched with, and what is refused before anything is written. */
class PreDeployRequestTest {
    private static final String VOLUME = """
            VolumeConfigurations: [{Name: 'data', ManagedEBSVolume: {RoleArn: 'arn:aws:iam::123456789012:role/ebs',
              SizeInGiB: 10, TagSpecifications: [{ResourceType: 'volume', PropagateTags: 'SERVICE'}]}}]""";

    private final ServiceFixture fixture = new ServiceFixture();
    private final ResourceDriver web = fixture.web;

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void itTakesWhatIsBeingDeployedAndIsMarked() {
        fixture.running("");
        fixture.register("{}", "{name: 'agent', image: 'agent', essential: false}");

        succeeded(web.update(fargate(ServiceFixture.BALANCED + """
                , TaskDefinition: 'shop:3', PlatformVersion: '1.3.0', PropagateTags: 'SERVICE', Tags: [{Key: 'team', Value: 'a'}],
                NetworkConfiguration: {AwsvpcConfiguration: {Subnets: ['subnet-new'], SecurityGroups: ['sg-new']}},
                PreDeployTask: {Command: ['migrate', ''], Environment: [{Name: 'MODE', Value: 'all'}], TimeoutSeconds: 90}""")));

        String run = request()
                .at("/overrides/containerOverrides/0/environment/1/value")
                .asText();
        assertThat(run).matches("\\p{XDigit}{32}");
        assertThat(request()).isEqualTo(props("""
                {cluster: 'prod', taskDefinition: 'shop:3', launchType: 'FARGATE', platformVersion: '1.3.0', enableECSManagedTags: false,
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-new'], securityGroups: ['sg-new']}},
                 startedBy: 'steady-pre-deploy/web', group: 'steady-pre-deploy:web', clientToken: 'RUN-0',
                 tags: [{key: 'team', value: 'a'}],
                 overrides: {containerOverrides: [{name: 'app', command: ['migrate', ''], environment: [
                   {name: 'MODE', value: 'all'}, {name: 'STEADY_PRE_DEPLOY', value: 'RUN'},
                   {name: 'STEADY_PRE_DEPLOY_TIMEOUT_SECONDS', value: '90'}]}]}}""".replace("RUN", run)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[{CapacityProvider: 'FARGATE_SPOT', Weight: 9, Base: 1}, {CapacityProvider: 'FARGATE', Weight: 1}] | FARGATE",
                "[{CapacityProvider: 'FARGATE_SPOT', Weight: 1}, {CapacityProvider: 'FARGATE', Weight: 0}] | FARGATE",
                "[{CapacityProvider: 'FARGATE_SPOT', Weight: 1}] | FARGATE_SPOT"
            })
    void itAvoidsSpotWhereTheServiceHasAnotherChoice(String strategy, String provider) {
        succeeded(web.create(fargate(MIGRATES + ", LaunchType: null, CapacityProviderStrategy: " + strategy)));

        assertThat(request().findValuesAsText("capacityProvider")).containsExactly(provider);
    }

    @Test
    void itAvoidsTheSpotOfTheClustersDefaultStrategy() {
        fixture.call("PutClusterCapacityProviders", """
                {cluster: 'prod', capacityProviders: ['FARGATE', 'FARGATE_SPOT'], defaultCapacityProviderStrategy:
                  [{capacityProvider: 'FARGATE_SPOT', weight: 9}, {capacityProvider: 'FARGATE', weight: 1}]}""");
        fixture.ecs.advance(Duration.ofMinutes(5));

        succeeded(web.create(fargate(MIGRATES + ", LaunchType: null")));

        assertThat(request().findValuesAsText("capacityProvider")).containsExactly("FARGATE");
    }

    @Test
    void itAvoidsManagedInstancesOnSpot() {
        fixture.ecs.assumeExternalResources();
        for (String type : List.of("SPOT", "ON_DEMAND")) {
            fixture.call("CreateCapacityProvider", """
                    {name: '%s', cluster: 'prod', managedInstancesProvider: {infrastructureRoleArn: 'infrastructure',
                      instanceLaunchTemplate: {capacityOptionType: '%<s'}}}""".formatted(type));
        }

        succeeded(web.create(fargate(MIGRATES + """
                , LaunchType: null,
                CapacityProviderStrategy: [{CapacityProvider: 'SPOT', Weight: 9}, {CapacityProvider: 'ON_DEMAND', Weight: 1}]""")));

        assertThat(request().findValuesAsText("capacityProvider")).containsExactly("ON_DEMAND");
    }

    @Test
    void itGetsTheVolumesThatItsDefinitionHas() {
        register("family: 'data', volumes: [{name: 'data', configuredAtLaunch: true}]");

        succeeded(web.create(fargate(MIGRATES + ", TaskDefinition: 'data:1', " + VOLUME)));
        assertThat(request()
                        .at("/volumeConfigurations/0/managedEBSVolume/sizeInGiB")
                        .asInt())
                .isEqualTo(10);

        succeeded(
                web.update(fargate("PreDeployTask: {TaskDefinition: 'shop:1'}, TaskDefinition: 'data:1', " + VOLUME)));
        assertThat(request().has("volumeConfigurations")).isFalse();
    }

    @Test
    void onInstancesItTakesThePlacementAndOnlyANetworkThatItCanUse() {
        fixture.ecs.addInstances("prod", 2);
        register("family: 'tools', networkMode: 'bridge'");

        succeeded(web.create(fargate("""
                LaunchType: 'EC2', PreDeployTask: {TaskDefinition: 'tools:1'}, PlacementStrategies: [{Type: 'random'}],
                PlacementConstraints: [{Type: 'distinctInstance'}]""")));

        assertThat(request().fieldNames())
                .toIterable()
                .contains("placementConstraints", "placementStrategy")
                .doesNotContain("networkConfiguration", "platformVersion");
    }

    @Test
    void aServiceWithTheLongestNameCanHaveOne() {
        succeeded(web.create(fargate(MIGRATES + ", ServiceName: '" + "w".repeat(255) + "'")));

        assertThat(fixture.preDeployTasks()).hasSize(1);
    }

    @Test
    void aTemplateThatNamesItsContainerNeedsNoReadOfTheDefinition() {
        fixture.ecs.deny("ecs:DescribeTaskDefinition");

        succeeded(web.create(fargate("PreDeployTask: {ContainerName: 'app'}")));
    }

    @Test
    void theLimitOnOverridesIsExactlyRunTasks() {
        Function<Integer, ObjectNode> ofLength = length -> {
            ObjectNode template = fargate("PreDeployTask: {Environment: [{Name: 'A', Value: 'é'}]}");
            template.withObjectProperty("PreDeployTask")
                    .putArray("Command")
                    .add("say \"\\\n\u0001")
                    .add("x".repeat(length));
            return template;
        };
        succeeded(web.create(ofLength.apply(0)));
        int room = 8192 - request().get("overrides").toString().length();

        succeeded(web.update(ofLength.apply(room).put("TaskDefinition", "shop:2")));
        assertThat(failed(web.update(ofLength.apply(room + 1)), "InvalidRequest"))
                .contains("take 8193 characters");
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                        List.of(
                                MIGRATES + ", DeploymentController: {Type: 'CODE_DEPLOY'}, TaskDefinition: 'shop:1', "
                                        + ServiceFixture.BALANCED,
                                "CODE_DEPLOY deployment controller"),
                        List.of(
                                MIGRATES + ", DeploymentController: {Type: 'EXTERNAL'}, TaskDefinition: 'shop:1'",
                                "EXTERNAL deployment controller cannot have a PreDeployTask"),
                        List.of(
                                "PreDeployTask: {ContainerName: 'db'}",
                                "names container \"db\", but task definition shop:3 has only app, proxy, agent"),
                        List.of("PreDeployTask: {ContainerName: 'agent'}", "\"agent\", which is not essential"),
                        List.of(MIGRATES, "several essential containers: app, proxy"),
                        List.of("PreDeployTask: {ContainerName: 'proxy'}", "has a RestartPolicy"),
                        List.of(
                                "PreDeployTask: {ContainerName: 'app', Command: ['" + "x".repeat(8192) + "']}",
                                "its limit is 8192"),
                        List.of(
                                "PreDeployTask: {ContainerName: 'app', Environment: [{Name: 'STEADY_PRE_DEPLOY', Value: '1'}]}",
                                "which Steady sets itself"),
                        List.of("PreDeployTask: {TaskDefinition: 'data:1'}", "the service does not configure it"))
                .flatMap(refusal ->
                        Stream.of(false, true).map(update -> Arguments.of(refusal.get(1), update, refusal.get(0))));
    }

    @ParameterizedTest(name = "{0}, update {1}")
    @MethodSource("refusals")
    void whatCannotKeepThePromisesIsRefusedBeforeAnyWriteEvenWithoutFailFast(
            String words, boolean update, String changes) {
        fixture.register(
                "{}",
                "{name: 'proxy', image: 'proxy', restartPolicy: {enabled: true}}",
                "{name: 'agent', image: 'agent', essential: false}");
        register("family: 'data', volumes: [{name: 'data', configuredAtLaunch: true}]");
        if (update) {
            fixture.running(changes.contains("LoadBalancers") ? ServiceFixture.BALANCED : "");
        }
        ObjectNode template = fargate("TaskDefinition: 'shop:3', Convergence: {FailFast: false}, " + changes);

        assertThat(failed(update ? web.update(template) : web.create(template), "InvalidRequest"))
                .contains(words);
        assertThat(fixture.writes()).isEmpty();
    }

    @Test
    void aDaemonIsRefusedByNameWhenItIsCreatedOrGainsTheProperty() {
        fixture.ecs.addInstances("prod", 1);
        String daemon = "SchedulingStrategy: 'DAEMON', LaunchType: 'EC2', DesiredCount: null";
        String words = "A DAEMON service cannot have a PreDeployTask";

        assertThat(failed(web.create(fargate(daemon + ", PreDeployTask: {}")), "InvalidRequest"))
                .contains(words);
        assertThat(fixture.writes()).isEmpty();
        fixture.running(daemon);
        assertThat(failed(web.update(fargate(daemon + ", " + MIGRATES)), "InvalidRequest"))
                .contains(words);
        assertThat(fixture.writes()).isEmpty();
    }

    @Test
    void aThrottledReadDoesNotLetAWrongContainerThrough() {
        fixture.register("{}", "{name: 'agent', image: 'agent', essential: false}");
        fixture.ecs.injectNext("DescribeTaskDefinition", 2, ApiFaults.Kind.THROTTLE);

        Reply reply = web.create(fargate("TaskDefinition: 'shop:3', PreDeployTask: {ContainerName: 'agent'}"));

        assertThat(failed(reply, "InvalidRequest")).contains("not essential");
        assertThat(fixture.writes()).isEmpty();
    }

    @Test
    void preflightCoversATaskDefinitionOfItsOwn() {
        assertThat(failed(web.create(fargate("PreDeployTask: {TaskDefinition: 'tools:9'}")), "InvalidRequest"))
                .contains("tools:9 does not exist");
        assertThat(fixture.writes()).isEmpty();
    }

    private void register(String members) {
        fixture.call(
                "RegisterTaskDefinition",
                "{networkMode: 'awsvpc', cpu: '256', memory: '512', containerDefinitions: [{name: 'app', image: 'tools'}], "
                        + members + "}");
    }

    private JsonNode request() {
        List<Call> calls = fixture.calls("RunTask");
        return calls.get(calls.size() - 1).request();
    }
}
