package steady.ecs.cli.rehearse.stack;

import java.time.Instant;

/** Work on one of a stack's resources. It moves only while it is stepped. */
interface Change {
    String logicalId();

    /** When its next step is due. */
    Instant due();

    boolean isDone();

    boolean hasFailed();

    /** Waits until the next step is due, takes it, and returns the change that carries on: this one, or another. */
    Change step();

    void cancel();
}
