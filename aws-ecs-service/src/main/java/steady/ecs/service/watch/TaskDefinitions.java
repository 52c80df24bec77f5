package steady.ecs.service.watch;

import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.DescribeTaskDefinitionRequest;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.provider.aws.AwsCalls;

/** Reading task definitions, which preflight and the gate both do. */
public final class TaskDefinitions {
    private TaskDefinitions() {}

    public static TaskDefinition describe(AwsCalls aws, String nameOrArn) {
        DescribeTaskDefinitionRequest request = DescribeTaskDefinitionRequest.builder()
                .taskDefinition(nameOrArn)
                .build();
        return aws.read(request, EcsClient::describeTaskDefinition).taskDefinition();
    }
}
