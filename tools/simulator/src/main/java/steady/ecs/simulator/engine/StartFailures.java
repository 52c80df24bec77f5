package steady.ecs.simulator.engine;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.SurroundingsFault.Action;
import steady.ecs.simulator.scenario.SurroundingsFault.Denied;
import steady.ecs.simulator.scenario.SurroundingsFault.Destination;
import steady.ecs.simulator.scenario.SurroundingsFault.NetworkError;
import steady.ecs.simulator.scenario.SurroundingsFault.Unreachable;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/**
 * Why a task did not start, in the words of Fargate's agent or of the one on an instance. Each reason is a step's
 * prefix and the error of the call that failed. No source shows every pairing of the two. The wording for image layers,
 * for denied environment files and for a pull that is denied on an instance is recalled, not taken from a source.
 */
@RequiredArgsConstructor
final class StartFailures {
    private static final String INIT = "ResourceInitializationError: ";
    static final String NO_SECRETS = INIT + "unable to pull secrets or registry auth: ";
    static final String NO_LOG_GROUP = "ResourceNotFoundException: The specified log group does not exist.";

    private static final String RETRIEVAL = NO_SECRETS + "execution resource retrieval failed: unable to retrieve ";
    private static final String NO_PULL = "CannotPullContainerError: ";
    private static final String STATUS = " status code: 400, request id: 00000000-0000-0000-0000-000000000000";
    private static final String DEADLINE =
            "RequestCanceled: request context canceled caused by: context deadline exceeded";
    private static final Duration CONNECT_ATTEMPTS = Duration.ofSeconds(60);

    private final TaskDefinition definition;
    private final boolean onFargate;

    TaskOutcome unreachable(Unreachable fault) {
        TaskResource resource = TaskResource.at(fault.destination(), definition, fault.resource());
        NetworkError error = fault.error();
        String reason =
                switch (fault.destination()) {
                    case SECRETS_MANAGER ->
                        secret(resource, 5, unanswered("secretsmanager", resource, error))
                                + ". Please check your task network configuration.";
                    case SSM -> parametersUnreachable(resource, error);
                    case ECR_API -> tokenUnreachable(resource, error);
                    case ENVIRONMENT_FILES -> environmentFile(unanswered("s3", resource, error));
                    case EFS -> fileSystemUnreachable(resource, error);
                    case REGISTRY -> registryUnreachable(resource, error);
                    case IMAGE_LAYERS -> layers(layerRequest(resource, error));
                    case LOGS -> logsUnreachable(resource, error);
                };
        TaskOutcome outcome = outcome(fault.destination(), resource, reason);
        return error == NetworkError.TIMEOUT ? outcome.pullingFor(CONNECT_ATTEMPTS) : outcome;
    }

    TaskOutcome denied(Denied fault) {
        Action action = fault.action();
        Destination destination = action == Action.DECRYPT && (usesOnlyParameters() || isParameter(fault.resource()))
                ? Destination.SSM
                : action.destination();
        TaskResource resource = TaskResource.at(destination, definition, fault.resource());
        String error = action == Action.DECRYPT && destination == Destination.SECRETS_MANAGER
                ? "AccessDeniedException: Access to KMS is not allowed"
                : notAuthorized(
                        action,
                        fault.resource()
                                .filter(given -> Arns.isArn(given) && !given.equals(resource.name()))
                                .orElseGet(() -> arnFor(action, resource)));
        String reason =
                switch (destination) {
                    case SECRETS_MANAGER -> secret(resource, 1, error + STATUS);
                    case SSM -> parameters(resource, error + STATUS);
                    case ECR_API -> token(error + STATUS);
                    case ENVIRONMENT_FILES ->
                        environmentFile("service call has been retried 5 time(s): "
                                + error.replace("AccessDeniedException", "AccessDenied") + " status code: 403");
                    case EFS -> mount("b'mount.nfs4: access denied by server while mounting 127.0.0.1:/'", 32);
                    case REGISTRY -> pullDenied(resource, error);
                    case IMAGE_LAYERS ->
                        onFargate ? layers("unexpected status code: 403 Forbidden") : pullDenied(resource, error);
                    case LOGS -> logs(action == Action.CREATE_LOG_GROUP ? "group" : "stream", error);
                };
        return outcome(destination, resource, reason);
    }

    TaskOutcome secretMissing(Optional<String> name) {
        TaskResource secret = TaskResource.at(Destination.SECRETS_MANAGER, definition, name);
        String error = "ResourceNotFoundException: Secrets Manager can't find the specified secret.";
        return outcome(Destination.SECRETS_MANAGER, secret, secret(secret, 1, error));
    }

    TaskOutcome logGroupMissing() {
        TaskResource group = TaskResource.at(Destination.LOGS, definition, Optional.empty());
        return outcome(Destination.LOGS, group, logs("stream", NO_LOG_GROUP));
    }

    static String fargateLogs(String made, String error) {
        return INIT + "failed to validate logger args: create stream has been retried 1 times: "
                + "failed to create Cloudwatch log " + made + ": " + error + " : exit status 1";
    }

    static String fargateTokenUnreachable(String region, NetworkError error) {
        return NO_SECRETS + "The task cannot pull registry auth from Amazon ECR: There is a connection issue between "
                + "the task and Amazon ECR. Check your task network configuration. " + post("api.ecr", region, error);
    }

    /** On an instance, what Docker does fails on the container, and what the agent fetches first fails on the task. */
    private static TaskOutcome outcome(Destination destination, TaskResource resource, String reason) {
        boolean fetchedByAgent = destination == Destination.SECRETS_MANAGER
                || destination == Destination.SSM
                || destination == Destination.ENVIRONMENT_FILES;
        return TaskOutcome.failsToStart(reason, fetchedByAgent ? TaskOutcome.Shown.ON_TASK : TaskOutcome.Shown.AS_USUAL)
                .inContainer(resource.container());
    }

    private boolean isParameter(Optional<String> resource) {
        return resource.filter(name -> !TaskResource.isSecret(name))
                .filter(definition.secrets()::contains)
                .isPresent();
    }

    private boolean usesOnlyParameters() {
        List<String> secrets = definition.secrets();
        return !secrets.isEmpty() && secrets.stream().noneMatch(TaskResource::isSecret);
    }

    private String secret(TaskResource secret, int tries, String error) {
        return onFargate
                ? RETRIEVAL + "secret from asm: service call has been retried " + tries
                        + " time(s): failed to fetch secret " + secret.arn() + " from secrets manager: " + error
                : "Fetching secret data from AWS Secrets Manager in region " + secret.region() + ": secret "
                        + secret.arn() + ": " + error;
    }

    private String parameters(TaskResource parameter, String error) {
        return onFargate
                ? RETRIEVAL + "secrets from ssm: service call has been retried 1 time(s): " + error
                : "Fetching secret data from SSM Parameter Store in " + parameter.region() + ": " + error;
    }

    private String parametersUnreachable(TaskResource parameter, NetworkError error) {
        return onFargate
                ? NO_SECRETS + "unable to retrieve secrets from ssm: The task cannot pull secrets from AWS Systems "
                        + "Manager. There is a connection issue between the task and AWS Systems Manager Parameter "
                        + "Store. Check your task network configuration. " + unanswered("ssm", parameter, error)
                : parameters(parameter, post("ssm", parameter.region(), error));
    }

    private String token(String error) {
        return onFargate
                ? RETRIEVAL + "ecr registry auth: service call has been retried 1 time(s): " + error
                : "CannotPullECRContainerError: " + error;
    }

    private String tokenUnreachable(TaskResource image, NetworkError error) {
        return onFargate
                ? fargateTokenUnreachable(image.region(), error)
                : token(post("api.ecr", image.region(), error));
    }

    private String registryUnreachable(TaskResource image, NetworkError error) {
        String dial = dial(image.registry(), error);
        return onFargate
                ? manifest(image, 5, "failed to do request: Head \"" + image.manifestUrl() + "\": " + dial)
                : NO_PULL + "Error response from daemon: Get \"https://" + image.registry() + "/v2/\": " + dial;
    }

    private String pullDenied(TaskResource image, String error) {
        return onFargate
                ? manifest(
                        image, 1, "unexpected status from HEAD request to " + image.manifestUrl() + ": 403 Forbidden")
                : NO_PULL + "Error response from daemon: pull access denied for " + image.name()
                        + ", repository does not exist or may require 'docker login': "
                        + error.replace("AccessDeniedException", "denied");
    }

    private static String manifest(TaskResource image, int tries, String error) {
        return NO_PULL + "pull image manifest has been retried " + tries + " time(s): failed to resolve ref "
                + image.name() + ": " + error;
    }

    private String layers(String error) {
        return onFargate
                ? NO_PULL + "ref pull has been retried 5 time(s): failed to copy: httpReadSeeker: failed open: " + error
                : NO_PULL + "error pulling image configuration: " + error;
    }

    private static String layerRequest(TaskResource image, NetworkError error) {
        String host = "prod-" + image.region() + "-starport-layer-bucket.s3." + image.region() + ".amazonaws.com";
        return "failed to do request: Get \"https://" + host + "/" + Arns.digest(image.name()) + "\": "
                + dial(host, error);
    }

    private String logs(String made, String error) {
        return onFargate
                ? fargateLogs(made, error)
                : "CannotStartContainerError: Error response from daemon: failed to initialize logging driver: "
                        + "failed to create Cloudwatch log " + made + ": " + error;
    }

    private String logsUnreachable(TaskResource group, NetworkError error) {
        return onFargate
                ? INIT + "failed to validate logger args: The task cannot find the Amazon CloudWatch log group defined "
                        + "in the task definition. There is a connection issue between the task and Amazon CloudWatch. "
                        + "Check your network configuration. : signal: killed"
                : logs("stream", post("logs", group.region(), error));
    }

    // No source shows the wording on an instance, so it is Fargate's.
    private static String environmentFile(String error) {
        return INIT + "failed to download env files: file download command: non empty error stream: " + error;
    }

    private static String fileSystemUnreachable(TaskResource fileSystem, NetworkError error) {
        return error == NetworkError.TIMEOUT
                ? mount("b'mount.nfs4: Connection timed out'", 32)
                : mount(
                        "Failed to resolve \"" + fileSystem.name() + ".efs." + fileSystem.region()
                                + ".amazonaws.com\" - check that your file system ID is correct, and ensure that the "
                                + "VPC has an EFS mount target for this file system ID.",
                        1);
    }

    // No source shows the wording on an instance, so it is Fargate's.
    private static String mount(String stderr, int code) {
        return INIT + "failed to invoke EFS utils commands to set up EFS volumes: stderr: " + stderr
                + " : unsuccessful EFS utils command execution; code: " + code;
    }

    private static String arnFor(Action action, TaskResource resource) {
        return switch (action) {
            case GET_AUTHORIZATION_TOKEN -> "*";
            case DECRYPT -> Arns.of("kms", "key/stand-in");
            case GET_BUCKET_LOCATION -> resource.arn().replaceFirst("/.*", "");
            case CREATE_LOG_GROUP, CREATE_LOG_STREAM -> resource.arn() + ":log-stream:";
            default -> resource.arn();
        };
    }

    /** Without an execution role, an instance makes the call under its own. */
    private String notAuthorized(Action action, String resource) {
        String role =
                Json.text(definition.json, "executionRoleArn").map(Arns::name).orElse("ecsInstanceRole");
        return "AccessDeniedException: User: arn:aws:sts::" + Arns.ACCOUNT + ":assumed-role/" + role
                + "/session is not authorized to perform: " + action.iamName() + " on resource: " + resource
                + " because no identity-based policy allows the " + action.iamName() + " action";
    }

    private static String unanswered(String service, TaskResource resource, NetworkError error) {
        return error == NetworkError.TIMEOUT ? DEADLINE : post(service, resource.region(), error);
    }

    private static String post(String service, String region, NetworkError error) {
        String host = service + "." + region + ".amazonaws.com";
        return "RequestError: send request failed caused by: Post \"https://" + host + "/\": " + dial(host, error);
    }

    private static String dial(String host, NetworkError error) {
        return error == NetworkError.TIMEOUT
                ? "dial tcp 192.0.2.10:443: i/o timeout"
                : "dial tcp: lookup " + host + ": no such host";
    }
}
