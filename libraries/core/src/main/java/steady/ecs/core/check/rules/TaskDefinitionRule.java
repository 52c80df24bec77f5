package steady.ecs.core.check.rules;

import lombok.Getter;
import steady.ecs.core.check.result.CheckRule;

/** What ECS requires of a task definition. Some of these rules cover a service's like settings too. */
@Getter
public enum TaskDefinitionRule implements CheckRule {
    // spotless:off
    INVALID_VALUE("invalid-value", Effect.REFUSED,
            "Each setting of a task definition, a service and its cluster is within its range, among its choices "
                    + "or in its format, and none that is required is missing. A value that is not known is not examined. "
                    + "This covers the limits that cfn-lint adds to the ECS schemas.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_Types.html"),
    NO_ESSENTIAL_CONTAINER("no-essential-container", Effect.REFUSED,
            "A task definition has at least one essential container. A container is essential unless it says "
                    + "otherwise. This replaces cfn-lint's E3042.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_definition_parameters.html"),
    DUPLICATE_NAME("duplicate-name", Effect.REFUSED,
            "No two containers or port mappings of a task have the same name. In a container, no secret has the "
                    + "name of another secret or of an environment variable.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_ContainerDefinition.html"),
    INVALID_SIZE("invalid-size", Effect.REFUSED,
            "The task or else each container has a memory size. A container's reservation is within its limit, "
                    + "and its limit within the task's. The containers' CPU units and reservations add up to no more than "
                    + "the task has. A soft ulimit is within the hard one.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_definition_parameters.html"),
    INVALID_PORT_MAPPING("invalid-port-mapping", Effect.REFUSED,
            "In the awsvpc and host network modes, a host port is left out or equals the container port. No two "
                    + "containers take the same host port. This replaces cfn-lint's E3053.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_PortMapping.html"),
    NOT_IN_AWSVPC_MODE("not-in-awsvpc-mode", Effect.REFUSED,
            "In the awsvpc network mode, a container has no links, host name, extra hosts or DNS servers of its "
                    + "own, and does not disable networking.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_definition_parameters.html"),
    NO_EXECUTION_ROLE("no-execution-role", Effect.REFUSED,
            "A task definition with secrets, registry credentials or environment files has an execution role. On "
                    + "Fargate, so does one with an image in ECR or the awslogs driver.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_execution_IAM_role.html"),
    INVALID_LOG_CONFIGURATION("invalid-log-configuration", Effect.REFUSED,
            "The awslogs driver has a group and a Region, on Fargate a stream prefix too, and no option that it "
                    + "does not know. The awsfirelens driver has a log router in the task. This replaces cfn-lint's E3046.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_LogConfiguration.html"),
    INVALID_DEPENDENCY("invalid-dependency", Effect.REFUSED,
            "A container depends on, links to and takes volumes from containers of its own task only, and never "
                    + "in a cycle. One that must be HEALTHY has a health check, and one that must finish is not essential.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_ContainerDependency.html"),
    UNDEFINED_VOLUME("undefined-volume", Effect.REFUSED,
            "Each mount point names a volume of the task definition. A service configures exactly the volumes "
                    + "that are ConfiguredAtLaunch.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_MountPoint.html"),
    INVALID_EFS_VOLUME("invalid-efs-volume", Effect.REFUSED,
            "An EFS volume with IAM authorization, an access point or an encryption port has TransitEncryption "
                    + "enabled. With an access point, its root directory is / or is left out.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/efs-volumes.html"),
    FARGATE_SIZE("fargate-size", Effect.REFUSED,
            "A task on Fargate has a Cpu and a Memory that Fargate offers together. This replaces cfn-lint's "
                    + "E3047.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task-cpu-memory-error.html"),
    NOT_ON_FARGATE("not-on-fargate", Effect.REFUSED,
            "A task definition that requires Fargate, or that a service runs there, uses the awsvpc network mode,"
                    + " one of Fargate's log drivers, and nothing that needs a host of its own. Such a service has no "
                    + "placement rules and no Classic Load Balancer. This replaces cfn-lint's E3048, E3054 and E3713.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/fargate-tasks-services.html");
    // spotless:on

    // An entry is a record of strings and an enum.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Entry entry;

    TaskDefinitionRule(String code, Effect effect, String requirement, String source) {
        this.entry = new Entry(code, effect, requirement, source);
    }
}
