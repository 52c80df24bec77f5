package steady.ecs.simulator.wire;

import com.fasterxml.jackson.databind.JsonNode;
import steady.ecs.simulator.support.ApiException;

/** What a call gets back. */
public sealed interface ApiResponse {
    record Result(JsonNode body) implements ApiResponse {}

    record Failure(ApiException error) implements ApiResponse {}

    /** No reply at all. */
    enum NoReply implements ApiResponse {
        CLOSE,
        HOLD_OPEN
    }
}
