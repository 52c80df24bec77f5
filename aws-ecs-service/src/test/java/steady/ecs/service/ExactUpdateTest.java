package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.provider.testing.ResourceDriver;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ApiFaults;

/** An update sends what the template changed, resets what it dropped, and leaves the rest. */
class ExactUpdateTest {
    private static final String GRACE = "HealthCheckGracePeriodSeconds: 60";
    private static final String VOLUME =
            "VolumeConfigurations: [{Name: 'data', ManagedEBSVolume: {RoleArn: 'arn:aws:iam::123456789012:role/ebs', SizeInGiB: 5}}]";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private final Edits edits = new Edits(fixture);

    @Test
    void sendsOnlyTheChangedField() {
        fixture.running(ServiceFixture.BALANCED
                + ", DeploymentConfiguration: {MaximumPercent: 150, MinimumHealthyPercent: 50}");

        assertThat(edits.sent(ServiceFixture.BALANCED
                        + ", DeploymentConfiguration: {MaximumPercent: 175, MinimumHealthyPercent: 50}"))
                .containsExactly(props("{deploymentConfiguration: {maximumPercent: 175}}"));
        assertThat(edits.rollouts()).isOne();
    }

    @Test
    void anAutoscaledCountSurvivesUntilTheTemplatesCountChanges() {
        fixture.running("");
        fixture.outOfBand("desiredCount: 7");

        edits.sent("TaskDefinition: 'shop:2'");
        assertThat(edits.live("/desiredCount")).isEqualTo("7");

        edits.sent("TaskDefinition: 'shop:2', DesiredCount: 3");
        assertThat(edits.live("/desiredCount")).isEqualTo("3");
    }

    @Test
    void anOmittedCountIsOneOnCreateAndTheLiveCountAfterwards() {
        fixture.running("DesiredCount: null");
        assertThat(edits.live("/desiredCount")).isEqualTo("1");
        edits.sent("DesiredCount: 4");

        assertThat(edits.sent("DesiredCount: null")).isEmpty();
        assertThat(edits.live("/desiredCount")).isEqualTo("4");
    }

    @Test
    void aPipelinesImageSurvivesEvenWhenTheTemplatesRevisionIsInactive() {
        fixture.running("");
        fixture.outOfBand("taskDefinition: 'shop:2'");
        fixture.call("DeregisterTaskDefinition", "{taskDefinition: 'shop:1'}");
        fixture.ecs.advance(Duration.ofMinutes(10));

        edits.sent(ServiceFixture.BALANCED);

        assertThat(edits.live("/taskDefinition")).endsWith("shop:2");
        assertThat(edits.drift(ServiceFixture.BALANCED))
                .singleElement()
                .asString()
                .startsWith("TaskDefinition");
    }

    @Test
    void leavesWhatNoTemplateDeclared() {
        fixture.running("DeploymentConfiguration: {MaximumPercent: 150}");
        fixture.outOfBand("enableECSManagedTags: true, deploymentConfiguration: {minimumHealthyPercent: 50}");

        assertThat(edits.sent("")).containsExactly(props("{deploymentConfiguration: {maximumPercent: 200}}"));
        assertThat(edits.live("/enableECSManagedTags")).isEqualTo("true");
        assertThat(edits.live("/deploymentConfiguration/minimumHealthyPercent")).isEqualTo("50");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Tags: [{Key: 'team', Value: 'shop'}]",
                "Convergence: {Strikes: 5}",
                "Cluster: 'arn:aws:ecs:us-east-1:123456789012:cluster/prod'",
                "TaskDefinition: 'arn:aws:ecs:us-east-1:123456789012:task-definition/shop:1'",
                "NetworkConfiguration: {AwsvpcConfiguration: {Subnets: ['subnet-c', 'subnet-a', 'subnet-b'], AssignPublicIp: 'DISABLED'}}",
                "DeploymentController: {Type: 'ECS'}, SchedulingStrategy: 'REPLICA', PlatformVersion: 'LATEST'",
                "DeploymentController: {}, DeploymentConfiguration: {}",
                "LoadBalancers: [], PlacementConstraints: [], CapacityProviderStrategy: [], VolumeConfigurations: []",
                "EnableECSManagedTags: false, HealthCheckGracePeriodSeconds: 0, AvailabilityZoneRebalancing: 'ENABLED'",
                "ServiceConnectConfiguration: {Enabled: false}, ForceNewDeployment: {EnableForceNewDeployment: false}",
                "DeploymentConfiguration: {MaximumPercent: 200, Strategy: 'ROLLING', Alarms: {AlarmNames: [], Enable: false, Rollback: false}}",
                "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: false, Rollback: false, ResetOnHealthyTask: true}}"
            })
    void aChangeOfTagsOrSpellingCallsNoUpdateServiceAndShowsNoDrift(String changes) {
        fixture.running("");

        assertThat(edits.sent(changes)).isEmpty();
        assertThat(edits.drift(changes)).isEmpty();
        assertThat(edits.sent("")).isEmpty();
    }

    @Test
    void aHooksDetailsMayBeTextOrAnObjectAndItsDefaultsMayBeSpelledOut() {
        String hook =
                "DeploymentConfiguration: {LifecycleHooks: [{HookTargetArn: 'arn:aws:lambda:us-east-1:123456789012:function:f',"
                        + " LifecycleStages: ['PRE_SCALE_UP'], %s}]}";
        fixture.running(hook.formatted("HookDetails: '{\"b\": {\"y\": \"1\", \"x\": \"2\"}, \"a\": \"0\"}'"));
        assertThat(edits.live("/deploymentConfiguration/lifecycleHooks/0/hookDetails/b/x"))
                .isEqualTo("2");

        String spelledOut = hook.formatted("HookDetails: {a: '0', b: {x: '2', y: '1'}}, TargetType: 'AWS_LAMBDA',"
                + " TimeoutConfiguration: {Action: 'ROLLBACK', TimeoutInMinutes: 1440}");
        assertThat(edits.sent(spelledOut)).isEmpty();
        assertThat(edits.drift(spelledOut)).isEmpty();

        assertThat(edits.refused(hook.formatted("HookDetails: '[1'"), "InvalidRequest"))
                .contains("HookDetails");
    }

    @Test
    void theLastLoadBalancerAndRegistryAreDetachedAndTheUpdateWaitsForTheOldTasks() {
        fixture.running(
                ServiceFixture.BALANCED
                        + ", ServiceRegistries: [{RegistryArn: 'arn:aws:servicediscovery:us-east-1:123456789012:service/srv-1'}]");
        List<String> old = fixture.runningTasks().stream().map(TaskRecord::arn).toList();

        succeeded(fixture.web.update(fargate("Convergence: {WaitFor: 'STABLE'}")));

        assertThat(fixture.calls("UpdateService"))
                .extracting(Call::request)
                .containsExactly(props("{cluster: 'prod', service: 'web', loadBalancers: [], serviceRegistries: []}"));
        assertThat(fixture.ecs.tasks("web"))
                .filteredOn(task -> old.contains(task.arn()))
                .hasSize(2)
                .noneMatch(TaskRecord::isRunning);
    }

    @Test
    void droppingTheDeploymentConfigurationResetsEachMemberThatWasDeclared() {
        fixture.running("""
                DeploymentConfiguration: {MinimumHealthyPercent: 50, Alarms: {AlarmNames: ['errors'], Enable: true, Rollback: true},
                  DeploymentCircuitBreaker: {Enable: true, Rollback: true, ResetOnHealthyTask: false}}""");

        assertThat(edits.sent("")).containsExactly(props("""
                {deploymentConfiguration: {minimumHealthyPercent: 100, alarms: {alarmNames: [], enable: false, rollback: false},
                  deploymentCircuitBreaker: {enable: false, rollback: false, resetOnHealthyTask: true}}}"""));
    }

    @Test
    void droppingServiceConnectTurnsItOff() {
        fixture.running(
                "ServiceConnectConfiguration: {Enabled: true, Namespace: 'home', Services: [{PortName: 'http'}]}");

        assertThat(edits.sent("")).containsExactly(props("{serviceConnectConfiguration: {enabled: false}}"));
    }

    @Test
    void saysHowToFreeADiscoveryNameThatTheServiceBeingReplacedHolds() {
        String connect =
                "ServiceConnectConfiguration: {Enabled: true, Namespace: 'home', Services: [{PortName: 'http'}]}";
        fixture.running(connect);
        ResourceDriver replacement = new ResourceDriver(ServiceFixture.HANDLERS, fixture.ecs);

        assertThat(failed(replacement.create(fargate(connect + ", ServiceName: null")), "InvalidRequest"))
                .contains("another DiscoveryName");
        assertThat(edits.live("/status")).isEqualTo("ACTIVE");
    }

    @Test
    void theOrderOfPlacementStrategiesIsAChange() {
        String strategies =
                "LaunchType: 'EC2', PlacementStrategies: [{Type: '%s', Field: 'cpu'}, {Type: '%s', Field: 'cpu'}]";
        fixture.running(strategies.formatted("spread", "binpack"));
        assertThat(edits.drift(strategies.formatted("binpack", "spread"))).hasSize(1);

        edits.sent(strategies.formatted("binpack", "spread"));

        assertThat(edits.live("/placementStrategy/0/type")).isEqualTo("binpack");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void volumesGoAlongWithEveryTaskDefinition(boolean declared) {
        for (int revision = 0; revision < 2; revision++) {
            fixture.call("RegisterTaskDefinition", """
                    {family: 'db', networkMode: 'awsvpc', cpu: '256', memory: '512', volumes: [{name: 'data', configuredAtLaunch: true}],
                     containerDefinitions: [{name: 'app', image: 'registry.example.com/db:v1'}]}""");
        }
        fixture.running("TaskDefinition: 'db:1', " + VOLUME);
        String volume = declared ? ", " + VOLUME : "";
        fixture.web.imported(fixture.web.identifier(), fargate("TaskDefinition: 'db:1'" + volume));

        assertThat(edits.sent("TaskDefinition: 'db:2'" + volume)
                        .get(0)
                        .at("/volumeConfigurations/0/name")
                        .asText())
                .isEqualTo("data");
        assertThat(edits.drift("TaskDefinition: 'db:2', " + VOLUME)).isEmpty();
    }

    @Test
    void turnsOffTheRebalancingThatEcsTurnedOnWhenAChangeRulesItOut() {
        fixture.running("");

        edits.sent("DeploymentConfiguration: {MaximumPercent: 100, MinimumHealthyPercent: 0}");
        assertThat(edits.live("/availabilityZoneRebalancing")).isEqualTo("DISABLED");

        edits.sent("");
        assertThat(edits.live("/availabilityZoneRebalancing")).isEqualTo("DISABLED");
    }

    @Test
    void eachNewNonceDeploysExactlyOnce() {
        fixture.running(nonce("one"));
        assertThat(edits.rollouts()).isOne();

        assertThat((Object) edits.forced(nonce("two"))).isEqualTo(props("{forceNewDeployment: true}"));
        assertThat(edits.sent(nonce("two") + ", " + GRACE))
                .containsExactly(props("{healthCheckGracePeriodSeconds: 60}"));
        assertThat(edits.sent(nonce("three").replace("true", "false") + ", " + GRACE))
                .isEmpty();
        assertThat(edits.sent(GRACE)).isEmpty();
        assertThat(edits.rollouts()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", TaskDefinition: 'shop:2'"})
    void aNonceDeploysOnceWhenEveryInvocationComesTwiceAndReadsAreStale(String more) {
        fixture.running(nonce("one"));
        fixture.ecs.setApiFaults(ApiFaults.none().with(ApiFaults.Kind.STALE_READ, 1));

        succeeded(fixture.web
                .startUpdate(fargate(nonce("two") + more))
                .deliveringTwice(1, 1)
                .run());

        assertThat(edits.rollouts()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "ServiceName: 'other'          | ServiceName",
                "Cluster: 'other'              | Cluster",
                "Cluster: null                 | Cluster",
                "Role: 'other'                 | Role",
                "SchedulingStrategy: 'DAEMON'  | SchedulingStrategy",
                "LaunchType: 'EC2'             | LaunchType",
                "LaunchType: null              | LaunchType"
            })
    void refusesByNameWhatEcsCannotChange(String change, String property) {
        fixture.running("");

        assertThat(edits.refused(change + ", " + GRACE, "NotUpdatable")).startsWith(property + " cannot");
    }

    /** CloudFormation may answer NotUpdatable with a replacement, of which no change set has warned. */
    @ParameterizedTest
    @ValueSource(strings = {"TaskDefinition: null", "NetworkConfiguration: null", "NetworkConfiguration: {}"})
    void aRemovalThatEcsCannotMakeIsAnInvalidRequest(String change) {
        fixture.running("");

        assertThat(edits.refused(change, "InvalidRequest")).startsWith(change.split(":")[0] + " cannot be removed");
    }

    private static String nonce(String nonce) {
        return "ForceNewDeployment: {EnableForceNewDeployment: true, ForceNewDeploymentNonce: '" + nonce + "'}";
    }
}
