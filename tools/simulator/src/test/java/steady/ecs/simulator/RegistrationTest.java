package steady.ecs.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ecs.model.Compatibility;

/** Each row has the members of the task, those of its container "app", and the refusal, if there is one. */
class RegistrationTest extends SimulatorTestBase {
    private static final String FARGATE = "requiresCompatibilities: ['FARGATE'], ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cpu: '512', memory: '8192'        | | given values: 512 CPU, 8192 memory
            cpu: '256', memory: '1536'        | | No Fargate configuration exists
            cpu: '300'                        | | No Fargate configuration exists
            cpu: '8 vCPU', memory: '18 GB'    | | given values: 8192 CPU, 18432 memory
            cpu: '16384', memory: '36864'     | | No Fargate configuration exists
            runtimePlatform: {operatingSystemFamily: 'WINDOWS_SERVER_2022_CORE'} | | No Fargate configuration exists
            memory: null                      | memory: 512 | 'memory' be defined at the task level
            networkMode: 'host'               | | only supports network mode 'awsvpc'
            ipcMode: 'task'                   | | do not support ipcMode
            pidMode: 'host'                   | | do not support pidMode 'host'
            placementConstraints: [{type: 'memberOf', expression: 'x'}]     | | do not support constraints
            volumes: [{name: 'v', host: {sourcePath: '/var'}}]              | | do not support sourcePath
            volumes: [{name: 'v', dockerVolumeConfiguration: {scope: 'task'}}] | | dockerVolumeConfiguration
            executionRoleArn: null | image: '111122223333.dkr.ecr.eu-west-1.amazonaws.com/app' | support ECR images
            executionRoleArn: null | logConfiguration: {logDriver: 'awslogs', options: {'awslogs-group': 'g', 'awslogs-region': 'r', 'awslogs-stream-prefix': 'p'}} | execution role ARN to support log driver awslogs
            | logConfiguration: {logDriver: 'awslogs', options: {'awslogs-group': 'g', 'awslogs-region': 'r'}} | awslogs-stream-prefix
            | logConfiguration: {logDriver: 'json-file'}            | json-file is not a valid log driver
            | privileged: true                                      | 'privileged' setting be 'false'
            | linuxParameters: {capabilities: {add: ['NET_ADMIN']}} | NET_ADMIN is not allowed on Fargate
            | linuxParameters: {sharedMemorySize: 64}               | do not support sharedMemorySize
            | linuxParameters: {devices: [{hostPath: '/dev/x'}]}    | do not support devices
            | resourceRequirements: [{type: 'GPU', value: '1'}]     | do not support GPU
            | stopTimeout: 121                                      | stop timeout
            """)
    void whatFargateLacksIsRefusedOnlyIfFargateIsRequired(String task, String container, String refusal) {
        assertRefused(() -> register(FARGATE, task, container), "ClientException", refusal);

        String arn = register("", task, container);
        assertThat(compatibilities(arn)).contains(Compatibility.EC2).doesNotContain(Compatibility.FARGATE);
        assertInvalid(() -> create("taskDefinition: '" + arn + "'"), "does not support launch_type FARGATE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            | memory: 513                          | container 'app' is greater than for the task
            | memory: 256, memoryReservation: 257  | 'memory' must be greater than or equal to 'memoryReservation'
            | memoryReservation: 449                | sum of all container 'memoryReservation' values
            | cpu: 193                             | sum of all container 'cpu' values
            memory: null |                         | container 'app'. At least one of 'memory' or 'memoryReservation'
            | name: 'side'                         | Duplicate container name 'side'
            | secrets: [{name: 'A', valueFrom: 'a'}, {name: 'A', valueFrom: 'b'}] | Duplicate secret names found: A
            | secrets: [{name: 'A', valueFrom: 'a'}], environment: [{name: 'A', value: 'b'}] | such as 'A'
            networkMode: 'bridge' | links: ['cache:db'] | Linked container 'cache'
            | essential: false                     | any essential container
            | portMappings: [{containerPort: 80, hostPort: 81}] | When networkMode=awsvpc, the host ports
            networkMode: 'host' | portMappings: [{containerPort: 80, hostPort: 81}] | When networkMode=host
            | portMappings: [{containerPort: 80, name: 'a'}, {containerPort: 81, name: 'a'}] | name is already used
            | links: ['side']                      | Links are not supported when networkMode=awsvpc
            | hostname: 'app'                      | hostname is not supported
            | dnsServers: ['192.0.2.1']            | DNS servers are not supported
            networkMode: 'bridge' | links: ['app:self'] | links should not have a cycle
            executionRoleArn: null | secrets: [{name: 'A', valueFrom: 'a'}] | container secrets, you must also specify
            executionRoleArn: '' | repositoryCredentials: {credentialsParameter: 'a'} | 'executionRoleArn'
            executionRoleArn: null | environmentFiles: [{type: 's3', value: 'a'}] | 'executionRoleArn'
            | logConfiguration: {logDriver: 'awslogs'}     | requires options: awslogs-region, awslogs-group
            | logConfiguration: {logDriver: 'awsfirelens'} | a firelens configuration object must be specified
            | dependsOn: [{containerName: 'redis', condition: 'START'}]  | 'redis' because it does not exist
            | dependsOn: [{containerName: 'side', condition: 'HEALTHY'}] | must have health check configured
            | dependsOn: [{containerName: 'app', condition: 'SUCCESS'}]  | cannot be an essential container
            | dependsOn: [{containerName: 'app', condition: 'START'}]    | contains a cycle
            | mountPoints: [{sourceVolume: 'cache', containerPath: '/c'}] | Unknown volume 'cache'
            | volumesFrom: [{sourceContainer: 'data'}]                   | Unknown container: 'data'
            | healthCheck: {command: ['CMD', 'true'], interval: 4}       | interval for container 'app' must be at least 5
            | healthCheck: {command: ['CMD', 'true'], retries: 11}       | must be at most 10
            | ulimits: [{name: 'nofile', softLimit: 2, hardLimit: 1}]    | Soft limit exceeds hard limit
            ephemeralStorage: {sizeInGiB: 20} | | should be at least 21
            volumes: [{name: 'v', efsVolumeConfiguration: {authorizationConfig: {iam: 'ENABLED'}}}] | | IAM authorization requires
            volumes: [{name: 'v', efsVolumeConfiguration: {authorizationConfig: {accessPointId: 'a'}}}] | | access points require
            volumes: [{name: 'v', efsVolumeConfiguration: {transitEncryption: 'ENABLED', rootDirectory: '/d', authorizationConfig: {accessPointId: 'a'}}}] | | the root directory must
            """)
    void isRefusedOnEveryLaunchType(String task, String container, String refusal) {
        assertRefused(() -> register("", task, container), "ClientException", refusal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cpu: '1 vCPU', memory: '2 GB' |
            cpu: '.25 vcpu', memory: '0.5GB' |
            cpu: '4096', memory: '30720' |
            cpu: '16384', memory: '122880' |
            cpu: '32768', memory: '249856' |
            cpu: '1024', memory: '2048', runtimePlatform: {operatingSystemFamily: 'WINDOWS_SERVER_2022_CORE'} |
            pidMode: 'task', placementConstraints: [], ephemeralStorage: {sizeInGiB: 21} |
            | memory: 512, memoryReservation: 448, cpu: 192, stopTimeout: 120
            | portMappings: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 0}, {containerPortRange: '90-99'}]
            | privileged: false, disableNetworking: false, links: [], dnsServers: [], extraHosts: [], hostname: ''
            | linuxParameters: {capabilities: {add: ['SYS_PTRACE'], drop: ['ALL']}, devices: []}
            | dependsOn: [{containerName: 'side', condition: 'SUCCESS'}], volumesFrom: [{sourceContainer: 'side'}]
            | logConfiguration: {logDriver: 'awsfirelens'}, firelensConfiguration: {type: 'fluentbit'}
            | logConfiguration: {logDriver: 'awslogs', options: {'awslogs-region': 'r', 'awslogs-stream-prefix': 'p'}, secretOptions: [{name: 'awslogs-group', valueFrom: 'g'}]}
            executionRoleArn: null | image: 'public.ecr.aws/nginx/nginx', secrets: [], logConfiguration: {logDriver: 'splunk'}
            volumes: [{name: 'v', host: {}}] | mountPoints: [{sourceVolume: 'v', containerPath: '/v'}]
            volumes: [{name: 'v', efsVolumeConfiguration: {transitEncryption: 'ENABLED', rootDirectory: '/', authorizationConfig: {iam: 'ENABLED', accessPointId: 'a'}}}] |
            """)
    void aSoundDefinitionRunsOnFargate(String task, String container) {
        assertThat(compatibilities(register(FARGATE, task, container))).contains(Compatibility.FARGATE);
    }

    @Test
    void bridgeModeAllowsOtherHostPortsAndLinks() {
        String arn = register(
                "",
                "networkMode: 'bridge', cpu: null, memory: null",
                "memoryReservation: 128, portMappings: [{containerPort: 80, hostPort: 81}], links: ['side:db']");

        assertThat(compatibilities(arn)).contains(Compatibility.EC2);
    }

    @Test
    void aCycleIsFoundThroughOtherContainers() {
        String chain = """
                containerDefinitions: [
                  {name: 'a', image: 'i', dependsOn: [{containerName: 'b', condition: 'HEALTHY'}]},
                  {name: 'b', image: 'i', dependsOn: [{containerName: 'c', condition: 'START'}], healthCheck: {command: ['CMD', 'true']}},
                  {name: 'c', image: 'i', dependsOn: [%s]}]""";

        assertThat(register(chain.formatted(""))).endsWith("web:3");
        assertRefused(
                () -> register(chain.formatted("{containerName: 'a', condition: 'START'}")),
                "ClientException",
                "cycle");
    }

    private String register(String required, String task, String container) {
        return register(required + (task == null ? "" : task + ", ")
                + "containerDefinitions: [{name: 'app', image: 'app', " + (container == null ? "" : container)
                + "}, {name: 'side', image: 'side', essential: false, cpu: 64, memory: 128, memoryReservation: 64}]");
    }

    private List<Compatibility> compatibilities(String arn) {
        return ecs.describeTaskDefinition(request -> request.taskDefinition(arn))
                .taskDefinition()
                .compatibilities();
    }
}
