package steady.ecs.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.support.Timeline;

/**
 * Lambda's Invoke call, for the functions of template.yml. The callback delay of each reply passes on the virtual clock
 * at once, and the caller is told to wait for 0 seconds.
 */
final class InvokeApi implements HttpHandler {
    static final String PATH = "/2015-03-31/functions/";

    /** What {@code cfn} calls a function unless told otherwise. The request's type name then decides. */
    private static final String ANY_TYPE = "TypeFunction";

    private static final Pattern INVOCATION = Pattern.compile(PATH + "([^/]+)/invocations");
    private static final String DELAY = "callbackDelaySeconds";
    private static final int MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Function<ResourceKind, Provider> providers;
    private final Timeline timeline;
    private final Consumer<String> log;

    InvokeApi(Function<ResourceKind, Provider> providers, Timeline timeline, Consumer<String> log) {
        this.providers = providers;
        this.timeline = timeline;
        this.log = log;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            try {
                respond(exchange, HttpURLConnection.HTTP_OK, invoke(exchange));
            } catch (Refusal refusal) {
                exchange.getResponseHeaders().set("X-Amzn-ErrorType", refusal.code);
                ObjectNode error = JSON.createObjectNode().put("Type", "User").put("Message", refusal.getMessage());
                respond(exchange, refusal.status, error);
            } catch (RuntimeException e) {
                log.accept("The function failed: " + e);
                exchange.getResponseHeaders().set("X-Amz-Function-Error", "Unhandled");
                ObjectNode error = JSON.createObjectNode()
                        .put("errorType", e.getClass().getName())
                        .put("errorMessage", e.getMessage());
                respond(exchange, HttpURLConnection.HTTP_OK, error);
            }
        }
    }

    private JsonNode invoke(HttpExchange exchange) throws IOException, Refusal {
        Matcher path = INVOCATION.matcher(exchange.getRequestURI().getPath());
        if (!path.matches() || !exchange.getRequestMethod().equals("POST")) {
            throw new Refusal(
                    HttpURLConnection.HTTP_NOT_FOUND, "UnknownOperationException", "Only Lambda's Invoke is served.");
        }
        byte[] payload = exchange.getRequestBody().readNBytes(MAX_PAYLOAD_BYTES + 1);
        JsonNode request = parse(payload);
        ResourceKind kind = route(path.group(1), request);
        ObjectNode reply = (ObjectNode) JSON.readTree(providers.apply(kind).invoke(payload));
        log.accept(summary(kind, request, reply));
        timeline.advance(Duration.ofSeconds(reply.path(DELAY).asLong()));
        return reply.put(DELAY, 0);
    }

    private static JsonNode parse(byte[] payload) throws Refusal {
        if (payload.length > MAX_PAYLOAD_BYTES) {
            throw new Refusal(
                    HttpURLConnection.HTTP_ENTITY_TOO_LARGE, "RequestTooLargeException", "The payload is over 6 MB.");
        }
        try {
            if (JSON.readTree(payload) instanceof ObjectNode request) {
                return request;
            }
        } catch (IOException e) {
            // The parser's own message quotes the payload, which holds credentials.
            throw Refusal.badContent("The payload is not JSON.");
        }
        throw Refusal.badContent("The payload is not a JSON object.");
    }

    private static ResourceKind route(String function, JsonNode request) throws Refusal {
        Optional<ResourceKind> kind = function.equals(ANY_TYPE)
                ? ResourceKind.ofTypeName(request.path("resourceType").asText())
                : Arrays.stream(ResourceKind.values())
                        .filter(candidate -> candidate.functionName().equals(function))
                        .findFirst();
        return kind.orElseThrow(() -> new Refusal(
                HttpURLConnection.HTTP_NOT_FOUND,
                "ResourceNotFoundException",
                "Function not found: %s. Invoke %s or %s, or %s with a Steady type as the resourceType."
                        .formatted(
                                function,
                                ResourceKind.CLUSTER.functionName(),
                                ResourceKind.SERVICE.functionName(),
                                ANY_TYPE)));
    }

    private static String summary(ResourceKind kind, JsonNode request, JsonNode reply) {
        return String.join(
                        " ",
                        kind.typeName(),
                        request.path("action").asText(),
                        reply.path("status").asText(),
                        reply.path("errorCode").asText(),
                        reply.path("message").asText())
                .replaceAll("[\\s\\p{Cntrl}]+", " ")
                .strip();
    }

    private static void respond(HttpExchange exchange, int status, JsonNode body) throws IOException {
        byte[] bytes = JSON.writeValueAsBytes(body);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    /** An error of the Lambda API itself, as opposed to one of the function. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        private final int status;
        private final String code;

        Refusal(int status, String code, String message) {
            super(message);
            this.status = status;
            this.code = code;
        }

        static Refusal badContent(String message) {
            return new Refusal(HttpURLConnection.HTTP_BAD_REQUEST, "InvalidRequestContentException", message);
        }
    }
}
