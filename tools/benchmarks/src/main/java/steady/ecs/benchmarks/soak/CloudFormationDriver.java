package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;

/** CloudFormation's part in a life cycle: it delivers invocations unreliably, and retries what may be retried. */
final class CloudFormationDriver {
    /** What CloudFormation knows once it has stopped calling. */
    record Result(Reply reply, Optional<String> identifier) {
        void requireSuccess() {
            Invariant.SOUND_SUCCEEDS.require(reply.isSuccess(), () -> Trace.describe(reply));
        }

        /** CloudFormation takes NotFound for a finished delete. */
        void requireDeleted() {
            if (!"NotFound".equals(reply.errorCode())) {
                requireSuccess();
            }
        }

        void requireFailure(String cause) {
            Invariant.DOOMED_FAILS.require(reply.isFailure(), () -> Trace.describe(reply));
            Invariant.CAUSE_NAMED.require(
                    Trace.describe(reply).toLowerCase(Locale.ROOT).contains(cause.toLowerCase(Locale.ROOT)),
                    () -> "'" + cause + "' is not in " + Trace.describe(reply));
        }

        void requireAlreadyExists() {
            Invariant.STRANGER_UNTOUCHED.require(
                    identifier.isEmpty(), () -> "a rollback would delete the stranger's " + identifier.orElseThrow());
            requireFailure("AlreadyExists");
        }
    }

    static final int TO_THE_END = Integer.MAX_VALUE;

    /** CloudFormation does not publish its number. This one makes it unlikely that bad luck alone ends an operation. */
    private static final int RETRIES = 12;

    private static final double DELIVERED_TWICE = 0.15;

    private final LifeCycleContext context;
    private final ObjectNode typeConfiguration;
    private final BiFunction<ResourceKind, Action, ResourceType> types;

    CloudFormationDriver(
            LifeCycleContext context,
            ObjectNode typeConfiguration,
            BiFunction<ResourceKind, Action, ResourceType> types) {
        this.context = context;
        this.typeConfiguration = typeConfiguration;
        this.types = types;
    }

    /**
     * @param callbacks how many IN_PROGRESS replies to take before cancelling
     * @param exists whether the resource truly exists, which is when no reply may drop its identifier
     */
    Result create(ResourceKind kind, ObjectNode template, int callbacks, BooleanSupplier exists) {
        return run(kind, Request.create(kind.typeName(), template), callbacks, exists);
    }

    Result update(ResourceKind kind, ObjectNode from, ObjectNode to, int callbacks) {
        return run(kind, Request.update(kind.typeName(), from, to), callbacks, () -> true);
    }

    Result rollBack(ResourceKind kind, ObjectNode failed, ObjectNode restored) {
        return run(kind, Request.update(kind.typeName(), failed, restored).withRollback(true), TO_THE_END, () -> true);
    }

    Result delete(ResourceKind kind, ObjectNode properties) {
        return run(kind, Request.delete(kind.typeName(), properties), TO_THE_END, () -> false);
    }

    /** Reads once reads have caught up, since until then any answer is as good as ECS's. */
    ObjectNode read(ResourceKind kind, ObjectNode identifier) {
        context.waitOutStaleReads();
        Result result = run(kind, Request.read(kind.typeName(), identifier), TO_THE_END, () -> false);
        result.requireSuccess();
        return result.reply().model();
    }

    private Result run(ResourceKind kind, Request request, int callbacks, BooleanSupplier exists) {
        ResourceType type = types.apply(kind, request.action());
        context.trace().step(() -> request + " " + request.properties());
        Request signed = context.fixture().sign(request.withTypeConfiguration(typeConfiguration));
        Operation operation = new Operation(type, signed, context.account())
                .retrying(RETRIES)
                .deliveringTwice(context.random().seed(), DELIVERED_TWICE);
        Optional<String> latest =
                type.identifierOf(request.properties()).filter(identifier -> request.action() == Action.UPDATE);
        Optional<String> everGiven = Optional.empty();
        Reply reply;
        int taken = 0;
        do {
            int before = operation.invocations();
            boolean existed = exists.getAsBoolean();
            reply = operation.step();
            countRepeats(operation, reply, before);
            Optional<String> given = Optional.ofNullable(reply.model()).flatMap(type::identifierOf);
            // Of two deliveries, the one whose reply counts may have come before the one that made the resource.
            boolean twice = operation.invocations() - before > 1;
            requireKept(latest, given, reply, twice ? () -> existed : exists);
            latest = given;
            everGiven = given.isPresent() ? given : everGiven;
            taken += reply.isInProgress() ? 1 : 0;
        } while (!operation.isDone() && taken < callbacks);
        Invariant.IDENTIFIER_KEPT.require(
                latest.isPresent() || !exists.getAsBoolean(),
                () -> "the resource exists, and the last reply does not name it");
        return new Result(reply, everGiven);
    }

    private void countRepeats(Operation operation, Reply reply, int invocationsBefore) {
        if (operation.invocations() - invocationsBefore > 1) {
            context.statistics().count("Invocations delivered twice");
        }
        if (reply.isFailure() && !operation.isDone()) {
            context.statistics().count("Invocations retried by CloudFormation");
        }
    }

    /** A create may take its identifier back while it has made nothing, as when the name turns out to be busy. */
    private static void requireKept(
            Optional<String> before, Optional<String> given, Reply reply, BooleanSupplier exists) {
        Invariant.IDENTIFIER_KEPT.require(
                before.isEmpty() || before.equals(given) || (given.isEmpty() && !exists.getAsBoolean()),
                () -> before.orElseThrow() + " became " + given.orElse("nothing") + " in " + Trace.describe(reply));
    }
}
