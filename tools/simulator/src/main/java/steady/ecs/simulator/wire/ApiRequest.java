package steady.ecs.simulator.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A decoded call.
 *
 * @param service the IAM prefix, such as {@code ecs}
 * @param region the Region that it was signed for
 */
public record ApiRequest(String service, String region, String operation, ObjectNode body) {}
