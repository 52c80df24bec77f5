package steady.ecs.simulator.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import lombok.RequiredArgsConstructor;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.io.HttpRequestHandler;
import org.apache.hc.core5.http.protocol.HttpContext;
import steady.ecs.simulator.support.ApiException;

/** Turns HTTP requests into calls on the account that signed them. */
@RequiredArgsConstructor
public final class AwsEndpoint implements HttpRequestHandler {
    private static final System.Logger LOG = System.getLogger(AwsEndpoint.class.getName());
    private static final int MAX_BODY = 16 * 1024 * 1024;
    private static final Pattern SCOPE = Pattern.compile("Credential=([^/]+)/\\d+/([^/]+)/([^/]+)/aws4_request");
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final Function<String, Optional<CallHandler>> accountsByAccessKey;
    private final AtomicLong requests = new AtomicLong();

    @Override
    public void handle(ClassicHttpRequest request, ClassicHttpResponse response, HttpContext context)
            throws IOException, ProtocolException {
        byte[] body = read(request.getEntity());
        Matcher scope = SCOPE.matcher(Protocol.header(request, "Authorization"));
        boolean signed = scope.find();
        Protocol protocol = Protocol.of(request, signed ? scope.group(3) : "");
        Optional<CallHandler> account = signed ? accountsByAccessKey.apply(scope.group(1)) : Optional.empty();
        try {
            CallHandler handler = account.orElseThrow(() -> unknownCaller(signed));
            ApiRequest call = decode(protocol, request, body, scope);
            ApiResponse outcome = call(handler, call);
            if (outcome instanceof ApiResponse.Result result) {
                protocol.writeResult(response, call.operation(), result.body());
            } else if (outcome instanceof ApiResponse.Failure failure) {
                protocol.writeError(response, failure.error());
            } else {
                throw new HttpServers.NoReplyException(outcome == ApiResponse.NoReply.HOLD_OPEN);
            }
        } catch (ApiException e) {
            protocol.writeError(response, e);
        }
        Instant now = account.map(handler -> handler.clock().get()).orElseGet(Instant::now);
        response.setHeader("Date", DATE.format(now));
        response.setHeader("x-amzn-RequestId", new UUID(0, requests.incrementAndGet()));
    }

    private static byte[] read(HttpEntity entity) throws IOException, ProtocolException {
        if (entity == null) {
            return new byte[0];
        }
        // A chunked body does not declare its length.
        if (entity.getContentLength() <= MAX_BODY) {
            byte[] body = entity.getContent().readNBytes(MAX_BODY + 1);
            if (body.length <= MAX_BODY) {
                return body;
            }
        }
        throw new ProtocolException("The body is larger than " + MAX_BODY + " bytes");
    }

    private static ApiRequest decode(Protocol protocol, HttpRequest request, byte[] bytes, Matcher scope) {
        String service = scope.group(3).equals("monitoring") ? "cloudwatch" : scope.group(3);
        try {
            boolean zipped = Protocol.header(request, "Content-Encoding").contains("gzip");
            ObjectNode body = protocol.parse(zipped ? unzip(bytes) : bytes);
            return new ApiRequest(service, scope.group(2), protocol.operation(request, body), body);
        } catch (IOException e) {
            throw new ApiException("SerializationException", "The request cannot be read: " + e.getMessage());
        }
    }

    private static byte[] unzip(byte[] body) throws IOException {
        try (InputStream unzipped = new GZIPInputStream(new ByteArrayInputStream(body))) {
            return unzipped.readNBytes(MAX_BODY);
        }
    }

    private static ApiResponse call(CallHandler account, ApiRequest request) {
        try {
            return account.calls().apply(request);
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "The embedded ECS failed", e);
            return new ApiResponse.Failure(new ApiException(500, "InternalFailure", "The embedded ECS failed: " + e));
        }
    }

    private static ApiException unknownCaller(boolean signed) {
        return signed
                ? new ApiException(
                        "UnrecognizedClientException", "The security token included in the request is invalid.")
                : new ApiException("MissingAuthenticationTokenException", "Missing Authentication Token");
    }
}
