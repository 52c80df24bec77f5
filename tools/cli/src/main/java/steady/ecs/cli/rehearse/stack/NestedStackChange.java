package steady.ecs.cli.rehearse.stack;

import java.time.Instant;
import java.util.Locale;
import lombok.Setter;
import steady.ecs.simulator.cloudformation.Action;

/** A phase of a nested stack's operation, which its parent's events show as a change of one resource. */
final class NestedStackChange implements Change {
    private final StackEvents events;
    private final Action action;
    private final StackResource resource;
    private final ChangeScheduler<?> changes;

    @Setter
    private Runnable onSuccess = () -> {};

    private boolean isDone;

    /** The events are the parent's, and the changes are those of the nested stack's own resources. */
    NestedStackChange(StackEvents events, Action action, StackResource resource, ChangeScheduler<?> changes) {
        this.events = events;
        this.action = action;
        this.resource = resource;
        this.changes = changes;
        events.resource(resource, action + "_IN_PROGRESS", "");
        changes.begin();
    }

    @Override
    public String logicalId() {
        return resource.logicalId();
    }

    @Override
    public Instant due() {
        return changes.isRunning() ? changes.due() : Instant.MIN;
    }

    @Override
    public boolean isDone() {
        return isDone;
    }

    @Override
    public boolean hasFailed() {
        return isDone && !changes.outcome().succeeded();
    }

    @Override
    public Change step() {
        if (changes.isRunning()) {
            changes.step();
        }
        if (!changes.isRunning()) {
            changes.cancel();
            isDone = true;
            if (!hasFailed()) {
                onSuccess.run();
            }
            String verb = action.name().toLowerCase(Locale.ROOT);
            events.resource(
                    resource,
                    action + (hasFailed() ? "_FAILED" : "_COMPLETE"),
                    changes.outcome().failure(verb));
        }
        return this;
    }

    @Override
    public void cancel() {
        changes.cancel();
        events.cancelled(resource, action);
    }
}
