package steady.ecs.provider.handler;

import software.amazon.cloudformation.proxy.HandlerErrorCode;

/** Ends an operation with a code and a message for the stack event. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final HandlerErrorCode code;

    public Failure(HandlerErrorCode code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public static Failure invalid(String message) {
        return new Failure(HandlerErrorCode.InvalidRequest, message);
    }

    public static Failure notFound(String message) {
        return new Failure(HandlerErrorCode.NotFound, message);
    }

    public static Failure notUpdatable(String message) {
        return new Failure(HandlerErrorCode.NotUpdatable, message);
    }

    public static Failure notStabilized(String message) {
        return new Failure(HandlerErrorCode.NotStabilized, message);
    }

    public HandlerErrorCode code() {
        return code;
    }
}
