package steady.ecs.benchmarks.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.ResourceType;

/** Steps through one operation, and checks that its replies keep the resource's identifier. */
final class Callbacks {
    /** The handler's minute, less the time that a hung call can take from its first invocation. */
    private static final int HELD_SECONDS = 45;

    private final LifeCycleContext context;
    private final Operation operation;
    private final ResourceType type;
    private final BooleanSupplier exists;
    private Optional<String> identifier;
    private boolean hasWritten;
    private Instant lastStepAt;

    /** Counts down to the callback that meets a one-off refusal. */
    private int untilRefusal = Integer.MAX_VALUE;

    Callbacks(
            LifeCycleContext context,
            Operation operation,
            ResourceType type,
            Optional<String> identifier,
            BooleanSupplier exists) {
        this.context = context;
        this.operation = operation;
        this.type = type;
        this.identifier = identifier;
        this.exists = exists;
    }

    /** Before its first write, an operation may rightly take a denial as final. */
    void refuseOnceAfterAWrite(int callbacksLater) {
        untilRefusal = callbacksLater;
    }

    OperationResult runUntil(IntPredicate cancel) {
        Instant start = context.account().now();
        Reply reply;
        int callbacks = 0;
        do {
            if (hasWritten && untilRefusal-- == 0) {
                context.apiFaults().refuseOnce();
            }
            reply = step();
        } while (!operation.isDone() && !(reply.isInProgress() && cancel.test(++callbacks)));
        Invariant.IDENTIFIER_KEPT.require(
                identifier.isPresent() || !exists.getAsBoolean(),
                () -> "the resource exists, and the last reply does not name it");
        return new OperationResult(
                reply, identifier, Duration.between(start, context.account().now()), wasCauseHidden());
    }

    /** Whether the handler held its failure back for the minute that it allows, and still could not see the tasks. */
    private boolean wasCauseHidden() {
        Instant end = context.account().now();
        boolean wasHeld = operation.events().stream()
                .anyMatch(
                        event -> "Checking what went wrong".equals(event.reply().message())
                                && !event.time().plusSeconds(HELD_SECONDS).isAfter(end));
        boolean hidden = wasHeld && context.apiFaults().hidesTasksSince(lastStepAt);
        if (hidden) {
            context.statistics().count("Failures given while the tasks could not be seen");
        }
        return hidden;
    }

    private Reply step() {
        lastStepAt = context.account().now();
        int invocationsBefore = operation.invocations();
        int writesBefore = context.apiFaults().acknowledgedWrites();
        boolean existed = exists.getAsBoolean();
        Reply reply = operation.step();
        boolean deliveredTwice = operation.invocations() - invocationsBefore > 1;
        if (deliveredTwice) {
            context.statistics().count("Invocations delivered twice");
        }
        if (reply.isFailure() && !operation.isDone()) {
            context.statistics().count("Invocations retried by CloudFormation");
        }
        // CloudFormation may use one delivery's reply although it was the other that wrote.
        hasWritten |=
                reply.isInProgress() && !deliveredTwice && context.apiFaults().acknowledgedWrites() > writesBefore;
        requireIdentifierKept(reply, deliveredTwice ? () -> existed : exists);
        return reply;
    }

    /** A create may drop its identifier while it has created nothing, for example when the name is in use. */
    private void requireIdentifierKept(Reply reply, BooleanSupplier created) {
        Optional<String> before = identifier;
        Optional<String> given = Optional.ofNullable(reply.model()).flatMap(type::identifierOf);
        Invariant.IDENTIFIER_KEPT.require(
                before.isEmpty() || before.equals(given) || (given.isEmpty() && !created.getAsBoolean()),
                () -> before.orElseThrow() + " became " + given.orElse("nothing") + " in " + Trace.describe(reply));
        identifier = given;
    }
}
