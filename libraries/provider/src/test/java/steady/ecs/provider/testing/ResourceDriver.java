package steady.ecs.provider.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import steady.ecs.provider.properties.Json;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Operation;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.cloudformation.ResourceType;

/**
 * One resource in a stack, driven as CloudFormation drives it. Every reply is held to the rules that all replies
 * share, so each test checks those too.
 */
public final class ResourceDriver {
    private static final int CONTEXT_LIMIT = 8 * 1024;

    private final Account account;
    private final ResourceType type;
    private final String identifierName;
    private final List<String> log = new ArrayList<>();
    private ObjectNode template = Json.object();
    private ObjectNode templateBefore;
    private Map<String, String> stackTags = Map.of();
    private Map<String, String> stackTagsBefore = Map.of();
    private Map<String, String> nextStackTags = Map.of();
    private JsonNode typeConfiguration;
    private String identifier;
    private int requests;
    private Consumer<byte[]> listener = request -> {};

    public ResourceDriver(Handlers handlers, Account account) {
        this.account = account;
        JsonNode schema = handlers.type().schema();
        this.identifierName = schema.at("/primaryIdentifier/0").asText().replace("/properties/", "");
        this.type = new ResourceType(schema, request -> {
            handlers.logTo(log::add);
            listener.accept(request);
            return checked(handlers.type().provider().invoke(request));
        });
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

    /** The stack's tags from the next create or update on. */
    public ResourceDriver stackTags(Map<String, String> tags) {
        nextStackTags = tags;
        return this;
    }

    public ResourceDriver typeConfiguration(String text) {
        typeConfiguration = props(text);
        return this;
    }

    /** Takes over an existing resource, as an import does. */
    public ResourceDriver imported(String id, ObjectNode properties) {
        identifier = id;
        template = properties;
        return this;
    }

    public Request createRequest(ObjectNode properties) {
        template = properties;
        stackTags = nextStackTags;
        identifier = null;
        return prepared(Request.create(type.name(), properties));
    }

    public Operation startCreate(ObjectNode properties) {
        return start(createRequest(properties));
    }

    public Operation startUpdate(ObjectNode properties) {
        return start(moveTo(properties, nextStackTags));
    }

    /** The reverse of the last update, as after its failure or cancellation. */
    public Operation startRollback() {
        nextStackTags = stackTagsBefore;
        return start(moveTo(templateBefore, stackTagsBefore).withRollback(true));
    }

    /** A delete from the identifier alone. */
    public Operation startDelete() {
        return start(prepared(Request.delete(type.name(), identified(Json.object()))));
    }

    public Operation start(Request request) {
        return new Operation(type, request, account);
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

    /** A read from the identifier alone. */
    public Reply read() {
        return invoke(prepared(Request.read(type.name(), identified(Json.object()))));
    }

    public Reply list(String nextToken) {
        return invoke(prepared(Request.list(type.name())).withNextToken(nextToken));
    }

    public Reply invoke(Request request) {
        return type.invoke(request);
    }

    /** Adds this account's credentials and the stack's settings to a request. */
    public Request prepared(Request request) {
        String seed = account.now() + "/" + requests++ + "/" + request.properties();
        return request.withCredentials(Credentials.of(account.accessKeyId()))
                .withBearerToken(UUID.nameUUIDFromBytes(seed.getBytes(StandardCharsets.UTF_8))
                        .toString())
                .withStackTags(stackTags)
                .withTypeConfiguration(typeConfiguration)
                .withScalarsAsStrings();
    }

    /** What Ref returns, or null if no reply has carried it. */
    public String identifier() {
        return identifier;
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

    private Request moveTo(ObjectNode properties, Map<String, String> tags) {
        templateBefore = template;
        template = properties;
        stackTagsBefore = stackTags;
        stackTags = tags;
        return prepared(Request.update(type.name(), identified(templateBefore), identified(template)))
                .withPreviousStackTags(stackTagsBefore);
    }

    private ObjectNode identified(ObjectNode properties) {
        return properties.has(identifierName)
                ? properties
                : properties.deepCopy().put(identifierName, identifier);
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
        if (identifier == null && reply.model() != null) {
            identifier = type.identifierOf(reply.model()).orElse(null);
        }
        return bytes;
    }
}
