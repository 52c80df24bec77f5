package steady.ecs.cli.rehearse.stack;

import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lombok.Setter;
import steady.ecs.simulator.cloudformation.Action;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;

/** One resource's create, update, replacement or delete, reported as stack events. */
final class ResourceChange implements Change {
    private static final String REPLACING = "This change needs a new physical resource";

    private final StackEvents events;
    private final Action action;
    private final Operation operation;
    private final boolean creating;
    private StackResource resource;
    /** Gets a new resource as soon as its handler returns an identifier, whatever happens afterwards. */
    @Setter
    private Consumer<StackResource> onIdentified = resource -> {};

    @Setter
    private Runnable onSuccess = () -> {};
    /** Starts the replacement if the handler answers that it cannot make the change in place. */
    @Setter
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

    @Override
    public String logicalId() {
        return resource.logicalId();
    }

    @Override
    public Instant due() {
        return operation.due();
    }

    @Override
    public boolean isDone() {
        return operation.isDone();
    }

    @Override
    public boolean hasFailed() {
        return isDone() && operation.result().isFailure() && !isAlreadyGone(operation.result());
    }

    /** Invokes the handler once, and returns the change that carries on: this one, or its replacement. */
    @Override
    public ResourceChange step() {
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
                events.progress(resource, message);
                lastMessage = message;
            }
        } else if (ifNotUpdatable != null && "NotUpdatable".equals(reply.errorCode())) {
            events.progress(resource, message);
            return ifNotUpdatable.get();
        } else if (hasFailed()) {
            events.failed(resource, action, message, Objects.requireNonNullElse(reply.errorCode(), ""));
        } else {
            onSuccess.run();
            events.resource(resource, action + "_COMPLETE", "");
        }
        return this;
    }

    /** CloudFormation does not tell a handler that it is cancelled. It only stops invoking it. */
    @Override
    public void cancel() {
        events.cancelled(resource, action);
    }

    private boolean isAlreadyGone(Reply reply) {
        return action == Action.DELETE && "NotFound".equals(reply.errorCode());
    }
}
