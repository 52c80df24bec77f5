package steady.ecs.provider.handler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import steady.ecs.provider.HandlerFailure;

/** What an invocation answers, unless it throws a {@link HandlerFailure}. */
public sealed interface Reply {
    /** The resource, which is null after a delete. */
    record Success(ObjectNode model) implements Reply {}

    record Listing(List<ObjectNode> models, String nextToken) implements Reply {}

    record InProgress(ObjectNode context, int delaySeconds, String message) implements Reply {}
}
