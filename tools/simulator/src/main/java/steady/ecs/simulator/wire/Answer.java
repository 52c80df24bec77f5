package steady.ecs.simulator.wire;

import com.fasterxml.jackson.databind.JsonNode;
import steady.ecs.simulator.support.ApiException;

/** What a call gets back. */
public sealed interface Answer {
    record Result(JsonNode body) implements Answer {}

    record Refusal(ApiException error) implements Answer {}

    /** No reply at all. */
    enum Silence implements Answer {
        CLOSE,
        HOLD_OPEN
    }
}
