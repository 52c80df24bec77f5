package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import steady.ecs.simulator.cloudformation.Reply;

/** The last reply of an operation that has ended or was cancelled, the identifier in it, and its time. */
record OperationResult(Reply reply, Optional<String> identifier, Duration took, boolean causeWasHidden) {
    /** A stall takes half an hour to call, and lagging reads and retries add to that. */
    private static final Duration LATEST_FAILURE = Duration.ofHours(1);

    OperationResult requireSuccess() {
        Invariant.SOUND_SUCCEEDS.require(reply.isSuccess(), () -> Trace.describe(reply));
        return this;
    }

    /** A cancelled operation may still be in progress, or may have succeeded before the cancel. */
    OperationResult requireNoFailure() {
        Invariant.SOUND_SUCCEEDS.require(!reply.isFailure(), () -> Trace.describe(reply));
        return this;
    }

    /** CloudFormation treats NotFound as a finished delete. */
    void requireDeleted() {
        if (!"NotFound".equals(reply.errorCode())) {
            requireSuccess();
        }
    }

    void requireFailure(String cause) {
        Invariant.DOOMED_FAILS.require(reply.isFailure(), () -> Trace.describe(reply));
        Invariant.FAILS_EARLY.require(
                took.compareTo(LATEST_FAILURE) <= 0, () -> took.toMinutes() + " min until " + Trace.describe(reply));
        Invariant.CAUSE_NAMED.require(
                causeWasHidden
                        || Trace.describe(reply).toLowerCase(Locale.ROOT).contains(cause.toLowerCase(Locale.ROOT)),
                () -> "'" + cause + "' is not in " + Trace.describe(reply));
    }

    void requireAlreadyExists() {
        Invariant.STRANGER_UNTOUCHED.require(
                reply.model() == null, () -> "the stack claims the stranger's resource in " + Trace.describe(reply));
        requireFailure("AlreadyExists");
    }
}
