package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import lombok.experimental.StandardException;
import steady.ecs.cli.template.Inputs;
import steady.ecs.simulator.support.Timeline;

/** The ECS that a rehearsal runs against, and its clock. */
public interface EcsEmulator extends Timeline, AutoCloseable {
    /** ECS refused a call, or could not be reached. */
    @StandardException
    final class CallFailedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    URI endpoint();

    /** Sends the calls that follow to the account and Region of a stack, if this ECS tells them apart. */
    default void deployTo(Inputs stack) {}

    /** The key that the handlers sign with. */
    default String accessKeyId() {
        return "testing";
    }

    /** What a service's real containers have written that shows why they fail, if they do. */
    default List<String> evidence(String serviceArn) {
        return List.of();
    }

    /**
     * Shows a stack's event to the handlers' look-ups, if this ECS has CloudFormation beside it.
     *
     * @param stackIds those of the event's stack and the stacks around it, the root first
     */
    default void record(List<String> stackIds, StackEvent event) {}

    /** Makes a call in ECS's JSON protocol, or throws a {@link CallFailedException}. */
    JsonNode call(String operation, JsonNode request);

    /** How many tasks of these services are not STOPPED. */
    int tasksOf(Collection<String> serviceArns);

    /** How many tasks a stack that had these services has left. */
    default int tasksLeft(Collection<String> serviceArns) {
        return tasksOf(serviceArns);
    }

    @Override
    default void close() {}
}
