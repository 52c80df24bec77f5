package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import steady.ecs.benchmarks.lab.CloudFormationLimits;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.ResourceInStack;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.support.Json;

/**
 * Runs one resource's operations as CloudFormation does: it delivers some invocations twice, and retries some failures.
 * An operation's {@code cancel} argument is asked after each IN_PROGRESS reply, given their number, and may act on ECS.
 */
final class CloudFormationDriver {
    static final IntPredicate NEVER = callbacks -> false;

    private static final double CHANCE_OF_SECOND_DELIVERY = 0.15;
    private static final int PERCENT_REFUSED_ONCE = 10;

    private final LifeCycleContext context;
    private final StackSettings settings;
    private final ResourceType type;
    private ResourceInStack resource;
    private byte[] lastInvocation;
    private boolean imported;
    private boolean justImported;

    CloudFormationDriver(LifeCycleContext context, StackSettings settings, ResourceType handlers) {
        this.context = context;
        this.settings = settings;
        this.type = new ResourceType(handlers.schema(), request -> {
            lastInvocation = request;
            return handlers.provider().invoke(request);
        });
        this.resource = inNewStack();
    }

    static IntPredicate after(int callbacks) {
        return soFar -> soFar >= callbacks;
    }

    Limits limits() {
        return new Limits(settings.readings(), settings.tagsWritten() && !imported, justImported);
    }

    /** @param exists whether the stack's resource exists in ECS; while it does, no reply may drop its identifier */
    OperationResult create(ObjectNode template, IntPredicate cancel, BooleanSupplier exists) {
        context.trace().note(() -> "CREATE " + template);
        return run(resource.startCreate(template), Optional.empty(), cancel, exists);
    }

    /** Rolls a failed or cancelled create back, with a delete if the readings have one. */
    void undoCreate() {
        resource.startUndoCreate()
                .ifPresent(delete ->
                        run(delete, Optional.empty(), NEVER, () -> false).requireDeleted());
    }

    /** Moves the resource to another stack by an import. Most lose Steady's tags, as if Steady had not made them. */
    void importElsewhere(ObjectNode template, JsonNode live, String arn) {
        List<String> keys = live.path("tags").findValuesAsText("key").stream()
                .filter(StackSettings::isBookkeeping)
                .toList();
        if (!keys.isEmpty() && (context.random().percent(70) || !limits().importIsKnown())) {
            ObjectNode untag = Json.object("tagKeys", Json.textArray(keys));
            context.account().call("UntagResource", untag.put("resourceArn", arn));
        }
        context.waitOutStaleReads();
        String identifier = resource.identifier().orElseThrow();
        resource = inNewStack();
        resource.importExisting(identifier, template);
        imported = true;
        justImported = true;
    }

    OperationResult update(ObjectNode template, IntPredicate cancel) {
        if (settings.readings().previous() == Readings.Previous.READ) {
            // A handler cannot be blamed for previous properties that CloudFormation took from a stale read.
            context.waitOutStaleReads();
        }
        context.trace().note(() -> "UPDATE " + template);
        justImported = false;
        return run(resource.startUpdate(template), resource.identifier(), cancel, () -> true);
    }

    OperationResult rollBack() {
        context.trace().note(() -> "ROLL BACK");
        OperationResult result = run(resource.startRollback(), resource.identifier(), NEVER, () -> true);
        Invariant.ROLLBACK_SUCCEEDS.require(result.reply().isSuccess(), () -> Trace.describe(result.reply()));
        return result;
    }

    OperationResult delete(IntPredicate cancel) {
        return run(resource.startDelete(), Optional.empty(), cancel, () -> false);
    }

    /** Waits first until reads are current, because a handler cannot be blamed for a stale answer from ECS. */
    ObjectNode read() {
        context.waitOutStaleReads();
        Operation read = new Operation(type, resource.readRequest(), context.account());
        return run(read, Optional.empty(), NEVER, () -> false)
                .requireSuccess()
                .reply()
                .model();
    }

    /** Delivers the last invocation once more, and ignores the reply. */
    void deliverAgain() {
        type.provider().invoke(lastInvocation);
    }

    private ResourceInStack inNewStack() {
        ResourceInStack added = new ResourceInStack(
                type,
                context.account(),
                context.account().addStack(RoleChecks.PREFIX + "stack"),
                request -> context.fixture().sign(request.withTypeConfiguration(settings.typeConfiguration())));
        added.follow(settings.readings());
        return added;
    }

    private OperationResult run(
            Operation operation, Optional<String> identifier, IntPredicate cancel, BooleanSupplier exists) {
        operation
                .retrying(CloudFormationLimits.RETRIES)
                .deliveringTwice(context.random().seed(), CHANCE_OF_SECOND_DELIVERY);
        Callbacks callbacks = new Callbacks(context, operation, type, identifier, exists);
        if (context.random().percent(PERCENT_REFUSED_ONCE)) {
            callbacks.refuseOnceAfterAWrite(context.random().between(0, 3));
        }
        OperationResult result = callbacks.runUntil(cancel);
        context.account().cancelFailures();
        return result;
    }
}
