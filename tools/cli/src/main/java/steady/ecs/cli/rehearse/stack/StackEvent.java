package steady.ecs.cli.rehearse.stack;

/**
 * A line of the stack's history.
 *
 * @param seconds since the rehearsal began
 * @param physicalId empty until it is known
 * @param errorCode the handler's, on a failure; otherwise empty
 */
public record StackEvent(
        long seconds,
        String logicalId,
        String type,
        String physicalId,
        String status,
        String reason,
        String errorCode) {}
