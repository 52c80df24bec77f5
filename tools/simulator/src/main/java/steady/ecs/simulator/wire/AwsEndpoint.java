package steady.ecs.simulator.wire;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import steady.ecs.simulator.support.ApiException;

/** Turns HTTP requests into calls on the account that signed them. */
public final class AwsEndpoint {
    private static final System.Logger LOG = System.getLogger(AwsEndpoint.class.getName());
    private static final Pattern SCOPE = Pattern.compile("Credential=([^/]+)/\\d+/([^/]+)/([^/]+)/aws4_request");

    private final Function<String, Optional<Recipient>> accountsByAccessKey;
    private final AtomicLong requests = new AtomicLong();

    public AwsEndpoint(Function<String, Optional<Recipient>> accountsByAccessKey) {
        this.accountsByAccessKey = accountsByAccessKey;
    }

    /** Answers one request. Returns false if the connection must close. */
    boolean serve(HttpRequest request, InputStream in, OutputStream out) throws IOException {
        Protocol protocol = Protocol.of(request);
        Matcher scope = SCOPE.matcher(request.header("Authorization"));
        boolean signed = scope.find();
        Optional<Recipient> account = signed ? accountsByAccessKey.apply(scope.group(1)) : Optional.empty();
        Answer answer = account.map(recipient -> answer(recipient, protocol, request, scope))
                .orElseGet(() -> stranger(signed));
        if (answer == Answer.Silence.HOLD_OPEN) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        if (answer instanceof Answer.Silence) {
            return false;
        }
        HttpReply reply = answer instanceof Answer.Result result
                ? protocol.result(request, result.body())
                : protocol.error(((Answer.Refusal) answer).error());
        reply.dated(account.map(recipient -> recipient.clock().get()).orElseGet(Instant::now))
                .header("x-amzn-RequestId", new UUID(0, requests.incrementAndGet()).toString())
                .write(out);
        return true;
    }

    private static Answer answer(Recipient account, Protocol protocol, HttpRequest request, Matcher scope) {
        String service = scope.group(3).equals("monitoring") ? "cloudwatch" : scope.group(3);
        try {
            return account.calls()
                    .apply(new ApiRequest(
                            service, scope.group(2), protocol.operation(request), protocol.body(request)));
        } catch (IOException e) {
            return new Answer.Refusal(
                    new ApiException("SerializationException", "The request cannot be read: " + e.getMessage()));
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "The embedded ECS failed", e);
            return new Answer.Refusal(new ApiException(500, "InternalFailure", "The embedded ECS failed: " + e));
        }
    }

    private static Answer stranger(boolean signed) {
        return new Answer.Refusal(
                signed
                        ? new ApiException(
                                "UnrecognizedClientException", "The security token included in the request is invalid.")
                        : new ApiException("MissingAuthenticationTokenException", "Missing Authentication Token"));
    }
}
