package steady.ecs.provider.handler;

import static software.amazon.cloudformation.proxy.HandlerErrorCode.AccessDenied;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.GeneralServiceException;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.InvalidCredentials;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.InvalidRequest;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.NetworkFailure;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.NotFound;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.ResourceConflict;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.ServiceInternalError;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.ServiceLimitExceeded;
import static software.amazon.cloudformation.proxy.HandlerErrorCode.Throttling;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import steady.ecs.core.aws.AwsError;

/** What to do about each AWS error: how long to retry it by callback, and how to fail after that. The first match wins. */
public final class ErrorTable {
    /**
     * One row of the table.
     *
     * @param name the key under which a callback context stores the time of the retries, so it cannot change
     * @param advice the next step for the user, or empty when the error says enough
     */
    public record Rule(
            String name, Predicate<AwsError> matches, Duration retryFor, HandlerErrorCode code, String advice) {}

    private static final Duration NEVER = Duration.ZERO;
    private static final Duration BRIEFLY = Duration.ofMinutes(2);
    private static final Duration PROPAGATION = Duration.ofMinutes(4);
    private static final Duration BUSY = Duration.ofMinutes(9);

    /** This is long, because giving up would fail a deployment that may be going well. */
    private static final Duration OUTAGE = Duration.ofMinutes(30);

    private static final Rule OTHERWISE = new Rule("other", error -> true, NEVER, GeneralServiceException, "");

    // spotless:off
    private static final List<Rule> RULES = List.of(
            new Rule("throttled", AwsError::isThrottled, OUTAGE, Throttling, ""),
            new Rule("server", AwsError::isServerFault, OUTAGE, ServiceInternalError, ""),
            new Rule("network", code(AwsError.NO_REPLY, AwsError.OUT_OF_TIME), OUTAGE, NetworkFailure, ""),
            new Rule("linked-role", says("Unable to assume the service linked role"), PROPAGATION, InvalidRequest,
                    "Create it with: aws iam create-service-linked-role --aws-service-name ecs.amazonaws.com"),
            new Rule("target-group", says("does not have an associated load balancer"), PROPAGATION, InvalidRequest,
                    "Add a listener or rule that forwards to this target group, and name it in DependsOn"
                            + " (target-group-not-associated)."),
            new Rule("service-role", says("Unable to assume role and validate"), PROPAGATION, InvalidRequest,
                    "Check that Role trusts ecs.amazonaws.com and may use the load balancer."),
            new Rule("new-role", error -> error.says("unable to assume") && error.says("role"), PROPAGATION,
                    InvalidRequest, "Check that the role exists and that its trust policy names ecs.amazonaws.com."),
            new Rule("pass-role", says("iam:PassRole"), BRIEFLY, AccessDenied,
                    "Let the type's execution role pass this role to ECS."),
            new Rule("new-cluster",
                    error -> error.is("ClusterNotFoundException") && error.operation().equals("CreateService"),
                    BRIEFLY, InvalidRequest,
                    "Check Cluster. When it is omitted, ECS looks for a cluster named default."),
            new Rule("draining-name", says("still Draining"), OUTAGE, ResourceConflict, ""),
            new Rule("discovery-name", says("SC service is already used"), NEVER, InvalidRequest,
                    "Another service holds this Service Connect discovery name, perhaps the one being replaced."
                            + " Give this one another DiscoveryName."),
            new Rule("no-launch-type", says("No launch type to fall back to"), NEVER, InvalidRequest,
                    "Keep a CapacityProviderStrategy, or replace the service."),
            new Rule("provider", says("is not in an ACTIVE state"), PROPAGATION, InvalidRequest, ""),
            new Rule("cluster-starting", says("Cluster was not ACTIVE"), PROPAGATION, ResourceConflict, ""),
            new Rule("cluster-busy", code("UpdateInProgressException"), BUSY, ResourceConflict, ""),
            new Rule("provider-attached", code("ClusterContainsCapacityProviderException"), BUSY, ResourceConflict,
                    "Delete the cluster's Managed Instances capacity providers first."),
            new Rule("provider-in-use", code("ResourceInUseException"), BRIEFLY, InvalidRequest, ""),
            new Rule("deploying", says("while deployments are active"), PROPAGATION, ResourceConflict, ""),
            new Rule("new-namespace",
                    error -> error.is("NamespaceNotFoundException") && error.operation().endsWith("Service"), BRIEFLY,
                    InvalidRequest, "Check the Service Connect namespace, or the cluster's default one."),
            new Rule("conflict", code("ConflictException"), BRIEFLY, ResourceConflict, ""),
            new Rule("gone", code("ClusterNotFoundException", "ServiceNotFoundException", "ServiceNotActiveException"),
                    NEVER, NotFound, ""),
            new Rule("denied", AwsError::isDenied, PROPAGATION, AccessDenied,
                    "Check the type's execution role, with its cluster prefix and permissions boundary."),
            new Rule("expired", AwsError::hasExpiredCredentials, PROPAGATION, InvalidCredentials,
                    "The execution role's credentials last 12 hours at most, so keep bakes and pauses shorter than"
                            + " that."),
            new Rule("credentials", code("UnrecognizedClientException", "InvalidSignatureException"), PROPAGATION,
                    InvalidCredentials, ""),
            new Rule("limit", code("LimitExceededException"), NEVER, ServiceLimitExceeded, ""),
            new Rule("invalid",
                    code("InvalidParameterException", "ClientException", "ValidationException",
                            "NamespaceNotFoundException", "PlatformUnknownException",
                            "PlatformTaskDefinitionIncompatibilityException", "UnsupportedFeatureException"),
                    NEVER, InvalidRequest, ""));
    // spotless:on

    public static Rule ruleFor(AwsError error) {
        return RULES.stream()
                .filter(rule -> rule.matches().test(error))
                .findFirst()
                .orElse(OTHERWISE);
    }

    /** Whether the error is about who is calling. The next callback may bring other credentials. */
    static boolean isRefusedCaller(AwsError error) {
        return Set.of("denied", "expired", "credentials")
                .contains(ruleFor(error).name());
    }

    private static Predicate<AwsError> code(String... codes) {
        Set<String> known = Set.of(codes);
        return error -> known.contains(error.code());
    }

    private static Predicate<AwsError> says(String fragment) {
        return error -> error.says(fragment);
    }
}
