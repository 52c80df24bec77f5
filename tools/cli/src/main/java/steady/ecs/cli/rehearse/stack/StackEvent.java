package steady.ecs.cli.rehearse.stack;

/**
 * One of the stack's events.
 *
 * @param seconds since the rehearsal began
 * @param stack the root stack's name, and then the logical ids of the nested stacks that lead here, joined by slashes
 * @param physicalId empty until it is known
 * @param errorCode the handler's, on a failure; otherwise empty
 */
public record StackEvent(
        long seconds,
        String stack,
        String logicalId,
        String type,
        String physicalId,
        String status,
        String reason,
        String errorCode) {}
