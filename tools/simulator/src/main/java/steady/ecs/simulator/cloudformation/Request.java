package steady.ecs.simulator.cloudformation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/**
 * What CloudFormation sends to a handler. Immutable: each {@code with} method returns a copy, and null removes the
 * field. A new request has a fresh bearer token, dummy credentials, and a made-up stack in us-east-1.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Request {
    static final String DEFAULT_LOGICAL_ID = "Resource";

    private static final String DATA = "requestData";
    private static final String DESIRED = "resourceProperties";
    private static final String PREVIOUS = "previousResourceProperties";

    private final ObjectNode payload;
    private final boolean scalarsAsStrings;

    private static Request of(String typeName, Action action, JsonNode properties) {
        return new Request(Json.object(), false)
                .with("resourceType", typeName)
                .with("action", action.name())
                .withAccount(Arns.ACCOUNT, Arns.REGION)
                .withStackId(Arns.stack("stack", 0))
                .withBearerToken(UUID.randomUUID().toString())
                .withLogicalId(DEFAULT_LOGICAL_ID)
                .withCredentials(Credentials.of("testing"))
                .withProperties(properties);
    }

    public static Request create(String typeName, JsonNode properties) {
        return of(typeName, Action.CREATE, properties);
    }

    public static Request read(String typeName, JsonNode identifier) {
        return of(typeName, Action.READ, identifier);
    }

    /** Both models should hold the primary identifier, as CloudFormation's do. */
    public static Request update(String typeName, JsonNode previous, JsonNode desired) {
        return of(typeName, Action.UPDATE, desired).withData(PREVIOUS, previous);
    }

    public static Request delete(String typeName, JsonNode properties) {
        return of(typeName, Action.DELETE, properties);
    }

    public static Request list(String typeName) {
        return of(typeName, Action.LIST, Json.object());
    }

    public Request withProperties(JsonNode properties) {
        return withData(DESIRED, properties);
    }

    public Request withCallbackContext(JsonNode context) {
        return with("callbackContext", context);
    }

    public Request withStackTags(Map<String, String> tags) {
        return withData("stackTags", tags);
    }

    public Request withPreviousStackTags(Map<String, String> tags) {
        return withData("previousStackTags", tags);
    }

    public Request withSystemTags(Map<String, String> tags) {
        return withData("systemTags", tags);
    }

    public Request withPreviousSystemTags(Map<String, String> tags) {
        return withData("previousSystemTags", tags);
    }

    public Request withLogicalId(String logicalId) {
        return withData("logicalResourceId", logicalId);
    }

    public Request withStackId(String stackId) {
        return with("stackId", stackId);
    }

    public Request withAccount(String accountId, String region) {
        return with("awsAccountId", accountId).with("region", region);
    }

    /** The handler sees this as its client request token. */
    public Request withBearerToken(String token) {
        return with("bearerToken", token);
    }

    public Request withRollback(boolean rollback) {
        return with("rollback", rollback);
    }

    public Request withTypeConfiguration(JsonNode configuration) {
        return withData("typeConfiguration", configuration);
    }

    public Request withNextToken(String nextToken) {
        return with("nextToken", nextToken);
    }

    public Request withCredentials(Credentials credentials) {
        return withData("callerCredentials", credentials);
    }

    /** What a type registered with a logging configuration gets, to publish its logs and metrics. */
    public Request withProviderLogging(Credentials credentials, String logGroup) {
        return withData("providerCredentials", credentials).withData("providerLogGroupName", logGroup);
    }

    /** Sends the properties' numbers and booleans as strings, as CloudFormation does. */
    public Request withScalarsAsStrings() {
        return new Request(payload, true);
    }

    public Action action() {
        return Action.valueOf(payload.path("action").asText());
    }

    public String bearerToken() {
        return payload.path("bearerToken").asText();
    }

    public String logicalId() {
        return payload.path(DATA).path("logicalResourceId").asText();
    }

    public JsonNode properties() {
        return payload.path(DATA).path(DESIRED).deepCopy();
    }

    /** The payload of the invocation. */
    public byte[] toBytes() {
        ObjectNode sent = payload.deepCopy();
        if (scalarsAsStrings) {
            ObjectNode data = sent.withObjectProperty(DATA);
            for (String model : List.of(DESIRED, PREVIOUS)) {
                if (data.has(model)) {
                    data.set(model, stringified(data.get(model)));
                }
            }
        }
        return sent.toString().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return action() + " " + payload.path("resourceType").asText();
    }

    private Request with(String field, Object value) {
        ObjectNode copy = payload.deepCopy();
        put(copy, field, value);
        return new Request(copy, scalarsAsStrings);
    }

    private Request withData(String field, Object value) {
        ObjectNode copy = payload.deepCopy();
        put(copy.withObjectProperty(DATA), field, value);
        return new Request(copy, scalarsAsStrings);
    }

    private static void put(ObjectNode parent, String field, Object value) {
        if (value == null) {
            parent.remove(field);
        } else {
            parent.set(field, value instanceof JsonNode node ? node.deepCopy() : Json.MAPPER.valueToTree(value));
        }
    }

    private static JsonNode stringified(JsonNode node) {
        if (node.isObject()) {
            ObjectNode object = Json.object();
            node.properties().forEach(field -> object.set(field.getKey(), stringified(field.getValue())));
            return object;
        }
        if (node.isArray()) {
            return Json.array(node.valueStream().map(Request::stringified));
        }
        return node.isNumber() || node.isBoolean() ? TextNode.valueOf(node.asText()) : node;
    }
}
