package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.simulator.history.TaskRecord;

class ControllerChangeTest extends SimulatorTestBase {
    private static final String CODE_DEPLOY = "deploymentController: {type: 'CODE_DEPLOY'}";
    private static final String EXTERNAL = "deploymentController: {type: 'EXTERNAL'}";
    private static final String ECS = "deploymentController: {type: 'ECS'}";

    @Test
    void aMoveToCodeDeployIsRefusedWithATaskDefinitionEvenTheLiveOne() {
        createSteady(BALANCED);

        assertInvalid(() -> update(CODE_DEPLOY + ", taskDefinition: 'web:1'"), "Unable to update task definition");
        assertThat(update(CODE_DEPLOY).deploymentController().typeAsString()).isEqualTo("CODE_DEPLOY");
    }

    @Test
    void aMoveToCodeDeployNeedsALoadBalancer() {
        createSteady("");

        assertInvalid(() -> update(CODE_DEPLOY), "requires a load balancer");
    }

    @ParameterizedTest
    @ValueSource(strings = {CODE_DEPLOY, EXTERNAL})
    void aServiceThatLeavesEcsKeepsItsDeploymentAndScalesInIt(String controller) {
        String id = createSteady(BALANCED).deployments().get(0).id();

        update(controller);
        update("desiredCount: 3");
        awaitSteady();

        assertThat(service().hasTaskSets()).isFalse();
        assertThat(primary().id()).isEqualTo(id);
        assertThat(primary().runningCount()).isEqualTo(3);
    }

    @Test
    void nothingMovesDuringADeployment() {
        createSteady(BALANCED);
        update("taskDefinition: 'web:2'");

        assertInvalid(() -> update(CODE_DEPLOY), "while a deployment is in progress");
        awaitSteady();
        assertThat(update(CODE_DEPLOY).taskDefinition()).isEqualTo(v2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            serviceConnectConfiguration: {enabled: true, namespace: 'shop'} | Service Connect
            vpcLatticeConfigurations: [{roleArn: 'r', targetGroupArn: 'arn:lattice', portName: 'http'}] | VPC Lattice
            deploymentConfiguration: {alarms: {alarmNames: ['a'], enable: true, rollback: true}} | alarms
            deploymentConfiguration: {deploymentCircuitBreaker: {enable: true}} | circuit breaker
            deploymentConfiguration: {strategy: 'BLUE_GREEN'} | BLUE_GREEN
            """)
    void aFeatureOfTheEcsControllerKeepsTheServiceThere(String members, String feature) {
        createSteady(members);

        assertInvalid(() -> update(EXTERNAL), feature);
    }

    @Test
    void leavingTaskSetsNeedsExactlyOneThatIsPrimary() {
        createSteady(EXTERNAL);
        String first = addTaskSet();
        assertInvalid(() -> update(ECS), "requires a primary taskset");

        ecs.updateServicePrimaryTaskSet(
                request -> request.cluster("shop").service("web").primaryTaskSet(first));
        addTaskSet();
        assertInvalid(() -> update(ECS), "multiple tasksets");
    }

    @Test
    void aMoveToEcsMayBringANewTaskDefinition() {
        createSteady(CODE_DEPLOY + ", " + BALANCED);

        update(ECS + ", taskDefinition: 'web:2'");
        awaitSteady();

        assertThat(service().hasTaskSets()).isFalse();
        assertThat(running()).extracting(TaskRecord::taskDefinition).containsExactly(v2, v2);
    }

    @Test
    void onlyCodeDeployShowsTheVersionThatLatestStandsFor() {
        assertThat(createSteady("platformVersion: 'LATEST', " + BALANCED).platformVersion())
                .isEqualTo("LATEST");
        assertThat(update(CODE_DEPLOY).platformVersion()).isEqualTo("1.4.0");
    }

    private String addTaskSet() {
        return ecs.createTaskSet(
                        request -> request.cluster("shop").service("web").taskDefinition(v1))
                .taskSet()
                .id();
    }
}
