package steady.ecs.cli.rehearse.stack;

import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;

/** One resource's create, update, replacement or delete, told as stack events. */
final class ResourceChange {
    private static final String REPLACING = "This change needs a new physical resource";

    private final StackEvents events;
    private final Action action;
    private final Operation operation;
    private final boolean creating;
    private StackResource resource;
    private Consumer<StackResource> onIdentified = resource -> {};
    private Runnable onSuccess = () -> {};
    private Supplier<ResourceChange> ifNotUpdatable;
    private String lastMessage = "";

    /** The action is the one that events name: a replacement is an UPDATE whose operation is a create. */
    private ResourceChange(
            StackEvents events, Action action, StackResource resource, Operation operation, String reason) {
        this.events = events;
        this.action = action;
        this.resource = resource;
        this.operation = operation;
        this.creating = !resource.exists();
        events.resource(resource, action + "_IN_PROGRESS", reason);
    }

    static ResourceChange of(StackEvents events, Action action, StackResource resource, Operation operation) {
        return new ResourceChange(events, action, resource, operation, "");
    }

    static ResourceChange replacement(StackEvents events, StackResource resource, Operation create) {
        return new ResourceChange(events, Action.UPDATE, resource, create, REPLACING);
    }

    /** Hears of a new resource as soon as its handler returns an identifier, whatever happens afterwards. */
    ResourceChange onIdentified(Consumer<StackResource> listener) {
        onIdentified = listener;
        return this;
    }

    ResourceChange onSuccess(Runnable listener) {
        onSuccess = listener;
        return this;
    }

    /** What takes over if the handler answers that it cannot make the change in place. */
    ResourceChange ifNotUpdatable(Supplier<ResourceChange> replacement) {
        ifNotUpdatable = replacement;
        return this;
    }

    String logicalId() {
        return resource.logicalId();
    }

    Instant due() {
        return operation.due();
    }

    boolean isDone() {
        return operation.isDone();
    }

    boolean hasFailed() {
        return isDone() && operation.result().isFailure() && !isAlreadyGone(operation.result());
    }

    /** Invokes the handler once, and returns the change that carries on: this one, or its replacement. */
    ResourceChange step() {
        Reply reply = operation.step();
        if (creating) {
            operation.identifiedModel().ifPresent(model -> {
                resource = resource.withModel(model);
                onIdentified.accept(resource);
            });
        }
        String message = Objects.requireNonNullElse(reply.message(), "");
        if (!isDone()) {
            if (!message.isEmpty() && !message.equals(lastMessage)) {
                events.resource(resource, action + "_IN_PROGRESS", message);
                lastMessage = message;
            }
        } else if (ifNotUpdatable != null && "NotUpdatable".equals(reply.errorCode())) {
            events.resource(resource, action + "_IN_PROGRESS", message);
            return ifNotUpdatable.get();
        } else if (hasFailed()) {
            events.resource(resource, action + "_FAILED", message, Objects.requireNonNullElse(reply.errorCode(), ""));
        } else {
            onSuccess.run();
            events.resource(resource, action + "_COMPLETE", "");
        }
        return this;
    }

    /** CloudFormation does not tell a handler. It just stops calling. */
    void cancel() {
        events.resource(
                resource,
                action + "_FAILED",
                "Resource " + (action == Action.CREATE ? "creation" : "update") + " cancelled");
    }

    private boolean isAlreadyGone(Reply reply) {
        return action == Action.DELETE && "NotFound".equals(reply.errorCode());
    }
}
