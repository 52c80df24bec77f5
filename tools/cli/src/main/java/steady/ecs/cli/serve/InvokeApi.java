package steady.ecs.cli.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.HttpRequestHandler;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.net.PercentCodec;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.cloudformation.Provider;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Timeline;

/**
 * Lambda's Invoke call, for the functions of template.yml. The callback delay of each reply passes on the virtual clock
 * at once, and the caller is told to wait for 0 seconds.
 */
@RequiredArgsConstructor
final class InvokeApi implements HttpRequestHandler {
    static final String PATH = "/2015-03-31/functions/";

    /** What {@code cfn} calls a function unless told otherwise. The request's type name then decides. */
    private static final String ANY_TYPE = "TypeFunction";

    private static final Pattern INVOCATION = Pattern.compile(PATH + "([^/?]+)/invocations(\\?.*)?");
    private static final String DELAY = "callbackDelaySeconds";
    private static final int MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;

    private final Function<ResourceKind, Provider> providers;
    private final Timeline timeline;
    private final Consumer<String> log;

    @Override
    public void handle(ClassicHttpRequest request, ClassicHttpResponse response, HttpContext context)
            throws IOException {
        JsonNode body;
        try {
            body = invoke(request);
        } catch (LambdaError error) {
            response.setCode(error.status);
            response.setHeader("X-Amzn-ErrorType", error.code);
            body = Json.object().put("Type", "User").put("Message", error.getMessage());
        } catch (RuntimeException e) {
            log.accept("The function failed: " + e);
            response.setHeader("X-Amz-Function-Error", "Unhandled");
            body = Json.object().put("errorType", e.getClass().getName()).put("errorMessage", e.getMessage());
        }
        response.setHeader("Content-Type", "application/json");
        response.setEntity(new ByteArrayEntity(Json.MAPPER.writeValueAsBytes(body), null));
    }

    private JsonNode invoke(ClassicHttpRequest http) throws IOException, LambdaError {
        Matcher path = INVOCATION.matcher(http.getPath());
        if (!path.matches() || !http.getMethod().equals("POST")) {
            throw new LambdaError(
                    HttpURLConnection.HTTP_NOT_FOUND, "UnknownOperationException", "Only Lambda's Invoke is served.");
        }
        byte[] payload = http.getEntity() == null
                ? new byte[0]
                : http.getEntity().getContent().readNBytes(MAX_PAYLOAD_BYTES + 1);
        JsonNode request = parse(payload);
        ResourceKind kind = route(PercentCodec.decode(path.group(1), StandardCharsets.UTF_8), request);
        return run(kind, request, payload);
    }

    /**
     * Invocations run one at a time, because they share the handlers' instances, their log and the clock. A request is
     * read before its turn, so that a slow client delays no other.
     */
    private synchronized JsonNode run(ResourceKind kind, JsonNode request, byte[] payload) throws IOException {
        ObjectNode reply =
                (ObjectNode) Json.MAPPER.readTree(providers.apply(kind).invoke(payload));
        log.accept(summary(kind, request, reply));
        timeline.advance(Duration.ofSeconds(reply.path(DELAY).asLong()));
        return reply.put(DELAY, 0);
    }

    private static JsonNode parse(byte[] payload) throws LambdaError {
        if (payload.length > MAX_PAYLOAD_BYTES) {
            throw new LambdaError(
                    HttpURLConnection.HTTP_ENTITY_TOO_LARGE, "RequestTooLargeException", "The payload is over 6 MB.");
        }
        try {
            if (Json.MAPPER.readTree(payload) instanceof ObjectNode request) {
                return request;
            }
        } catch (IOException e) {
            // The parser's own message quotes the payload, which holds credentials.
            throw LambdaError.badContent("The payload is not JSON.");
        }
        throw LambdaError.badContent("The payload is not a JSON object.");
    }

    private static ResourceKind route(String function, JsonNode request) throws LambdaError {
        Optional<ResourceKind> kind = function.equals(ANY_TYPE)
                ? ResourceKind.ofTypeName(request.path("resourceType").asText())
                : Arrays.stream(ResourceKind.values())
                        .filter(candidate -> candidate.functionName().equals(function))
                        .findFirst();
        return kind.orElseThrow(() -> new LambdaError(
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

    /** An error of the Lambda API itself, as opposed to one of the function. */
    private static final class LambdaError extends Exception {
        private static final long serialVersionUID = 1L;

        private final int status;
        private final String code;

        LambdaError(int status, String code, String message) {
            super(message);
            this.status = status;
            this.code = code;
        }

        static LambdaError badContent(String message) {
            return new LambdaError(HttpURLConnection.HTTP_BAD_REQUEST, "InvalidRequestContentException", message);
        }
    }
}
