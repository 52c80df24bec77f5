package steady.ecs.simulator.cloudformation;

import java.util.Objects;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.neighbours.StackRecord;

/**
 * Writes one resource's changes into its stack's events, in CloudFormation's words. The stack's own closing status is
 * written only when the next change begins, because until then another resource could still make it roll back.
 */
@RequiredArgsConstructor
final class EventWriter {
    private static final String IN_PROGRESS = "_IN_PROGRESS";
    private static final String REPLACING =
            "Requested update requires the creation of a new physical resource; hence creating one.";

    private final StackRecord stack;
    private final ResourceType type;
    private Change change;
    private String logicalId;
    private String physicalId;
    private String replacedId;
    private boolean awaitsIdentifier;
    private boolean unfinished;
    private boolean failed;

    /** A change that is still unfinished is recorded as cancelled. */
    void begin(Change next, String nextLogicalId, Optional<String> identifier) {
        if (unfinished) {
            end(false, "Resource " + (change == Change.CREATE ? "creation" : "update") + " cancelled");
        }
        moveStackOn(next);
        change = next;
        logicalId = nextLogicalId;
        physicalId = identifier.orElse("");
        replacedId = physicalId;
        awaitsIdentifier = next == Change.CREATE || next == Change.REPLACEMENT;
        unfinished = true;
        write(IN_PROGRESS, next == Change.REPLACEMENT ? REPLACING : "");
    }

    void replied(Reply reply, boolean isLast) {
        Optional<String> identifier = Optional.ofNullable(reply.model()).flatMap(type::identifierOf);
        if (awaitsIdentifier && identifier.isPresent()) {
            awaitsIdentifier = false;
            physicalId = identifier.get();
            if (!reply.isFailure()) {
                write(IN_PROGRESS, "Resource creation Initiated");
            }
        }
        if (isLast) {
            boolean succeeded =
                    reply.isSuccess() || (change.verb.equals("DELETE") && "NotFound".equals(reply.errorCode()));
            String failure = "Resource handler returned message: \"%s\" (HandlerErrorCode: %s)"
                    .formatted(Objects.toString(reply.message(), ""), reply.errorCode());
            end(succeeded, succeeded ? "" : failure);
        }
    }

    void end(boolean succeeded, String reason) {
        unfinished = false;
        failed = !succeeded;
        write(succeeded ? "_COMPLETE" : "_FAILED", reason);
    }

    private void moveStackOn(Change next) {
        switch (next) {
            case ROLLBACK -> stack.setStatus("UPDATE_ROLLBACK_IN_PROGRESS");
            case UNDO_CREATE -> rollBackCreate();
            case CLEAN_UP -> stack.setStatus("UPDATE_COMPLETE_CLEANUP_IN_PROGRESS");
            default -> {
                Optional<String> before = stack.status();
                before.filter(status -> status.endsWith(IN_PROGRESS))
                        .map(this::closed)
                        .ifPresent(stack::setStatus);
                stack.setStatus((next == Change.CREATE && before.isPresent() ? "UPDATE" : next.verb) + IN_PROGRESS);
            }
        }
    }

    /** What an update of the stack created is deleted in the clean-up after its rollback. */
    private void rollBackCreate() {
        if (stack.status().equals(Optional.of("CREATE_IN_PROGRESS"))) {
            stack.setStatus("ROLLBACK_IN_PROGRESS");
            return;
        }
        stack.setStatus("UPDATE_ROLLBACK_IN_PROGRESS");
        if (change == Change.REPLACEMENT) {
            stack.addEvent(logicalId, type.name(), replacedId, "UPDATE_COMPLETE", "");
        }
        stack.setStatus("UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS");
    }

    private String closed(String status) {
        return status.contains("_CLEANUP")
                ? status.replace("_CLEANUP" + IN_PROGRESS, "")
                : status.replace(IN_PROGRESS, failed ? "_FAILED" : "_COMPLETE");
    }

    private void write(String suffix, String reason) {
        stack.addEvent(logicalId, type.name(), physicalId, change.verb + suffix, reason);
    }
}
