package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ecs.model.ContainerInstanceStatus;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.LaunchType;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.simulator.scenario.InstanceType;

class InstancesTest extends SimulatorTestBase {
    private static final String DAEMON = ON_EC2 + ", schedulingStrategy: 'DAEMON', desiredCount: null";
    private static final String ON_ASG =
            ON_EC2 + ", launchType: null, capacityProviderStrategy: [{capacityProvider: 'asg', weight: 1}]";

    private List<String> instances() {
        return ecs.listContainerInstances(request -> request.cluster("shop")).containerInstanceArns();
    }

    private void drain(String instance) {
        ecs.updateContainerInstancesState(request ->
                request.cluster("shop").containerInstances(instance).status(ContainerInstanceStatus.DRAINING));
    }

    private int tasksOn(String instance) {
        return ecs.describeContainerInstances(request -> request.cluster("shop").containerInstances(instance))
                .containerInstances()
                .get(0)
                .runningTasksCount();
    }

    @Test
    void tasksWaitForInstancesAndTheEventComesOnceInSixHours() {
        assertThat(create(ON_EC2 + ", launchType: null").launchType()).isEqualTo(LaunchType.EC2);
        pass(5 * 3600);
        assertThat(events()).singleElement().asString().contains("No Container Instances were found in your cluster");
        pass(2 * 3600);
        assertThat(events()).hasSize(2);

        account.addInstances("shop", 1);
        awaitSteady();
        assertThat(running()).hasSize(2);
    }

    @Test
    void theExternalLaunchTypeNeedsAnExternalInstance() {
        account.addInstances("shop", 1);
        create(ON_EC2 + ", launchType: 'EXTERNAL'");
        pass(600);
        assertThat(account.tasks()).isEmpty();

        String external = account.addInstances(
                        "shop", 1, InstanceType.unlimited().asExternal())
                .get(0);
        awaitSteady();
        assertThat(tasksOn(external)).isEqualTo(2);
    }

    @Test
    void aFullClusterRollsOnlyIfTheMinimumLetsOldTasksGoFirst() {
        account.addInstances("shop", 1, InstanceType.sized(4096, 1024));
        createSteady(ON_EC2);
        update("forceNewDeployment: true");
        pass(600);

        assertThat(events().get(0)).contains("has insufficient memory available");
        update("deploymentConfiguration: {minimumHealthyPercent: 50}");
        awaitSteady();
        assertThat(account.tasks()).hasSize(4);
    }

    @Test
    void aFixedHostPortAllowsOneTaskAnInstance() {
        register("family: 'bridged', networkMode: 'host'");
        account.addInstances("shop", 1);
        create(ON_EC2);
        pass(20);

        assertThat(account.tasks()).hasSize(1);
        assertThat(events().get(0)).contains("is already using a port required by your task");
    }

    @Test
    void aDaemonFollowsTheInstances() {
        assertThat(createSteady(DAEMON).desiredCount()).isZero();
        List<String> instances = account.addInstances("shop", 3);
        pass(120);
        update("forceNewDeployment: true");
        awaitSteady();

        assertThat(instances).allMatch(instance -> tasksOn(instance) == 1);
        assertThat(events()).noneMatch(event -> event.contains("unable"));
        drain(instances.get(0));
        account.terminateInstance(instances.get(1));
        pass(120);
        assertThat(List.of(service().desiredCount(), account.tasksLeft())).containsExactly(1, 1);
    }

    @Test
    void drainingMovesServiceTasksAndLeavesStandaloneOnes() {
        String first = account.addInstances("shop", 1).get(0);
        createSteady(ON_EC2);
        ecs.runTask(request -> request.cluster("shop").taskDefinition("bridged").startedBy("cron"));
        drain(first);
        pass(300);
        assertThat(tasksOn(first)).isEqualTo(3);

        account.addInstances("shop", 1);
        pass(300);
        assertThat(tasksOn(first)).isEqualTo(1);
        assertInvalid(
                () -> ecs.deregisterContainerInstance(
                        request -> request.cluster("shop").containerInstance(first)),
                "Found running tasks");
        ecs.deregisterContainerInstance(
                request -> request.cluster("shop").containerInstance(first).force(true));
        assertThat(instances()).hasSize(1).doesNotContain(first);
    }

    @Test
    void managedScalingBringsInstancesWhileTasksProvision() {
        account.addCapacityProvider("asg", true);
        putProviders("capacityProviders: ['asg']");
        create(ON_ASG);
        pass(120);

        assertThat(describeTasks(DesiredStatus.RUNNING))
                .extracting(Task::lastStatus)
                .containsOnly("PROVISIONING");
        awaitSteady();
        assertThat(instances()).hasSize(1);
    }

    @Test
    void tasksGiveUpOnAProviderThatCannotScale() {
        account.addCapacityProvider("asg", true);
        account.limitScaling("asg", 0, Duration.ZERO);
        putProviders("capacityProviders: ['asg']");
        create(ON_ASG + ", desiredCount: 1");

        await(() -> account.tasks().size() > 1);
        Task task = describeTasks(DesiredStatus.STOPPED).get(0);
        assertThat(Duration.between(task.createdAt(), task.stoppingAt()).toMinutes())
                .isBetween(10L, 30L);
        assertThat(task.stoppedReason()).isEqualTo("TaskFailedToStart: EMPTY CAPACITY PROVIDER");
    }

    @Test
    void assumedResourcesComeWithAServiceAndLeaveAfterIt() {
        ecs.deleteCluster(request -> request.cluster("shop"));
        account.assumeExternalResources();

        assertThat(ecs.describeServices(request -> request.cluster("shop").services("web"))
                        .failures())
                .hasSize(1);
        create(DAEMON + ", serviceName: 'agent', launchType: 'EXTERNAL', taskDefinition: 'agent:7'");
        createSteady(ON_ASG + ", taskDefinition: 'unknown', " + BALANCED);
        pass(60);
        assertThat(account.tasks("agent")).hasSize(2);
        assertRefused(
                () -> ecs.describeTaskDefinition(request -> request.taskDefinition("unknown:1")),
                "AccessDeniedException",
                "ecs:DescribeTaskDefinition");

        delete();
        ecs.deleteService(request -> request.cluster("shop").service("agent"));
        pass(400);
        assertThat(instances()).isEmpty();
    }
}
