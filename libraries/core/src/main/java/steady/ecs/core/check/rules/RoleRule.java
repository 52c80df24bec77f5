package steady.ecs.core.check.rules;

import lombok.Getter;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.diagnosis.Cause;

/** What the roles of a task must be trusted with and allowed. */
@Getter
public enum RoleRule implements CheckRule {
    // spotless:off
    ROLE_NOT_ASSUMABLE(Cause.ROLE_NOT_ASSUMABLE,
            "The trust policies of the execution role and the task role allow sts:AssumeRole to ecs-tasks.amazonaws.com.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task-iam-roles.html"),
    IMAGE_DENIED(Cause.IMAGE_DENIED,
            "For an image in ECR, the execution role is allowed ecr:GetAuthorizationToken on *, and ecr:BatchGetImage and ecr:GetDownloadUrlForLayer on the repository. On EC2, the instance role stands in for a missing execution role.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_execution_IAM_role.html"),
    LOGS_DENIED(Cause.LOGS_DENIED,
            "For awslogs, the execution role, or else the instance role, is allowed logs:CreateLogStream and logs:PutLogEvents on the group's streams. A group that ECS is to create also takes logs:CreateLogGroup.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/using_awslogs.html"),
    LOG_GROUP_NOT_FOUND(Cause.LOG_GROUP_NOT_FOUND,
            "The option awslogs-group gives a log group's name, not its ARN, and the group exists unless awslogs-create-group is true.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/using_awslogs.html"),
    SECRET_DENIED(Cause.SECRET_DENIED,
            "The execution role is allowed secretsmanager:GetSecretValue on each secret's complete ARN, and ssm:GetParameters on each parameter.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_execution_IAM_role.html"),
    SECRET_NOT_FOUND(Cause.SECRET_NOT_FOUND,
            "A secret whose name ends in a hyphen and six characters is given by its complete ARN.",
            "https://github.com/aws/aws-cdk/issues/27530"),
    KMS_DENIED(Cause.KMS_DENIED,
            "The policy of a customer managed key that encrypts a secret allows kms:Decrypt to the execution role, or to its account while a policy of the role allows it on the key's ARN.",
            "https://docs.aws.amazon.com/kms/latest/developerguide/key-policy-default.html"),
    ENV_FILE_DENIED(Cause.ENV_FILE_DENIED,
            "The execution role is allowed s3:GetObject on each environment file, and s3:GetBucketLocation on its bucket.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/taskdef-envfiles.html"),
    EFS_DENIED(Cause.EFS_DENIED,
            "A file system that has a policy is mounted only with elasticfilesystem:ClientMount. With IAM authorization, that policy or the task role's can allow it. Without, that policy must allow it to everyone.",
            "https://docs.aws.amazon.com/efs/latest/ug/iam-access-control-nfs-efs.html");
    // spotless:on

    // An entry is a record of strings and an enum.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Entry entry;

    RoleRule(Cause cause, String requirement, String source) {
        this.entry = new Entry(cause.code(), Effect.TASKS_FAIL, requirement, source);
    }
}
