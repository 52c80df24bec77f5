package steady.ecs.provider.handler;

import java.time.Instant;
import java.util.function.BooleanSupplier;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import steady.ecs.core.stack.Stacks;

/** What an update's request leaves unsaid, and its stack can tell. Each look-up is skipped if it is denied. */
@RequiredArgsConstructor
public final class StackState {
    private final Invocation invocation;
    private final CallbackTimer retried;
    private Boolean lastUpdateFailed;

    /**
     * Whether the request is a rollback although it has no rollback flag, which AWS does not promise to third parties. If it
     * is, so are its callbacks.
     *
     * @param reversesUnfinishedUpdate asked only if the stack's status cannot be read
     */
    public boolean findsRollback(BooleanSupplier reversesUnfinishedUpdate) {
        if (invocation.isRollbackKnown() || !invocation.isInStack()) {
            return false;
        }
        boolean isRollback = lookUp().find(() -> new Stacks(invocation.aws()).describe(invocation.stackId()))
                .map(Stack::stackStatusAsString)
                .map("UPDATE_ROLLBACK_IN_PROGRESS"::equals)
                .orElseGet(reversesUnfinishedUpdate::getAsBoolean);
        invocation.inferRollback(isRollback);
        return isRollback;
    }

    /** Whether the stack's events show that the resource's last update failed, and was not rolled back. */
    public boolean lastUpdateFailed() {
        if (lastUpdateFailed == null) {
            lastUpdateFailed = invocation.isInStack()
                    && lookUp().get(invocation.stackEvents()::lastUpdateFailed).orElse(false);
        }
        return lastUpdateFailed;
    }

    /** When the last operation that succeeded ended, if an update has failed since. Otherwise the earliest time. */
    public Instant timeBeforeFailedUpdate() {
        return lastUpdateFailed()
                ? lookUp().find(invocation.stackEvents()::lastCompletedAt).orElse(Instant.EPOCH)
                : Instant.EPOCH;
    }

    /** Whether the stack's events show that the resource's create failed, and that nothing has mended it since. */
    public boolean createNeverCompleted() {
        return invocation.isInStack()
                && lookUp().get(invocation.stackEvents()::createNeverCompleted).orElse(false);
    }

    private OptionalWork lookUp() {
        return new OptionalWork(invocation.aws(), retried);
    }
}
