package steady.ecs.simulator.cloudformation;

import lombok.RequiredArgsConstructor;

/** Why CloudFormation calls a handler, which decides the statuses in the stack's events. */
@RequiredArgsConstructor
public enum Change {
    CREATE("CREATE"),
    IMPORT("IMPORT"),
    UPDATE("UPDATE"),
    /** The create of a resource that is to replace another. */
    REPLACEMENT("UPDATE"),
    /** The update that reverses the last one. */
    ROLLBACK("UPDATE"),
    /** The delete of what the last create or replacement made. */
    UNDO_CREATE("DELETE"),
    /** The delete of the resource that the last replacement superseded. */
    CLEAN_UP("DELETE"),
    DELETE("DELETE");

    /** How the resource's statuses start. */
    final String verb;
}
