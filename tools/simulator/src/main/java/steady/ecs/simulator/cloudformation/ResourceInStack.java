package steady.ecs.simulator.cloudformation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import lombok.Getter;
import lombok.Setter;
import steady.ecs.simulator.neighbours.StackRecord;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Timeline;

/**
 * One resource of a stack, through its life. It builds each request as the {@link Readings} have it, and records what
 * happens in the stack's events. Starting an operation cancels the one before it, if that has not ended.
 */
public final class ResourceInStack {
    private static final int READ_RETRIES = 10;

    /** What the stack declares for the resource. */
    private record Declared(ObjectNode properties, Map<String, String> stackTags) {}

    /** What CloudFormation knows of one physical resource. */
    private static final class Physical {
        private Declared declared;
        private Declared lastGood;
        private Optional<String> identifier = Optional.empty();
        private Optional<ObjectNode> lastModel = Optional.empty();
        private boolean lastReplyHadModel;
        private boolean justImported;

        Physical(Declared declared) {
            this.declared = declared;
            this.lastGood = declared;
        }
    }

    private final ResourceType type;
    private final Timeline timeline;
    private final UnaryOperator<Request> signer;
    private final EventWriter events;

    @Getter
    private final StackRecord stack;

    private Readings readings = Readings.DEFAULT;

    /** The stack's tags from the next create or update on. */
    @Setter
    private Map<String, String> stackTags = Map.of();

    private Physical current = new Physical(new Declared(Json.object(), Map.of()));
    private Optional<Physical> replaced = Optional.empty();
    private Declared rollBackFrom;
    private Declared rollBackTo;
    private Declared goodBeforeUpdate;

    /** @param signer adds credentials, a token and whatever else is the caller's to choose to each request */
    public ResourceInStack(ResourceType type, Timeline timeline, StackRecord stack, UnaryOperator<Request> signer) {
        this.type = type;
        this.timeline = timeline;
        this.stack = stack;
        this.signer = signer;
        this.events = new EventWriter(stack, type);
    }

    public void follow(Readings chosen) {
        readings = chosen;
        stack.allowLookUps(chosen.lookUpsAllowed());
    }

    /** The identifier that the resource was imported with, or that its create gave. */
    public Optional<String> identifier() {
        return current.identifier;
    }

    /** Takes over an existing resource. An import does not compare the template with it. */
    public void importExisting(String identifier, ObjectNode properties) {
        current = new Physical(new Declared(properties, current.declared.stackTags()));
        current.identifier = Optional.of(identifier);
        current.justImported = true;
        events.begin(Change.IMPORT, Request.DEFAULT_LOGICAL_ID, current.identifier);
        events.end(true, "");
    }

    /** Forgets the resource so far, and returns the request that creates a new one. See {@link #start}. */
    public Request createRequest(ObjectNode properties) {
        current = new Physical(new Declared(properties, stackTags));
        replaced = Optional.empty();
        return prepared(Request.create(type.name(), properties));
    }

    public Operation startCreate(ObjectNode properties) {
        return start(Change.CREATE, createRequest(properties));
    }

    /** Follow it with {@link #startCleanUp} or {@link #startUndoCreate}. */
    public Operation startReplacement(ObjectNode properties) {
        Physical old = current;
        Request request = createRequest(properties);
        replaced = Optional.of(old);
        return start(Change.REPLACEMENT, request, current, old.identifier);
    }

    /** Deletes the resource that the last replacement superseded. */
    public Operation startCleanUp() {
        Physical old = replaced.orElseThrow(() -> new IllegalStateException("Nothing has been replaced"));
        replaced = Optional.empty();
        return startDelete(Change.CLEAN_UP, old);
    }

    /** The delete that rolls the last create or replacement back, if CloudFormation sends one. */
    public Optional<Operation> startUndoCreate() {
        Physical made = current;
        current = replaced.orElse(current);
        replaced = Optional.empty();
        if (made.lastReplyHadModel || readings.afterFailedCreate() == Readings.AfterFailedCreate.DELETE_ALWAYS) {
            return Optional.of(startDelete(Change.UNDO_CREATE, made));
        }
        events.begin(Change.UNDO_CREATE, Request.DEFAULT_LOGICAL_ID, made.identifier);
        events.end(true, "");
        return Optional.empty();
    }

    public Operation startUpdate(ObjectNode properties) {
        Declared template = readings.afterFailedUpdate() == Readings.AfterFailedUpdate.FAILED_TEMPLATE
                ? current.declared
                : current.lastGood;
        Declared previous = template;
        goodBeforeUpdate = current.lastGood;
        rollBackTo = current.lastGood;
        if (readings.previous() == Readings.Previous.READ
                || (current.justImported && readings.previous() == Readings.Previous.READ_AFTER_IMPORT)) {
            previous = new Declared(read(), template.stackTags());
            rollBackTo = previous;
        } else if (current.justImported && readings.previous() == Readings.Previous.IDENTIFIER_AFTER_IMPORT) {
            previous = new Declared(Json.object(), template.stackTags());
        }
        current.justImported = false;
        current.declared = new Declared(properties, stackTags);
        rollBackFrom = current.declared;
        return start(Change.UPDATE, updateRequest(previous, current.declared));
    }

    /** Reverses the last update, whether it failed, was cancelled or succeeded. A second call tries again. */
    public Operation startRollback() {
        current.declared = goodBeforeUpdate;
        current.lastGood = goodBeforeUpdate;
        stackTags = goodBeforeUpdate.stackTags();
        Request request = updateRequest(rollBackFrom, rollBackTo);
        return start(Change.ROLLBACK, readings.rollbackFlagSent() ? request.withRollback(true) : request);
    }

    public Operation startDelete() {
        return startDelete(Change.DELETE, current);
    }

    /** A read from the identifier alone. */
    public Request readRequest() {
        return prepared(Request.read(type.name(), identified(current, Json.object())));
    }

    /** Adds the stack's id and tags to a request, and signs it. */
    public Request prepared(Request request) {
        Request inStack = request.withStackId(stack.id()).withStackTags(current.declared.stackTags());
        return signer.apply(readings.rollbackFlagSent() ? inStack.withRollback(false) : inStack);
    }

    /** Starts a request that the caller has built or altered. */
    public Operation start(Change change, Request request) {
        Optional<String> identifier = change == Change.CREATE
                ? Optional.empty()
                : current.identifier.or(() -> type.identifierOf(request.properties()));
        return start(change, request, current, identifier);
    }

    private Operation start(Change change, Request request, Physical subject, Optional<String> identifier) {
        events.begin(change, request.logicalId(), identifier);
        Operation operation = new Operation(type, request, timeline);
        Declared sent = subject.declared;
        operation.onReply(reply -> {
            events.replied(reply, operation.isDone());
            note(subject, reply);
            if (reply.isSuccess()) {
                subject.lastGood = sent;
            }
        });
        return readings.identifierDeadline() ? operation.requiringIdentifierInTime() : operation;
    }

    private void note(Physical subject, Reply reply) {
        Optional<ObjectNode> model = Optional.ofNullable(reply.model());
        subject.lastReplyHadModel = model.isPresent();
        subject.lastModel = model.or(() -> subject.lastModel);
        subject.identifier = subject.identifier.or(() -> model.flatMap(type::identifierOf));
    }

    private Operation startDelete(Change change, Physical subject) {
        ObjectNode template = subject.declared.properties();
        ObjectNode model =
                switch (readings.deleteModel()) {
                    case IDENTIFIER -> subject.identifier.isPresent() ? Json.object() : template;
                    case LAST_MODEL -> subject.lastModel.orElse(template);
                    case TEMPLATE_AND_IDENTIFIER -> template;
                };
        Request request = prepared(Request.delete(type.name(), identified(subject, model)));
        return start(change, request, subject, subject.identifier);
    }

    private Request updateRequest(Declared from, Declared to) {
        Request request = Request.update(
                type.name(), identified(current, from.properties()), identified(current, to.properties()));
        return prepared(request).withPreviousStackTags(from.stackTags());
    }

    private ObjectNode read() {
        Reply reply = new Operation(type, readRequest(), timeline)
                .retrying(READ_RETRIES)
                .run();
        if (!reply.isSuccess()) {
            throw new IllegalStateException("The read before an update failed: " + reply.message());
        }
        return reply.model();
    }

    private ObjectNode identified(Physical subject, ObjectNode properties) {
        return subject.identifier
                .filter(identifier -> type.identifierOf(properties).isEmpty())
                .map(identifier -> type.withIdentifier(properties, identifier))
                .orElse(properties);
    }
}
