package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.failed;
import static steady.ecs.provider.testing.ResourceDriver.props;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.Fault;

/** Daemons, and services that CodeDeploy or an external controller deploys. Operations here wait as they do by default. */
class OtherSchedulersTest {
    private static final String DAEMON = "SchedulingStrategy: 'DAEMON', LaunchType: 'EC2', DesiredCount: null";
    private static final String CODE_DEPLOY = "DeploymentController: {Type: 'CODE_DEPLOY'}, " + ServiceFixture.BALANCED;
    private static final String EXTERNAL =
            "DeploymentController: {Type: 'EXTERNAL'}, TaskDefinition: null, LaunchType: null, NetworkConfiguration: null";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    private final Edits edits = new Edits(fixture);

    @BeforeEach
    void waitForTasks() {
        fixture.web.typeConfiguration("{}");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aDaemonIsNeverSentACountAndNeverReadsOneBack(int instances) {
        fixture.ecs.addInstances("prod", instances);

        succeeded(fixture.web.create(fargate(DAEMON).put("DesiredCount", 2)));
        succeeded(fixture.web.update(fargate(DAEMON).put("DesiredCount", 5).put("TaskDefinition", "shop:2")));

        assertThat(fixture.runningTasks())
                .hasSize(instances)
                .allMatch(task -> task.taskDefinition().endsWith("shop:2"));
        assertThat(fixture.web.read().model().has("DesiredCount")).isFalse();
        succeeded(fixture.web.delete());
        assertThat(fixture.writes()).noneMatch(call -> call.request().has("desiredCount"));
        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @Test
    void aDaemonsPercentagesReturnToADaemonsDefaults() {
        fixture.running(DAEMON + ", DeploymentConfiguration: {MaximumPercent: 100, MinimumHealthyPercent: 50}");

        assertThat(edits.sent(DAEMON)).containsExactly(props("{deploymentConfiguration: {minimumHealthyPercent: 0}}"));
    }

    @Test
    void aDaemonCannotBecomeAReplicaByOmission() {
        fixture.running(DAEMON);

        assertThat(edits.refused("LaunchType: 'EC2'", "NotUpdatable")).contains("SchedulingStrategy");
    }

    @Test
    void underCodeDeployACountChangesAloneAndItsTasksAreAwaited() {
        fixture.running(CODE_DEPLOY);

        succeeded(fixture.web.update(fargate(CODE_DEPLOY + ", DesiredCount: 3")));

        assertThat(fixture.calls("UpdateService"))
                .extracting(Call::request)
                .containsExactly(props("{cluster: 'prod', service: 'web', desiredCount: 3}"));
        assertThat(fixture.runningTasks()).hasSize(3);
        succeeded(fixture.web.delete());
        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "TaskDefinition: 'shop:2'                                             | TaskDefinition",
                "PlatformVersion: '1.3.0'                                             | PlatformVersion",
                "NetworkConfiguration: {AwsvpcConfiguration: {Subnets: ['subnet-z']}} | NetworkConfiguration",
                "ForceNewDeployment: {EnableForceNewDeployment: true}                 | ForceNewDeployment"
            })
    void underCodeDeployADeployingChangeIsRefusedByName(String change, String property) {
        fixture.running(CODE_DEPLOY);

        assertThat(edits.refused(CODE_DEPLOY + ", DesiredCount: 3, " + change, "InvalidRequest"))
                .startsWith(property)
                .contains("CodeDeploy");
    }

    @Test
    void theTemplateMayCatchUpWithWhatCodeDeployHasDeployed() {
        fixture.running(CODE_DEPLOY);
        deployTaskSet("shop:2");

        assertThat(edits.sent(CODE_DEPLOY + ", TaskDefinition: 'shop:2'")).isEmpty();
        assertThat(edits.drift(CODE_DEPLOY + ", TaskDefinition: 'shop:2'")).isEmpty();
    }

    @Test
    void aServiceLeavesCodeDeployInPlace() {
        fixture.running(CODE_DEPLOY);

        succeeded(fixture.web.update(fargate(ServiceFixture.BALANCED + ", TaskDefinition: 'shop:2'")));

        assertThat(edits.live("/deploymentController/type")).isEqualTo("ECS");
        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:2"));
    }

    @Test
    void anExternalServiceNeedsNoTaskDefinitionAndTakesItsTaskSetsWithIt() {
        fixture.running(EXTERNAL);
        assertThat(fixture.ecs.tasks()).isEmpty();
        deployTaskSet("shop:1");

        assertThat(edits.sent(EXTERNAL + ", DesiredCount: 3")).containsExactly(props("{desiredCount: 3}"));
        assertThat(fixture.runningTasks()).hasSize(3);
        assertThat(edits.drift(EXTERNAL + ", DesiredCount: 3")).isEmpty();
        assertThat(edits.refused(EXTERNAL + ", DeploymentConfiguration: {MaximumPercent: 150}", "InvalidRequest"))
                .contains("DeploymentConfiguration.MaximumPercent", "task set");

        succeeded(fixture.web.delete());
        assertThat(fixture.ecs.tasksLeft()).isZero();
    }

    private void deployTaskSet(String revision) {
        String id = fixture.call("CreateTaskSet", """
                {cluster: 'prod', service: 'web', taskDefinition: '%s', launchType: 'FARGATE', scale: {value: 100, unit: 'PERCENT'},
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a', 'subnet-b', 'subnet-c']}}}""".formatted(revision))
                .at("/taskSet/id")
                .asText();
        fixture.call("UpdateServicePrimaryTaskSet", "{cluster: 'prod', service: 'web', primaryTaskSet: '" + id + "'}");
        fixture.ecs.advance(Duration.ofMinutes(10));
    }

    @Test
    void aScaleUpAfterAMoveAwayFromTheEcsControllerIsStillJudged() {
        String external = "DeploymentController: {Type: 'EXTERNAL'}";
        fixture.running("");
        fixture.outOfBand("deploymentController: {type: 'EXTERNAL'}");
        fixture.web.imported(fixture.web.identifier(), fargate(external));
        fixture.ecs.inject(Fault.CRASH_LOOP, "shop:1");

        assertThat(failed(fixture.web.update(fargate(external + ", DesiredCount: 4")), "NotStabilized"))
                .contains("exit code 1");
    }
}
