package steady.ecs.core.check.rules;

import lombok.Getter;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.diagnosis.Cause;

/** The rules of the network paths that a task needs. */
@Getter
public enum NetworkRule implements CheckRule {
    // spotless:off
    NO_ROUTE_TO_REGISTRY(Cause.REGISTRY_UNREACHABLE.code(), Effect.TASKS_FAIL,
            "An image in ECR needs HTTPS to `ecr.api`, `ecr.dkr` and `s3`, each by an endpoint or by the internet. An image in a public registry needs the internet: a NAT gateway, or an internet gateway and a public address.",
            "https://docs.aws.amazon.com/AmazonECR/latest/userguide/vpc-endpoints.html"),
    NO_ROUTE_TO_LOGS(Cause.LOGS_UNREACHABLE.code(), Effect.TASKS_FAIL,
            "The `awslogs` driver needs HTTPS to `logs`. It is a warning where the container may start without its logs: in non-blocking mode, and on EC2 with no mode.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/vpc-endpoints.html"),
    NO_ROUTE_TO_SECRETS(Cause.SECRETS_UNREACHABLE.code(), Effect.TASKS_FAIL,
            "A secret or registry credentials need HTTPS to `secretsmanager`, and a parameter needs it to `ssm`.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/platform-version-migration.html"),
    NO_ROUTE_TO_ENV_FILE(Cause.ENV_FILE_UNREACHABLE.code(), Effect.TASKS_FAIL,
            "An environment file needs HTTPS to `s3`.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/taskdef-envfiles.html"),
    EFS_MOUNT_FAILED(Cause.EFS_UNREACHABLE.code(), Effect.TASKS_FAIL,
            "An EFS volume needs a mount target in each zone of the tasks, a path to it on TCP port 2049, and both DNS attributes of the VPC.",
            "https://docs.aws.amazon.com/efs/latest/ug/accessing-fs-create-security-groups.html");
    // spotless:on

    // An entry is a record of strings and an enum.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Entry entry;

    NetworkRule(String code, Effect effect, String requirement, String source) {
        this.entry = new Entry(code, effect, requirement, source);
    }
}
