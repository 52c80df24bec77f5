package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static steady.ecs.simulator.scenario.SurroundingsFault.denied;
import static steady.ecs.simulator.scenario.SurroundingsFault.notResolved;
import static steady.ecs.simulator.scenario.SurroundingsFault.timesOut;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.ecs.model.Container;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import steady.ecs.simulator.history.TaskRecord;
import steady.ecs.simulator.scenario.ServiceSelector;
import steady.ecs.simulator.scenario.SurroundingsFault;
import steady.ecs.simulator.scenario.SurroundingsFault.Action;
import steady.ecs.simulator.scenario.SurroundingsFault.Capacity;
import steady.ecs.simulator.scenario.SurroundingsFault.Destination;
import steady.ecs.simulator.scenario.SurroundingsFault.Missing;
import steady.ecs.simulator.scenario.SurroundingsFault.RoleNotAssumable;
import steady.ecs.simulator.scenario.SurroundingsFault.Targets;

class SurroundingsTest extends SimulatorTestBase {
    private static final ServiceSelector WEB = ServiceSelector.named("shop", "web");
    private static final String ECR = "111122223333.dkr.ecr.eu-west-1.amazonaws.com";
    private static final String SECRET = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:";
    private static final String NEEDS_EVERYTHING = """
            family: 'full', executionRoleArn: 'arn:aws:iam::123456789012:role/ecs/puller', taskRoleArn: 'worker',
            volumes: [{name: 'data', efsVolumeConfiguration: {fileSystemId: 'fs-0abc'}}],
            containerDefinitions: [{name: 'app', image: '%s/shop/app:v2', portMappings: [{containerPort: 80}],
              secrets: [{name: 'A', valueFrom: '%sdb-AbCdEf:password::'}, {name: 'B', valueFrom: '%sapi-GhIjKl'},
                        {name: 'C', valueFrom: '/shop/key'}],
              environmentFiles: [{type: 's3', value: 'arn:aws:s3:::settings/app.env'}],
              logConfiguration: {logDriver: 'awslogs', options:
                {'awslogs-group': '/shop', 'awslogs-region': 'eu-west-1', 'awslogs-stream-prefix': 'ecs'}}}]
            """.formatted(ECR, SECRET, SECRET);

    static Stream<Arguments> onFargate() {
        return Stream.of(
                arguments(timesOut(Destination.ECR_API), "connection issue between the task and Amazon ECR"),
                arguments(notResolved(Destination.ECR_API), "lookup api.ecr.eu-west-1.amazonaws.com: no such host"),
                arguments(timesOut(Destination.REGISTRY), ECR + "/v2/shop/app/manifests/v2\": dial tcp"),
                arguments(timesOut(Destination.IMAGE_LAYERS), "prod-eu-west-1-starport-layer-bucket"),
                arguments(timesOut(Destination.LOGS), "connection issue between the task and Amazon CloudWatch"),
                arguments(timesOut(Destination.SECRETS_MANAGER), "db-AbCdEf from secrets manager: RequestCanceled"),
                arguments(timesOut(Destination.SSM), "cannot pull secrets from AWS Systems Manager"),
                arguments(timesOut(Destination.ENVIRONMENT_FILES), "failed to download env files"),
                arguments(timesOut(Destination.EFS), "mount.nfs4: Connection timed out"),
                arguments(notResolved(Destination.EFS), "Failed to resolve \"fs-0abc.efs."),
                arguments(
                        denied(Action.GET_AUTHORIZATION_TOKEN),
                        "puller/session is not authorized to perform: ecr:GetAuthorizationToken on resource: *"),
                arguments(denied(Action.BATCH_GET_IMAGE), "manifests/v2: 403 Forbidden"),
                arguments(denied(Action.GET_DOWNLOAD_URL_FOR_LAYER), "403 Forbidden"),
                arguments(denied(Action.CREATE_LOG_STREAM), "log-group:/shop:log-stream:"),
                arguments(denied(Action.CREATE_LOG_GROUP), "Cloudwatch log group: AccessDeniedException"),
                arguments(
                        denied(Action.GET_SECRET_VALUE, SECRET + "api-GhIjKl"),
                        "api-GhIjKl from secrets manager: AccessDeniedException"),
                arguments(denied(Action.GET_PARAMETERS), ":parameter/shop/key because"),
                arguments(denied(Action.DECRYPT, "/shop/key"), "unable to retrieve secrets from ssm"),
                arguments(denied(Action.CREATE_LOG_STREAM, "/shop"), "log-group:/shop:log-stream:"),
                arguments(
                        new SurroundingsFault.SecretNotFound(Optional.of(SECRET + "api-GhIjKl")),
                        "api-GhIjKl from secrets manager: ResourceNotFoundException"),
                arguments(denied(Action.DECRYPT), "Access to KMS is not allowed"),
                arguments(denied(Action.GET_OBJECT), "s3:GetObject on resource: arn:aws:s3:::settings/app.env"),
                arguments(denied(Action.GET_BUCKET_LOCATION), "on resource: arn:aws:s3:::settings because"),
                arguments(denied(Action.CLIENT_MOUNT), "access denied by server while mounting"),
                arguments(
                        RoleNotAssumable.EXECUTION_ROLE, "assume the role 'arn:aws:iam::123456789012:role/ecs/puller'"),
                arguments(RoleNotAssumable.TASK_ROLE, "assume the role 'arn:aws:iam::123456789012:role/worker'"),
                arguments(Missing.LOG_GROUP, "The specified log group does not exist"),
                arguments(Targets.HEALTH_CHECKS_TIME_OUT, "(target-group arn:tg) due to (reason Request timed out)"),
                arguments(Targets.HEALTH_CHECKS_FAIL, "due to (reason Health checks failed)"),
                arguments(Targets.ZONE_NOT_ENABLED, "Availability Zone that is not enabled"),
                arguments(Targets.CANNOT_BE_REGISTERED, "failed to register targets in (target-group arn:tg)"));
    }

    static Stream<Arguments> onInstances() {
        return Stream.of(
                arguments(Capacity.NO_INSTANCES, "No Container Instances were found in your cluster"),
                arguments(Capacity.INSUFFICIENT_MEMORY, "has insufficient memory available"),
                arguments(Capacity.INSUFFICIENT_CPU, "has insufficient CPU units available"),
                arguments(Capacity.PORT_IN_USE, "is already using a port required by your task"),
                arguments(Capacity.NO_NETWORK_INTERFACE, "RESOURCE:ENI"),
                arguments(Capacity.MISSING_ATTRIBUTE, "is missing an attribute required by your task"),
                arguments(timesOut(Destination.ECR_API), "CannotPullECRContainerError: RequestError"),
                arguments(timesOut(Destination.REGISTRY), "Get \"https://" + ECR + "/v2/\""),
                arguments(denied(Action.BATCH_GET_IMAGE), "arn:aws:ecr:eu-west-1:111122223333:repository/shop/app"),
                arguments(denied(Action.GET_PARAMETERS), "Fetching secret data from SSM Parameter Store"),
                arguments(Missing.LOG_GROUP, "failed to initialize logging driver"));
    }

    @ParameterizedTest
    @MethodSource("onFargate")
    void aFargateServiceFailsInEcsWordsAndRecoversOnceMended(SurroundingsFault fault, String words) {
        failsAndRecovers(fault, "launchType: 'FARGATE'", words);
    }

    @ParameterizedTest
    @MethodSource("onInstances")
    void aServiceOnInstancesFailsInEcsWordsAndRecoversOnceMended(SurroundingsFault fault, String words) {
        account.assumeExternalResources();
        failsAndRecovers(fault, "launchType: 'EC2'", words);
    }

    @Test
    void aFaultHoldsEvenIfTheTaskDefinitionDoesNotNameWhatIsBroken() {
        account.setFaults(WEB, List.of(denied(Action.GET_SECRET_VALUE)));
        create("");
        pass(120);

        assertThat(shown()).contains("secret:stand-in");
    }

    @Test
    void runningTasksKeepRunning() {
        createSteady("");
        List<TaskRecord> before = running();
        account.setFaults(WEB, List.of(timesOut(Destination.REGISTRY)));
        update("taskDefinition: 'web:2'");
        pass(900);

        assertThat(running()).isEqualTo(before);
        assertThat(shown()).contains("i/o timeout");
    }

    @Test
    void theFaultThatATaskMeetsFirstIsTheOneShown() {
        account.setFaults(WEB, List.of(Targets.HEALTH_CHECKS_FAIL, Missing.LOG_GROUP, timesOut(Destination.REGISTRY)));
        create(BALANCED);
        pass(600);

        assertThat(shown()).contains("CannotPullContainerError").doesNotContain("log group", "unhealthy");
    }

    @Test
    void otherServicesAndFargateCapacityAreLeftAlone() {
        account.setFaults(ServiceSelector.named("other", "web"), List.of(Missing.LOG_GROUP));
        account.setFaults(ServiceSelector.named("shop", "api"), List.of(Missing.LOG_GROUP));
        account.setFaults(WEB, List.of(Capacity.NO_INSTANCES));

        assertThat(createSteady("").runningCount()).isEqualTo(2);
    }

    @Test
    void anActionIsFoundByItsIamNameUnlessTasksStartWithoutIt() {
        assertThat(Action.named("SSM:getparameters")).contains(Action.GET_PARAMETERS);
        assertThat(Action.named("logs:PutLogEvents")).isEmpty();
    }

    private void failsAndRecovers(SurroundingsFault fault, String launchType, String words) {
        register(NEEDS_EVERYTHING);
        account.setFaults(WEB, List.of(fault));
        create("taskDefinition: 'full', " + launchType + ", " + BALANCED);
        pass(600);

        assertThat(shown()).contains(words);
        assertThat(account.steadySince("web")).isEmpty();

        account.setFaults(WEB, List.of());
        awaitSteady();
        assertThat(running()).hasSize(2);
    }

    /** The service's events, and the reasons on its stopped tasks and their containers. */
    private String shown() {
        Stream<String> reasons =
                account.tasks().stream().allMatch(task -> task.stoppingAt().isEmpty())
                        ? Stream.empty()
                        : describeTasks(DesiredStatus.STOPPED).stream()
                                .flatMap(task -> Stream.concat(
                                        Stream.of(task.stoppedReason()),
                                        task.containers().stream().map(Container::reason)));
        return Stream.concat(events().stream(), reasons).collect(Collectors.joining("\n"));
    }
}
