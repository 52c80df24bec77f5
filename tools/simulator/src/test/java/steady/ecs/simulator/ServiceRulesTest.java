package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Deployment;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import software.amazon.awssdk.services.ecs.model.Failure;
import software.amazon.awssdk.services.ecs.model.LaunchType;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.StabilityStatus;
import software.amazon.awssdk.services.ecs.model.TaskSet;
import steady.ecs.simulator.history.TaskRecord;

class ServiceRulesTest extends SimulatorTestBase {
    private static final String DAEMON = ON_EC2 + ", schedulingStrategy: 'DAEMON', desiredCount: null";
    private static final String VOLUME =
            "volumeConfigurations: [{name: 'data', managedEBSVolume: {roleArn: 'arn:role', sizeInGiB: 1}}]";
    private static final String CONNECT =
            "serviceConnectConfiguration: {enabled: true, namespace: 'shop.local', services: [{portName: 'http'}]}";
    private static final String SPOT = "capacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT', weight: 1}]";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            serviceName: 'a b' | Service name must match
            clientToken: '1234567890123456789012345678901234567' | at most 36
            desiredCount: null | DesiredCount is missing
            desiredCount: -1 | between 0 and 5000
            taskDefinition: null | TaskDefinition can not be blank
            capacityProviderStrategy: [{capacityProvider: 'FARGATE'}] | both a launch type and capacity provider strategy
            launchType: null, capacityProviderStrategy: [{capacityProvider: 'FARGATE'}] | not associated with the cluster
            networkConfiguration: null | Network Configuration must be provided
            networkConfiguration: {awsvpcConfiguration: {subnets: []}} | subnets can not be empty
            networkConfiguration: {awsvpcConfiguration: {subnets: ['s'], securityGroups: ['1','2','3','4','5','6']}} | at most 5
            taskDefinition: 'bridged' | does not support launch_type FARGATE
            taskDefinition: 'bridged', launchType: 'EC2' | not valid for the given networkMode
            loadBalancers: [{targetGroupArn: 'tg', containerName: 'nope', containerPort: 80}] | The container nope does not exist
            loadBalancers: [{targetGroupArn: 'tg', containerName: 'app', containerPort: 81}] | did not have a container port 81
            loadBalancers: [{targetGroupArn: 'arn:aws:elasticloadbalancing:r:1:loadbalancer/app/a/1', containerName: 'app', containerPort: 80}] | not a valid target group ARN
            launchType: 'EC2', networkConfiguration: {awsvpcConfiguration: {subnets: ['s'], assignPublicIp: 'ENABLED'}} | Assign public IP is not supported
            launchType: 'EC2', networkConfiguration: null, taskDefinition: 'bridged', serviceRegistries: [{registryArn: 'a'}] | 'containerName' and 'containerPort' must be specified
            enableExecuteCommand: true | a valid taskRoleArn is not being used
            role: 'r' | only valid for services configured to use load balancers
            role: 'r', loadBalancers: [{targetGroupArn: 'tg', containerName: 'app', containerPort: 80}] | require a service linked role
            serviceRegistries: [{registryArn: 'a'}, {registryArn: 'b'}] | at most 1
            placementStrategy: [{type: 'random'}] | Placement strategies are not supported with FARGATE
            availabilityZoneRebalancing: 'ENABLED', deploymentConfiguration: {maximumPercent: 100} | couldn't be created because Availability Zone Rebalancing
            deploymentConfiguration: {linearConfiguration: {}} | Linear configuration can only be present with LINEAR
            deploymentConfiguration: {alarms: {enable: false}} | alarmNames is required
            serviceConnectConfiguration: {enabled: true} | Namespace is missing
            serviceConnectConfiguration: {enabled: true, namespace: 'n', services: [{portName: 'grpc'}]} | portName(grpc)
            volumeConfigurations: [{name: 'data'}] | no matching configuredAtLaunch volume
            schedulingStrategy: 'DAEMON', desiredCount: null | does not support the FARGATE launch type
            tags: [{key: 'AWS:mine', value: ''}] | reserved prefix
            """)
    void refusesToCreate(String members, String message) {
        assertInvalid(() -> create(members), message);
        assertThat(ecs.listServices(request -> request.cluster("shop")).serviceArns())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            desiredCount: 0 | a desired count for services
            placementStrategy: [{type: 'random'}] | placement strategies
            deploymentConfiguration: {maximumPercent: 200} | values above 100 for maximumPercent
            deploymentController: {type: 'CODE_DEPLOY'} | the CODE_DEPLOY deployment controller
            """)
    void refusesADaemonWith(String members, String message) {
        assertInvalid(
                () -> create(DAEMON + ", " + members), "The daemon scheduling strategy does not support " + message);
    }

    @Test
    void fillsInDefaultsAndReturnsArnsAndAnotherOrder() {
        create("taskDefinition: 'web'");
        Service service = service();

        assertThat(service.taskDefinition()).isEqualTo(v2);
        assertThat(service.platformVersion()).isEqualTo("LATEST");
        assertThat(primary().platformVersion()).isEqualTo("1.4.0");
        assertThat(service.roleArn()).endsWith("AWSServiceRoleForECS");
        assertThat(service.availabilityZoneRebalancingAsString()).isEqualTo("ENABLED");
        assertThat(service.deploymentConfiguration().maximumPercent()).isEqualTo(200);
        assertThat(service.networkConfiguration().awsvpcConfiguration().subnets())
                .containsExactly("subnet-b", "subnet-a");
        assertThat(service.networkConfiguration().awsvpcConfiguration().securityGroups())
                .hasSize(1);
        assertThat(service.hasTags()).isFalse();
    }

    @Test
    void aNameIsTakenUntilItsServiceIsInactive() {
        Service first = create("clientToken: 'a'");
        pass(60);

        assertThat(create("clientToken: 'a'").createdAt()).isEqualTo(first.createdAt());
        assertInvalid(() -> create("clientToken: 'a', desiredCount: 3"), "Creation of service was not idempotent.");
        assertInvalid(() -> create("clientToken: 'b'"), "Creation of service was not idempotent.");
        assertInvalid(() -> ecs.deleteService(request -> request.cluster("shop").service("web")), "scaled above 0");

        delete();
        delete();
        assertInvalid(() -> create(""), "Unable to Start a service that is still Draining.");
        assertRefused(() -> update("desiredCount: 0"), "ServiceNotActiveException", "Service was not ACTIVE.");
        assertThat(ecs.listServices(request -> request.cluster("shop")).serviceArns())
                .isEmpty();

        pass(60);
        Service second = create("");
        assertThat(second.serviceArn()).isEqualTo(first.serviceArn());
        assertThat(second.createdAt()).isAfter(first.createdAt());
    }

    @Test
    void unknownThingsAreMissingOrNotFound() {
        assertThat(ecs.describeServices(request -> request.cluster("shop").services("web"))
                        .failures())
                .extracting(Failure::reason)
                .containsExactly("MISSING");
        assertRefused(() -> ecs.describeServices(request -> request.services("web")), "ClusterNotFoundException", "");
        assertRefused(() -> update(""), "ServiceNotFoundException", "");
        assertRefused(
                () -> ecs.listTasks(request -> request.cluster("shop").serviceName("web")),
                "ServiceNotFoundException",
                "");
        assertRefused(() -> create("taskDefinition: 'web:9'"), "ClientException", "TaskDefinition not found.");

        ecs.deregisterTaskDefinition(request -> request.taskDefinition(v2));
        assertRefused(() -> create("taskDefinition: 'web:2'"), "ClientException", "TaskDefinition is inactive");
        assertThat(create("taskDefinition: 'web'").taskDefinition()).isEqualTo(v1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            taskDefinition: 'web:2' | 2
            forceNewDeployment: true | 2
            platformVersion: '1.3.0' | 2
            serviceRegistries: [{registryArn: 'a'}] | 2
            networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-c']}} | 2
            networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-b', 'subnet-a']}} | 1
            taskDefinition: 'web:1', loadBalancers: [], capacityProviderStrategy: [] | 1
            desiredCount: 5, healthCheckGracePeriodSeconds: 9, propagateTags: 'SERVICE' | 1
            deploymentConfiguration: {minimumHealthyPercent: 50} | 1
            """)
    void onlySomeUpdatesDeploy(String members, int deployments) {
        createSteady("");

        assertThat(update(members).deployments()).hasSize(deployments);
    }

    @Test
    void enablingExecDoesNotDeploy() {
        createSteady("taskDefinition: '" + register("taskRoleArn: 'task'") + "'");

        assertThat(update("enableExecuteCommand: true").deployments()).hasSize(1);
    }

    @Test
    void theDeploymentConfigurationMerges() {
        create("""
                deploymentConfiguration: {minimumHealthyPercent: 50, strategy: 'LINEAR', linearConfiguration: {stepPercent: 20, stepBakeTimeInMinutes: 1},
                  deploymentCircuitBreaker: {enable: true, rollback: true, resetOnHealthyTask: false}}""");

        DeploymentConfiguration merged = update(
                        "deploymentConfiguration: {maximumPercent: 150, linearConfiguration: {stepPercent: 50}, deploymentCircuitBreaker: {enable: true}}")
                .deploymentConfiguration();

        assertThat(merged.minimumHealthyPercent()).isEqualTo(50);
        assertThat(merged.deploymentCircuitBreaker().rollback()).isFalse();
        assertThat(merged.deploymentCircuitBreaker().resetOnHealthyTask()).isFalse();
        assertThat(merged.linearConfiguration().stepBakeTimeInMinutes()).isEqualTo(6);
    }

    @Test
    void aRefusedUpdateChangesNothing() {
        Service before = createSteady("");

        assertInvalid(
                () -> update(
                        "desiredCount: 9, taskDefinition: 'web:2', deploymentConfiguration: {maximumPercent: 100}"),
                "couldn't be updated because Availability Zone Rebalancing");
        assertInvalid(
                () -> update("taskDefinition: 'bridged', networkConfiguration: {}"),
                "does not support launch_type FARGATE");
        assertThat(service()).isEqualTo(before);
    }

    @Test
    void changingTheStrategyNeedsForceAndSomethingToFallBackTo() {
        putProviders("capacityProviders: ['FARGATE_SPOT']");
        create("");

        assertInvalid(() -> update(SPOT), "you must force a new deployment");
        assertThat(update(SPOT + ", forceNewDeployment: true").launchType()).isNull();
        assertThat(update("capacityProviderStrategy: [], forceNewDeployment: true")
                        .launchType())
                .isEqualTo(LaunchType.FARGATE);

        create("serviceName: 'spot', launchType: null, " + SPOT);
        assertInvalid(
                () -> update("service: 'spot', capacityProviderStrategy: [], forceNewDeployment: true"),
                "No launch type to fall back to");
    }

    @Test
    void someSettingsShowOnlyOnDeploymentsAndRevisions() {
        register("family: 'disk', volumes: [{name: 'data', configuredAtLaunch: true}]");
        create("taskDefinition: 'disk', " + VOLUME + ", " + CONNECT
                + ", monitoring: {metricConfigurations: [{metricNames: ['CPUUtilization'], resolutionSeconds: 20}]}");
        String revision = service().currentServiceRevisions().get(0).arn();

        assertThat(primary().serviceConnectConfiguration().services().get(0).discoveryName())
                .isEqualTo("http");
        assertThat(primary().volumeConfigurations().get(0).managedEBSVolume().filesystemTypeAsString())
                .isEqualTo("xfs");
        assertThat(revision).endsWith(primary().id().substring("ecs-svc".length()));
        assertThat(ecs.describeServiceRevisions(request -> request.serviceRevisionArns(revision))
                        .serviceRevisions()
                        .get(0)
                        .monitoring()
                        .metricConfigurations())
                .hasSize(1);
        assertInvalid(() -> update("taskDefinition: 'disk'"), "no volume configuration provided at runtime");
        assertThat(update("taskDefinition: 'web', volumeConfigurations: []")
                        .deployments()
                        .get(0)
                        .volumeConfigurations())
                .isEmpty();
    }

    @Test
    void aServiceConnectNameBelongsToOneService() {
        create(CONNECT);

        assertInvalid(
                () -> create("serviceName: 'other', " + CONNECT),
                "SC service is already used by arn:aws:servicediscovery");
        update("serviceConnectConfiguration: {enabled: false}");
        assertThat(create("serviceName: 'other', " + CONNECT).status()).isEqualTo("ACTIVE");
    }

    @Test
    void codeDeployRefusesEvenAnUnchangedTaskDefinitionAndUsesTaskSets() {
        Service service = createSteady("deploymentController: {type: 'CODE_DEPLOY'}, " + BALANCED);

        assertThat(service.deployments()).isEmpty();
        assertThat(service.taskSets())
                .extracting(TaskSet::stabilityStatus)
                .containsExactly(StabilityStatus.STEADY_STATE);
        assertInvalid(
                () -> update("taskDefinition: 'web:1'"),
                "Unable to update task definition on services with a CODE_DEPLOY deployment controller. Use AWS CodeDeploy");
        update("desiredCount: 3");
        pass(5);
        assertThat(service().taskSets().get(0).stabilityStatus()).isEqualTo(StabilityStatus.STABILIZING);
        awaitSteady();
        assertThat(update("deploymentController: {type: 'ECS'}").deployments())
                .extracting(Deployment::runningCount)
                .containsExactly(3);
    }

    @Test
    void anExternalControllerRunsNothingUntilItHasATaskSet() {
        createSteady("deploymentController: {type: 'EXTERNAL'}, taskDefinition: null");

        assertThat(account.tasks()).isEmpty();
        assertInvalid(() -> update("deploymentConfiguration: {maximumPercent: 150}"), "EXTERNAL deployment controller");

        String id = ecs.createTaskSet(request -> request.cluster("shop")
                        .service("web")
                        .taskDefinition(v2)
                        .scale(scale -> scale.value(50.0)))
                .taskSet()
                .id();
        ecs.updateServicePrimaryTaskSet(
                request -> request.cluster("shop").service("web").primaryTaskSet(id));
        awaitSteady();
        assertThat(running()).extracting(TaskRecord::taskDefinition).containsExactly(v2);
        assertThat(service().taskDefinition()).isEqualTo(v2);
    }

    @Test
    void aClassicLoadBalancerHidesTheRolloutState() {
        Service service = create(ON_EC2
                + ", role: 'elb', loadBalancers: [{loadBalancerName: 'elb', containerName: 'app', containerPort: 80}]");

        assertThat(primary().rolloutState()).isNull();
        assertThat(service.roleArn()).isEqualTo("arn:aws:iam::123456789012:role/elb");
        assertThat(service.availabilityZoneRebalancingAsString()).isEqualTo("DISABLED");
    }

    @Test
    void listsTenServicesAPageAndDescribesTenACall() {
        List<String> names = IntStream.range(0, 11)
                .mapToObj(index ->
                        create("desiredCount: 0, serviceName: 's" + index + "'").serviceName())
                .toList();

        assertThat(ecs.listServicesPaginator(request -> request.cluster("shop")).stream()
                        .map(page -> page.serviceArns().size()))
                .containsExactly(10, 1);
        assertInvalid(
                () -> ecs.describeServices(request -> request.cluster("shop").services(names)), "at most 10");
        assertInvalid(
                () -> ecs.listServices(request -> request.cluster("shop").nextToken("nonsense")), "Invalid token");
    }

    @Test
    void codeDeployMovesAServiceToANewTaskSet() {
        String blue = createSteady("deploymentController: {type: 'CODE_DEPLOY'}, " + BALANCED)
                .taskSets()
                .get(0)
                .id();
        String green = ecs.createTaskSet(request -> request.cluster("shop")
                        .service("web")
                        .taskDefinition(v2)
                        .scale(scale -> scale.value(100.0)))
                .taskSet()
                .id();
        Runnable deleteBlue = () -> ecs.deleteTaskSet(
                request -> request.cluster("shop").service("web").taskSet(blue).force(true));

        assertInvalid(deleteBlue, "primary task set");
        ecs.updateServicePrimaryTaskSet(
                request -> request.cluster("shop").service("web").primaryTaskSet(green));
        deleteBlue.run();
        awaitSteady();
        assertThat(running()).extracting(TaskRecord::taskDefinition).containsExactly(v2, v2);
    }

    @ParameterizedTest
    @CsvSource({
        "binpack, cpu, CPU",
        "binpack, memory, MEMORY",
        "spread, host, instanceId",
        "spread, attribute:Host, attribute:Host"
    })
    void placementFieldsAreRespelled(String type, String sent, String shown) {
        Service service = create(ON_EC2 + ", placementStrategy: [{type: '" + type + "', field: '" + sent + "'}]");

        assertThat(service.placementStrategy().get(0).field()).isEqualTo(shown);
    }

    @Test
    void aDeregisteredRevisionKeepsRunningButCannotBeSent() {
        createSteady("");
        ecs.deregisterTaskDefinition(request -> request.taskDefinition(v1));

        update("desiredCount: 3, forceNewDeployment: true");
        awaitSteady();

        assertThat(running()).hasSize(3);
        assertRefused(() -> update("taskDefinition: 'web:1'"), "ClientException", "TaskDefinition is inactive");
    }
}
