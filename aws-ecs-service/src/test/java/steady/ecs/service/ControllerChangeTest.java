package steady.ecs.service;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.provider.testing.ResourceDriver.succeeded;
import static steady.ecs.service.ServiceFixture.BALANCED;
import static steady.ecs.service.ServiceFixture.fargate;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves between deployment controllers, and what a template may say of what CodeDeploy owns. */
class ControllerChangeTest {
    private static final String CODE_DEPLOY = BALANCED + ", DeploymentController: {Type: 'CODE_DEPLOY'}";
    private static final String BY_ARN =
            ", TaskDefinition: 'arn:aws:ecs:us-east-1:123456789012:task-definition/shop:1'";

    @AutoClose
    private final ServiceFixture fixture = new ServiceFixture();

    @ParameterizedTest
    @ValueSource(strings = {"'shop'", "null", "'shop:1'"})
    void aMoveToCodeDeploySendsNoTaskDefinition(String taskDefinition) {
        fixture.running(BALANCED + BY_ARN);

        succeeded(fixture.web.update(fargate(CODE_DEPLOY + ", TaskDefinition: " + taskDefinition)));

        assertThat(controller()).isEqualTo("CODE_DEPLOY");
        assertThat(fixture.changes()).noneMatch(call -> call.request().has("taskDefinition"));
        assertThat(fixture.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.taskDefinition().endsWith("shop:1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CODE_DEPLOY", "EXTERNAL"})
    void aMoveAwayFromEcsIsRolledBackAndSoIsRemovingTheController(String type) {
        String moved = BALANCED + ", DeploymentController: {Type: '" + type + "'}";
        fixture.running(BALANCED);
        succeeded(fixture.web.update(fargate(moved)));

        succeeded(fixture.web.rollBack());
        assertThat(controller()).isEqualTo("ECS");

        succeeded(fixture.web.update(fargate(moved)));
        succeeded(fixture.web.update(fargate(BALANCED)));
        assertThat(controller()).isEqualTo("ECS");
    }

    @ParameterizedTest
    @CsvSource({"false, STABLE", "true, STABLE", "true, ACCEPTED"})
    void aMoveToEcsWithANewRevisionIsRolledBackRevisionFirst(boolean finished, String waitFor) {
        fixture.web.typeConfiguration("{Convergence: {WaitFor: '" + waitFor + "'}}");
        fixture.running(CODE_DEPLOY);
        fixture.cancelUpdate(BALANCED + ", TaskDefinition: 'shop:2'");
        fixture.ecs.advance(Duration.ofMinutes(finished ? 20 : 0));

        succeeded(fixture.web.rollBack());

        assertThat(controller()).isEqualTo("CODE_DEPLOY");
        assertThat(fixture.liveRevision()).isEqualTo("shop:1");
    }

    @Test
    void aControllerThatEcsWillNotTakeBackStays() {
        fixture.running(BALANCED);
        succeeded(
                fixture.web.update(fargate(BALANCED + ", DeploymentController: {Type: 'EXTERNAL'}, DesiredCount: 1")));
        for (String set : List.of("blue", "green")) {
            fixture.call(
                    "CreateTaskSet",
                    "{cluster: 'prod', service: 'web', taskDefinition: 'shop:1', externalId: '" + set + "'}");
        }

        succeeded(fixture.web.rollBack());

        assertThat(controller()).isEqualTo("EXTERNAL");
        assertThat(fixture.liveCount()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true, Rollback: true}} | DeploymentCircuitBreaker",
                "DeploymentConfiguration: {Alarms: {AlarmNames: ['a'], Enable: true, Rollback: true}} | Alarms",
                "DeploymentConfiguration: {Strategy: 'BLUE_GREEN'}                                    | BLUE_GREEN",
                "LoadBalancers: null                                                                  | no load balancer"
            })
    void aMoveThatEcsRulesOutIsRefusedByName(String setting, String named) {
        Edits edits = new Edits(fixture);
        fixture.running(BALANCED + ", " + setting);
        fixture.ecs.advance(Duration.ofHours(1));

        assertThat(edits.refused(CODE_DEPLOY + ", " + setting, "InvalidRequest"))
                .contains("from ECS to CODE_DEPLOY", named);
    }

    @Test
    void aMoveDuringADeploymentIsRefused() {
        fixture.running(BALANCED);
        fixture.outOfBand("forceNewDeployment: true");

        assertThat(new Edits(fixture).refused(CODE_DEPLOY, "InvalidRequest")).contains("a deployment is in progress");
    }

    @Test
    void underCodeDeployLatestIsTheVersionThatEcsShows() {
        Edits edits = new Edits(fixture);
        fixture.running(CODE_DEPLOY + ", PlatformVersion: '1.4.0'");

        edits.sent(CODE_DEPLOY);
        edits.sent(CODE_DEPLOY + ", PlatformVersion: 'LATEST'");

        assertThat(fixture.changes()).isEmpty();
        assertThat(edits.drift(CODE_DEPLOY + ", PlatformVersion: 'LATEST'")).isEmpty();
    }

    @Test
    void underEcsLatestIsNotAPinnedVersion() {
        fixture.running("PlatformVersion: '1.4.0'");

        assertThat(new Edits(fixture).drift("PlatformVersion: 'LATEST'")).hasSize(1);
    }

    private String controller() {
        return fixture.live().at("/deploymentController/type").asText();
    }
}
