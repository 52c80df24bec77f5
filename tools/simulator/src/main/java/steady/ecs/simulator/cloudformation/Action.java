package steady.ecs.simulator.cloudformation;

/** What a handler is asked to do. */
public enum Action {
    CREATE,
    READ,
    UPDATE,
    DELETE,
    LIST
}
