package steady.ecs.simulator.support;

import java.util.List;
import lombok.Getter;

/** A refusal by one of the simulated AWS services. */
@Getter
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String code;

    /** What a ConflictException names. It is an array because an exception must be serialisable. */
    private final String[] resourceIds;

    /** A client error. ECS sends all of them, throttling included, as HTTP 400. */
    public ApiException(String code, String message) {
        this(400, code, message);
    }

    public ApiException(int status, String code, String message, String... resourceIds) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
        this.resourceIds = resourceIds.clone();
    }

    public List<String> resourceIds() {
        return List.of(resourceIds);
    }

    public static ApiException conflict(String message, List<String> resourceIds) {
        return new ApiException(400, "ConflictException", message, resourceIds.toArray(String[]::new));
    }

    public static ApiException invalid(String message) {
        return new ApiException("InvalidParameterException", message);
    }

    public static ApiException client(String message) {
        return new ApiException("ClientException", message);
    }

    public static ApiException throttled() {
        return new ApiException("ThrottlingException", "Rate exceeded");
    }

    public static ApiException serverError() {
        return new ApiException(500, "ServerException", "Service Unavailable. Please try again later.");
    }

    public static ApiException expiredToken() {
        return new ApiException("ExpiredTokenException", "The security token included in the request is expired");
    }

    public static ApiException accessDenied(String action, String resource) {
        return new ApiException(
                "AccessDeniedException",
                "User: " + Arns.CALLER + " is not authorized to perform: " + action + " on resource: " + resource
                        + " because no identity-based policy allows the " + action + " action");
    }

    /** Throws a {@code ClientException} with this message when a rule is broken. */
    public static void clientErrorIf(boolean broken, String message) {
        if (broken) {
            throw client(message);
        }
    }

    /** Throws an {@code InvalidParameterException} with this message when a rule is broken. */
    public static void refuseIf(boolean broken, String message) {
        if (broken) {
            throw invalid(message);
        }
    }
}
