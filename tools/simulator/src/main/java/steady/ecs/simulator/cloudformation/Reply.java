package steady.ecs.simulator.cloudformation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import steady.ecs.simulator.support.Json;

/** A handler's progress event. An omitted member is null, but {@code models} is then empty and the delay zero. */
public record Reply(
        Status status,
        String errorCode,
        String message,
        ObjectNode model,
        List<JsonNode> models,
        String nextToken,
        ObjectNode context,
        Duration delay) {

    /** Where the operation stands. */
    public enum Status {
        IN_PROGRESS,
        SUCCESS,
        FAILED
    }

    private static final Set<String> RETRIABLE_CODES =
            Set.of("Throttling", "NetworkFailure", "ServiceInternalError", "ResourceConflict");

    public static Reply parse(byte[] json) {
        JsonNode event;
        try {
            event = Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException("The handler's reply is not JSON", e);
        }
        if (!event.hasNonNull("status")) {
            throw new IllegalArgumentException("The handler's reply has no status");
        }
        return new Reply(
                Status.valueOf(event.get("status").asText()),
                event.path("errorCode").textValue(),
                event.path("message").textValue(),
                event.get("resourceModel") instanceof ObjectNode model ? model : null,
                event.path("resourceModels").valueStream().toList(),
                event.path("nextToken").textValue(),
                event.get("callbackContext") instanceof ObjectNode context ? context : null,
                Duration.ofSeconds(event.path("callbackDelaySeconds").asLong()));
    }

    static Reply failure(String errorCode, String message) {
        return new Reply(Status.FAILED, errorCode, message, null, List.of(), null, null, Duration.ZERO);
    }

    public boolean isInProgress() {
        return status == Status.IN_PROGRESS;
    }

    public boolean isSuccess() {
        return status == Status.SUCCESS;
    }

    public boolean isFailure() {
        return status == Status.FAILED;
    }

    /** Whether this is a failure that the handler contract lets CloudFormation try again. */
    public boolean isRetriable() {
        return isFailure() && errorCode != null && RETRIABLE_CODES.contains(errorCode);
    }
}
