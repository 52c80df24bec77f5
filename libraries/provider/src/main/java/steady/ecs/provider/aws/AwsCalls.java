package steady.ecs.provider.aws;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsResponse;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.EcsRequest;
import software.amazon.cloudformation.proxy.AmazonWebServicesClientProxy;
import software.amazon.cloudformation.proxy.Logger;

/** One invocation's calls to AWS: made through the RPDK proxy, kept within its time, and failing as {@link AwsError}. */
public final class AwsCalls {
    private static final int READ_ATTEMPTS = 2;

    private final AmazonWebServicesClientProxy proxy;
    private final Clients clients;
    private final String region;
    private final List<String> secrets;
    private final Logger logger;
    private final long lastCallNanos;
    private Instant now;
    private boolean missedALookUp;

    /**
     * @param secrets the caller's credentials, which AWS echoes in some signature errors
     * @param budget how long calls may go on; one that could outlast it is not begun
     */
    public AwsCalls(
            AmazonWebServicesClientProxy proxy,
            Clients clients,
            String region,
            List<String> secrets,
            Duration budget,
            Logger logger) {
        this.proxy = proxy;
        this.clients = clients;
        this.region = region;
        this.secrets = secrets;
        this.logger = logger;
        this.lastCallNanos =
                System.nanoTime() + budget.minus(Clients.CALL_TIMEOUT).toNanos();
    }

    /** Reads from ECS. A dropped connection or a server fault is tried once more at once. */
    public <Q extends EcsRequest, R extends AwsResponse> R read(Q request, BiFunction<EcsClient, Q, R> operation) {
        for (int attempt = 1; ; attempt++) {
            try {
                return write(request, operation);
            } catch (AwsError error) {
                if (attempt == READ_ATTEMPTS || !(error.is(AwsError.NO_REPLY) || error.isServerFault())) {
                    throw error;
                }
            }
        }
    }

    /** Calls ECS exactly once. */
    public <Q extends EcsRequest, R extends AwsResponse> R write(Q request, BiFunction<EcsClient, Q, R> operation) {
        EcsClient ecs = client(EcsClient.class, EcsClient::builder, region);
        return call(request, signed -> operation.apply(ecs, signed));
    }

    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(
            Class<C> type, Supplier<B> builder, String inRegion) {
        return clients.get(type, builder, inRegion);
    }

    /** Calls any service exactly once. */
    public <Q extends AwsRequest, R extends AwsResponse> R call(Q request, Function<Q, R> operation) {
        if (System.nanoTime() - lastCallNanos > 0) {
            throw new AwsError(nameOf(request), AwsError.OUT_OF_TIME, 0, "earlier calls used up the invocation's time");
        }
        // The proxy logs what it catches, so errors are cleaned before it sees them.
        return proxy.injectCredentialsAndInvokeV2(request, signed -> send(signed, operation));
    }

    /** Runs a look-up that the operation can do without. Its failure is logged, and gives nothing. */
    public <T> Optional<T> optional(Supplier<T> lookUp) {
        try {
            return Optional.ofNullable(lookUp.get());
        } catch (AwsError error) {
            logger.log("Going on without it: " + error.getMessage());
            missedALookUp |= error.isTransient();
            return Optional.empty();
        }
    }

    /** Whether an optional look-up of this invocation failed, and may well succeed in the next. */
    public boolean hasMissedALookUp() {
        return missedALookUp;
    }

    /** ECS's clock: the Date header of its latest reply in this invocation, if there has been one. */
    public Optional<Instant> clock() {
        return Optional.ofNullable(now);
    }

    /** ECS's clock, for use after a call that succeeded. */
    public Instant now() {
        return clock().orElseThrow(() -> new IllegalStateException("ECS has not replied in this invocation"));
    }

    private <Q extends AwsRequest, R extends AwsResponse> R send(Q request, Function<Q, R> operation) {
        try {
            R response = operation.apply(request);
            if (request instanceof EcsRequest) {
                // Only a proxy that strips the header leaves us with our own clock.
                now = dateOf(response.sdkHttpResponse()).orElseGet(Instant::now);
            }
            return response;
        } catch (AwsServiceException error) {
            AwsErrorDetails details = error.awsErrorDetails();
            if (request instanceof EcsRequest) {
                now = dateOf(details.sdkHttpResponse()).orElse(now);
            }
            String code = Objects.requireNonNullElse(details.errorCode(), "HTTP " + error.statusCode());
            throw new AwsError(nameOf(request), code, error.statusCode(), redact(details.errorMessage()));
        } catch (SdkException error) {
            throw new AwsError(nameOf(request), AwsError.NO_REPLY, 0, redact(error.getMessage()));
        }
    }

    private String redact(String message) {
        String text = Objects.requireNonNullElse(message, "no reason given");
        for (String secret : secrets) {
            text = text.replace(secret, "[redacted]");
        }
        return text;
    }

    private static Optional<Instant> dateOf(SdkHttpResponse response) {
        try {
            return Optional.ofNullable(response)
                    .flatMap(http -> http.firstMatchingHeader("Date"))
                    .map(date -> ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static String nameOf(AwsRequest request) {
        return request.getClass().getSimpleName().replace("Request", "");
    }
}
