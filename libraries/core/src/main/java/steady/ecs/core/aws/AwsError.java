package steady.ecs.core.aws;

import java.util.Locale;
import lombok.Getter;

/** A failed call to AWS, reduced to its operation, code and message. Its text holds no credentials. */
@Getter
public final class AwsError extends RuntimeException {
    /** The code of a call that got no reply, so that a write may or may not have happened. */
    public static final String NO_REPLY = "NoReply";

    /** The code of a call that was not made because the time budget had run out. */
    public static final String OUT_OF_TIME = "OutOfTime";

    private static final long serialVersionUID = 1L;

    private final String operation;
    private final String code;
    private final int status;
    private final String detail;

    public AwsError(String operation, String code, int status, String detail) {
        super(operation + " failed (" + code + "): " + detail, null, false, false);
        this.operation = operation;
        this.code = code;
        this.status = status;
        this.detail = detail;
    }

    /** The same error, with what the caller has found out about it. */
    public AwsError withDetail(String more) {
        return new AwsError(operation, code, status, detail + " " + more);
    }

    public boolean is(String errorCode) {
        return code.equals(errorCode);
    }

    public boolean says(String fragment) {
        return detail.toLowerCase(Locale.ROOT).contains(fragment.toLowerCase(Locale.ROOT));
    }

    public boolean isDenied() {
        return code.startsWith("AccessDenied") || is("NotAuthorized") || is("UnauthorizedOperation");
    }

    public boolean isThrottled() {
        return code.startsWith("Throttling")
                || is("TooManyRequestsException")
                || is("RequestLimitExceeded")
                || status == 429;
    }

    public boolean isServerFault() {
        return status >= 500 || is("ServerException");
    }

    /** Whether a write may have been carried out all the same. */
    public boolean mayHaveTakenEffect() {
        return is(NO_REPLY) || isServerFault();
    }

    public boolean hasExpiredCredentials() {
        return code.startsWith("ExpiredToken");
    }

    /** Whether the same call may well succeed in a later invocation, which can bring new credentials. */
    public boolean mayPass() {
        return isTransient() || hasExpiredCredentials();
    }

    /** Whether the same call may well succeed a little later. */
    public boolean isTransient() {
        return isThrottled() || isServerFault() || is(NO_REPLY) || is(OUT_OF_TIME);
    }
}
