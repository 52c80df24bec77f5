package steady.ecs.core.check.result;

/**
 * How a failed check would show in a deployment.
 *
 * @param action the IAM action that is denied; empty for the other kinds
 * @param subject the image, log group, secret, file, role, file system or target group that it is about
 */
public record Symptom(Kind kind, String action, String subject) {
    public Symptom(Kind kind, String subject) {
        this(kind, "", subject);
    }

    public enum Kind {
        ECR_API_UNREACHABLE,
        REGISTRY_UNREACHABLE,
        LAYERS_UNREACHABLE,
        LOGS_UNREACHABLE,
        SECRETS_MANAGER_UNREACHABLE,
        PARAMETER_STORE_UNREACHABLE,
        ENV_FILE_UNREACHABLE,
        EFS_UNREACHABLE,
        EFS_NAME_UNRESOLVED,
        ACTION_DENIED,
        ROLE_NOT_ASSUMABLE,
        LOG_GROUP_MISSING,
        SECRET_MISSING,
        HEALTH_CHECK_TIMES_OUT,
        HEALTH_CHECK_FAILS,
        ZONE_NOT_ENABLED,
        TARGETS_NOT_REGISTERED,
        /** The service is created while its target group has no load balancer. */
        TARGET_GROUP_NOT_ASSOCIATED,
        NO_INSTANCES,
        INSUFFICIENT_MEMORY,
        INSUFFICIENT_CPU,
        PORT_IN_USE,
        NO_NETWORK_INTERFACE,
        ATTRIBUTE_MISSING
    }
}
