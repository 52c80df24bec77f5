package steady.ecs.provider.handler;

import java.time.Duration;

/** What an operation does after a step. */
public sealed interface Outcome {
    /** Goes on to another step in this invocation. */
    record Go(String phase) implements Outcome {}

    /**
     * Returns to CloudFormation, to be called back.
     *
     * @param phase the step to resume at, or null for the same one
     * @param due how soon something will be decided, or null; the callback is timed to meet it
     */
    record Wait(String phase, String message, Duration due) implements Outcome {}

    record Done() implements Outcome {}

    /** Goes on to another step if this outcome would end the operation. */
    default Outcome thenGoTo(String phase) {
        return this instanceof Done ? goTo(phase) : this;
    }

    static Outcome goTo(String phase) {
        return new Go(phase);
    }

    static Outcome resumeAt(String phase, String message) {
        return new Wait(phase, message, null);
    }

    static Outcome again(String message) {
        return again(message, null);
    }

    static Outcome again(String message, Duration due) {
        return new Wait(null, message, due);
    }

    static Outcome done() {
        return new Done();
    }
}
