package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Change;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Readings;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceInStack;
import steady.ecs.simulator.cloudformation.ResourceType;
import steady.ecs.simulator.neighbours.StackRecord;

/**
 * One resource in a stack, driven as CloudFormation drives it. Every reply is held to the rules that all replies
 * share, so each test checks those too.
 */
public final class ResourceDriver {
    private static final int CONTEXT_LIMIT = 8 * 1024;

    private final Account account;
    private final ResourceType type;
    private final ResourceInStack resource;
    private final List<String> log = new ArrayList<>();
    private JsonNode typeConfiguration;
    private int requests;
    private Consumer<byte[]> listener = request -> {};

    /** The resource is in a stack of its own. */
    public ResourceDriver(Handlers handlers, Account account) {
        this.account = account;
        this.type = new ResourceType(handlers.type().schema(), request -> {
            handlers.logTo(log::add);
            listener.accept(request);
            return checked(handlers.type().provider().invoke(request));
        });
        this.resource = new ResourceInStack(type, account, account.addStack("stack"), this::signed);
    }

    /** Properties from relaxed JSON, with single quotes and bare names. */
    public static ObjectNode props(String text) {
        return (ObjectNode) Json.literal(text);
    }

    /** A copy with these top-level properties set, or removed where they are null. */
    public static ObjectNode with(ObjectNode properties, String changes) {
        ObjectNode changed = properties.deepCopy();
        changed.setAll(props(changes));
        return changed.removeNulls();
    }

    /** How CloudFormation behaves from now on, where AWS does not say. */
    public ResourceDriver readings(Readings readings) {
        resource.follow(readings);
        return this;
    }

    /** The stack's tags from the next create or update on. */
    public ResourceDriver stackTags(Map<String, String> tags) {
        resource.stackTags(tags);
        return this;
    }

    public ResourceDriver typeConfiguration(String text) {
        typeConfiguration = props(text);
        return this;
    }

    /** Takes over an existing resource, as an import does. */
    public ResourceDriver imported(String id, ObjectNode properties) {
        resource.importExisting(id, properties);
        return this;
    }

    public Request createRequest(ObjectNode properties) {
        return resource.createRequest(properties);
    }

    public Operation startCreate(ObjectNode properties) {
        return resource.startCreate(properties);
    }

    /** The create of an update that replaces the resource. Follow it with {@link #cleanUp} or {@link #undoCreate}. */
    public Operation startReplacement(ObjectNode properties) {
        return resource.startReplacement(properties);
    }

    public Operation startUpdate(ObjectNode properties) {
        return resource.startUpdate(properties);
    }

    /** The reverse of the last update, as after its failure or cancellation. */
    public Operation startRollback() {
        return resource.startRollback();
    }

    public Operation startDelete() {
        return resource.startDelete();
    }

    public Operation start(Request request) {
        return switch (request.action()) {
            case CREATE -> resource.start(Change.CREATE, request);
            case UPDATE -> resource.start(Change.UPDATE, request);
            case DELETE -> resource.start(Change.DELETE, request);
            case READ, LIST -> new Operation(type, request, account);
        };
    }

    public Reply create(ObjectNode properties) {
        return startCreate(properties).run();
    }

    public Reply update(ObjectNode properties) {
        return startUpdate(properties).run();
    }

    public Reply rollBack() {
        return startRollback().run();
    }

    public Reply delete() {
        return startDelete().run();
    }

    /** Rolls the last create or replacement back, and returns the delete's last reply if CloudFormation sends one. */
    public Optional<Reply> undoCreate() {
        return resource.startUndoCreate().map(Operation::run);
    }

    /** Deletes the resource that the last replacement superseded. */
    public Reply cleanUp() {
        return resource.startCleanUp().run();
    }

    /** A read from the identifier alone. */
    public Reply read() {
        return invoke(resource.readRequest());
    }

    public Reply list(String nextToken) {
        return invoke(prepared(Request.list(type.name())).withNextToken(nextToken));
    }

    public Reply invoke(Request request) {
        return type.invoke(request);
    }

    /** Adds this account's credentials and the stack's settings to a request. */
    public Request prepared(Request request) {
        return resource.prepared(request);
    }

    /** What Ref returns, or null if no reply has carried it. */
    public String identifier() {
        return resource.identifier().orElse(null);
    }

    /** The stack's status and events, as its look-ups show them. */
    public StackRecord stack() {
        return resource.stack();
    }

    /** Shows each request to the listener just before the handler gets it. */
    void listen(Consumer<byte[]> requestListener) {
        listener = requestListener;
    }

    /** What the handlers have logged. */
    public List<String> log() {
        return log;
    }

    public static Reply succeeded(Reply reply) {
        assertThat(reply.status())
                .as("%s: %s", reply.errorCode(), reply.message())
                .isEqualTo(Reply.Status.SUCCESS);
        return reply;
    }

    /** Asserts a failure with this code, and returns its message. */
    public static String failed(Reply reply, String code) {
        assertThat(reply.errorCode())
                .as("%s: %s", reply.status(), reply.message())
                .isEqualTo(code);
        return reply.message();
    }

    private Request signed(Request request) {
        String seed = account.now() + "/" + requests++ + "/" + request.properties();
        return request.withCredentials(Credentials.of(account.accessKeyId()))
                .withBearerToken(UUID.nameUUIDFromBytes(seed.getBytes(StandardCharsets.UTF_8))
                        .toString())
                .withTypeConfiguration(typeConfiguration)
                .withScalarsAsStrings();
    }

    private byte[] checked(byte[] bytes) {
        Reply reply = Reply.parse(bytes);
        if (reply.isInProgress()) {
            assertThat(reply.delay().toSeconds()).isBetween(5L, 15L);
            assertThat(reply.context().toString().length()).isLessThan(CONTEXT_LIMIT);
        }
        assertThat(String.valueOf(reply.message()))
                .hasSizeLessThanOrEqualTo(1000)
                .doesNotContain("unexpected error");
        return bytes;
    }
}
