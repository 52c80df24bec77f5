package steady.ecs.simulator.scenario;

import java.util.Arrays;
import java.util.Optional;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** A way in which a service's network, roles, load balancer or capacity is broken. See {@code Account.setFaults}. */
public sealed interface SurroundingsFault {
    /**
     * The task cannot connect to something that it needs in order to start.
     *
     * @param resource what it fetches there, by ARN or as the task definition gives it; if empty, the first such thing
     */
    record Unreachable(Destination destination, NetworkError error, Optional<String> resource)
            implements SurroundingsFault {}

    /**
     * IAM refuses a call that the task needs in order to start.
     *
     * @param resource what is refused, by ARN or as the task definition gives it; if empty, the first thing for which the task needs the action
     */
    record Denied(Action action, Optional<String> resource) implements SurroundingsFault {}

    /** Secrets Manager has no such secret. The secret is given as the resource of {@link Denied} is. */
    record SecretNotFound(Optional<String> secret) implements SurroundingsFault {}

    /** The role does not trust ECS. */
    enum RoleNotAssumable implements SurroundingsFault {
        EXECUTION_ROLE,
        TASK_ROLE
    }

    /** Something that the task definition names does not exist. */
    enum Missing implements SurroundingsFault {
        LOG_GROUP
    }

    /** The task starts, and its load balancer never sends it traffic. */
    enum Targets implements SurroundingsFault {
        HEALTH_CHECKS_TIME_OUT,
        HEALTH_CHECKS_FAIL,
        ZONE_NOT_ENABLED,
        CANNOT_BE_REGISTERED
    }

    /** No container instance can take the task. Tasks on Fargate are not affected. */
    enum Capacity implements SurroundingsFault {
        NO_INSTANCES,
        INSUFFICIENT_MEMORY,
        INSUFFICIENT_CPU,
        PORT_IN_USE,
        NO_NETWORK_INTERFACE,
        MISSING_ATTRIBUTE
    }

    /** What a task connects to while it starts, in the order that it does. */
    enum Destination {
        SECRETS_MANAGER,
        SSM,
        ECR_API,
        ENVIRONMENT_FILES,
        EFS,
        REGISTRY,
        /** The S3 bucket that holds ECR's layers. */
        IMAGE_LAYERS,
        LOGS
    }

    /** How a connection fails. */
    enum NetworkError {
        TIMEOUT,
        NAME_NOT_RESOLVED
    }

    /** The IAM actions without which a task does not start. */
    @Getter
    @RequiredArgsConstructor
    enum Action {
        GET_SECRET_VALUE("secretsmanager:GetSecretValue", Destination.SECRETS_MANAGER),
        DECRYPT("kms:Decrypt", Destination.SECRETS_MANAGER),
        GET_PARAMETERS("ssm:GetParameters", Destination.SSM),
        GET_AUTHORIZATION_TOKEN("ecr:GetAuthorizationToken", Destination.ECR_API),
        GET_BUCKET_LOCATION("s3:GetBucketLocation", Destination.ENVIRONMENT_FILES),
        GET_OBJECT("s3:GetObject", Destination.ENVIRONMENT_FILES),
        CLIENT_MOUNT("elasticfilesystem:ClientMount", Destination.EFS),
        BATCH_GET_IMAGE("ecr:BatchGetImage", Destination.REGISTRY),
        GET_DOWNLOAD_URL_FOR_LAYER("ecr:GetDownloadUrlForLayer", Destination.IMAGE_LAYERS),
        CREATE_LOG_GROUP("logs:CreateLogGroup", Destination.LOGS),
        CREATE_LOG_STREAM("logs:CreateLogStream", Destination.LOGS);

        private final String iamName;
        private final Destination destination;

        /** Empty for an action that a task can start without, such as {@code logs:PutLogEvents}. */
        public static Optional<Action> named(String iamName) {
            return Arrays.stream(values())
                    .filter(action -> action.iamName.equalsIgnoreCase(iamName))
                    .findFirst();
        }
    }

    static SurroundingsFault timesOut(Destination destination) {
        return new Unreachable(destination, NetworkError.TIMEOUT, Optional.empty());
    }

    static SurroundingsFault notResolved(Destination destination) {
        return new Unreachable(destination, NetworkError.NAME_NOT_RESOLVED, Optional.empty());
    }

    static SurroundingsFault denied(Action action) {
        return new Denied(action, Optional.empty());
    }

    static SurroundingsFault denied(Action action, String resource) {
        return new Denied(action, Optional.of(resource));
    }
}
