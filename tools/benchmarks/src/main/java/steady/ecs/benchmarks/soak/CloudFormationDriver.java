package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import steady.ecs.benchmarks.lab.CloudFormationLimits;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Json;

/** Runs one type's operations as CloudFormation does: it delivers some invocations twice, and retries some failures. */
@RequiredArgsConstructor
final class CloudFormationDriver {
    static final int NEVER_CANCEL = Integer.MAX_VALUE;

    private static final double CHANCE_OF_SECOND_DELIVERY = 0.15;

    private final LifeCycleContext context;
    private final ResourceKind kind;
    private final ObjectNode typeConfiguration;
    private final Function<Action, ResourceType> handlers;

    /**
     * @param cancelAfter how many IN_PROGRESS replies to take before cancelling
     * @param exists whether the resource exists in ECS; while it does, no reply may drop its identifier
     */
    OperationResult create(ObjectNode template, int cancelAfter, BooleanSupplier exists) {
        return run(Request.create(kind.typeName(), template), cancelAfter, exists);
    }

    OperationResult update(ObjectNode from, ObjectNode to, int cancelAfter) {
        return run(Request.update(kind.typeName(), from, to), cancelAfter, () -> true);
    }

    OperationResult rollBack(ObjectNode failed, ObjectNode restored) {
        return run(Request.update(kind.typeName(), failed, restored).withRollback(true), NEVER_CANCEL, () -> true);
    }

    OperationResult delete(ObjectNode properties) {
        return run(Request.delete(kind.typeName(), properties), NEVER_CANCEL, () -> false);
    }

    /** Deletes the resource of a failed or cancelled create, if the create gave an identifier. */
    void undo(OperationResult create) {
        create.identifier().map(this::modelOf).ifPresent(model -> delete(model).requireDeleted());
    }

    /** Waits first until reads are current, because a handler cannot be blamed for a stale answer from ECS. */
    ObjectNode read(String identifier) {
        context.waitOutStaleReads();
        Request read = Request.read(kind.typeName(), modelOf(identifier));
        return run(read, NEVER_CANCEL, () -> false).requireSuccess().reply().model();
    }

    /** A model that holds only the primary identifier. */
    ObjectNode modelOf(String identifier) {
        return Json.object().put(kind.identifier(), identifier);
    }

    private OperationResult run(Request request, int cancelAfter, BooleanSupplier exists) {
        ResourceType type = handlers.apply(request.action());
        context.trace().note(() -> request + " " + request.properties());
        Request signed = context.fixture().sign(request.withTypeConfiguration(typeConfiguration));
        Operation operation = new Operation(type, signed, context.account())
                .retrying(CloudFormationLimits.RETRIES)
                .deliveringTwice(context.random().seed(), CHANCE_OF_SECOND_DELIVERY);
        Optional<String> latest =
                type.identifierOf(request.properties()).filter(identifier -> request.action() == Action.UPDATE);
        Optional<String> everGiven = Optional.empty();
        Reply reply;
        int callbacks = 0;
        do {
            int invocationsBefore = operation.invocations();
            boolean existed = exists.getAsBoolean();
            reply = operation.step();
            boolean deliveredTwice = operation.invocations() - invocationsBefore > 1;
            if (deliveredTwice) {
                context.statistics().count("Invocations delivered twice");
            }
            if (reply.isFailure() && !operation.isDone()) {
                context.statistics().count("Invocations retried by CloudFormation");
            }
            Optional<String> given = Optional.ofNullable(reply.model()).flatMap(type::identifierOf);
            // CloudFormation may use the first delivery's reply although the second delivery created the resource.
            requireKept(latest, given, reply, deliveredTwice ? () -> existed : exists);
            latest = given;
            everGiven = given.isPresent() ? given : everGiven;
            callbacks += reply.isInProgress() ? 1 : 0;
        } while (!operation.isDone() && callbacks < cancelAfter);
        Invariant.IDENTIFIER_KEPT.require(
                latest.isPresent() || !exists.getAsBoolean(),
                () -> "the resource exists, and the last reply does not name it");
        return new OperationResult(reply, everGiven);
    }

    /** A create may drop its identifier while it has created nothing, for example when the name is in use. */
    private static void requireKept(
            Optional<String> before, Optional<String> given, Reply reply, BooleanSupplier exists) {
        Invariant.IDENTIFIER_KEPT.require(
                before.isEmpty() || before.equals(given) || (given.isEmpty() && !exists.getAsBoolean()),
                () -> before.orElseThrow() + " became " + given.orElse("nothing") + " in " + Trace.describe(reply));
    }
}
