package steady.ecs.cli.rehearse.stack;

/**
 * A handler's progress message. On AWS it is in the type's log group, and not among the stack's events.
 *
 * @param seconds since the rehearsal began
 * @param stack as in {@link StackEvent}
 */
public record HandlerLogLine(long seconds, String stack, String logicalId, String logGroup, String message) {}
