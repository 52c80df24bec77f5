package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Tells ECS what the placeholders around a stack's services would mean for them. */
public interface StackSurroundings {
    StackSurroundings NONE = (path, properties, serviceArn) -> {};

    /**
     * Called before each operation on a service, when it gets its ARN, and when a deployment leaves it unchanged.
     *
     * @param path the logical ids that lead from the root stack to the service, joined by slashes
     * @param serviceArn empty before the service exists
     */
    void establish(String path, JsonNode properties, String serviceArn);

    /** Adds to a service's properties what its handler would read from something that is only assumed to exist. */
    default void addAssumptionsTo(ObjectNode properties) {}
}
