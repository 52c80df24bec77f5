package steady.ecs.provider;

import lombok.Getter;
import software.amazon.cloudformation.proxy.HandlerErrorCode;

/** Ends an operation with a code and a message for the stack event. */
@Getter
public final class HandlerFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final HandlerErrorCode code;

    public HandlerFailure(HandlerErrorCode code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public static HandlerFailure invalid(String message) {
        return new HandlerFailure(HandlerErrorCode.InvalidRequest, message);
    }

    public static HandlerFailure notFound(String message) {
        return new HandlerFailure(HandlerErrorCode.NotFound, message);
    }

    public static HandlerFailure notUpdatable(String message) {
        return new HandlerFailure(HandlerErrorCode.NotUpdatable, message);
    }

    public static HandlerFailure notStabilized(String message) {
        return new HandlerFailure(HandlerErrorCode.NotStabilized, message);
    }
}
