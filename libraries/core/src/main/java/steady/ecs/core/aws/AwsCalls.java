package steady.ecs.core.aws;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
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

/** One caller's calls to AWS. They are signed, kept within a time budget, and fail with an {@link AwsError}. */
@RequiredArgsConstructor
public final class AwsCalls {
    private static final int MOST_PAGES = 50;

    private final RequestSigner signer;
    private final Clients clients;
    private final String region;

    /** The caller's credentials, which AWS repeats in some signature errors. */
    private final List<String> secrets;

    /**
     * How long calls may go on. A call that could outlast it is not begun. If it has room for one call, the first is
     * begun however long its classes took to load.
     */
    private final Duration budget;

    private final Consumer<String> log;
    private final long startNanos = System.nanoTime();
    private boolean called;
    private Instant now;

    /** Null while the caller may not sleep. */
    private Backoff backoff;

    /** Lets reads sleep between attempts. This is for a caller that has no other way to wait. */
    public void allowSleep() {
        backoff = new Backoff(this::timeToBeginACall, Thread::sleep);
    }

    /** Sleeps after this many attempts. Returns false instead if the caller may not, or if no call could follow. */
    public boolean pauseAfter(int attempts) {
        return backoff != null && backoff.pauseAfter(attempts);
    }

    public EcsReader ecs() {
        return new SdkEcsReader(this);
    }

    /** Reads from ECS, as {@link #readFromAny} does. */
    public <Q extends EcsRequest, R extends AwsResponse> R read(Q request, BiFunction<EcsClient, Q, R> operation) {
        EcsClient ecs = client(EcsClient.class, EcsClient::builder, region);
        return readFromAny(request, signed -> operation.apply(ecs, signed));
    }

    /**
     * Reads from any service. A caller that may sleep repeats a throttle, a server fault or a dropped connection for as
     * long as its budget lasts. Any other repeats only the last two, once and at once.
     */
    public <Q extends AwsRequest, R extends AwsResponse> R readFromAny(Q request, Function<Q, R> operation) {
        AwsError earlier = null;
        for (int attempt = 1; ; attempt++) {
            try {
                return call(request, operation);
            } catch (AwsError error) {
                if (error.is(AwsError.OUT_OF_TIME)) {
                    throw Objects.requireNonNullElse(earlier, error);
                }
                boolean atOnce = backoff == null && attempt == 1 && !error.isThrottled();
                if (!error.isTransient() || !(atOnce || pauseAfter(attempt))) {
                    throw error;
                }
                earlier = error;
            }
        }
    }

    /**
     * Reads a listing to its end, or fails: a part of one would make what it lacks look absent.
     *
     * @param request gives the request for the page after a token, which is null at first
     */
    public <Q extends AwsRequest, R extends AwsResponse, T> List<T> readAllPages(
            Function<String, Q> request,
            Function<Q, R> operation,
            Function<R, List<T>> items,
            Function<R, String> next) {
        List<T> all = new ArrayList<>();
        String token = null;
        for (int page = 0; page < MOST_PAGES; page++) {
            R reply = readFromAny(request.apply(token), operation);
            all.addAll(items.apply(reply));
            token = next.apply(reply);
            if (token == null || token.isEmpty()) {
                return all;
            }
        }
        throw new AwsError(nameOf(request.apply(null)), "TooManyPages", 0, "there are over " + MOST_PAGES + " pages");
    }

    /** Calls ECS exactly once. */
    public <Q extends EcsRequest, R extends AwsResponse> R write(Q request, BiFunction<EcsClient, Q, R> operation) {
        EcsClient ecs = client(EcsClient.class, EcsClient::builder, region);
        return call(request, signed -> operation.apply(ecs, signed));
    }

    /** A client for the given Region, or for the caller's own if that is null. */
    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(
            Class<C> type, Supplier<B> builder, String inRegion) {
        return clients.get(type, builder, Objects.requireNonNullElse(inRegion, region));
    }

    /** Calls any service exactly once. */
    public <Q extends AwsRequest, R extends AwsResponse> R call(Q request, Function<Q, R> operation) {
        if (timeToBeginACall().isNegative()) {
            throw new AwsError(nameOf(request), AwsError.OUT_OF_TIME, 0, "earlier calls used up the invocation's time");
        }
        called = true;
        // A signer may log the errors that pass through it, so credentials are removed from them first.
        return signer.signAndSend(request, signed -> send(signed, operation));
    }

    /** Runs one read that the caller can do without. See {@link OptionalReads}. */
    public <T> Optional<T> optional(Supplier<T> read) {
        return new OptionalReads(log).attempt(read);
    }

    /** Writes to the caller's log. */
    public void log(String message) {
        log.accept(message);
    }

    /** ECS's clock: the Date header of its latest reply, if there has been one. */
    public Optional<Instant> clock() {
        return Optional.ofNullable(now);
    }

    private Duration timeToBeginACall() {
        return budget.minus(Clients.CALL_TIMEOUT).minusNanos(called ? System.nanoTime() - startNanos : 0);
    }

    private <Q extends AwsRequest, R extends AwsResponse> R send(Q request, Function<Q, R> operation) {
        try {
            R response = operation.apply(request);
            if (request instanceof EcsRequest) {
                // ECS always sends the header. The local clock is used only behind a proxy that removes it.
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

    /** The operation, such as DescribeServices. */
    public static String nameOf(AwsRequest request) {
        return request.getClass().getSimpleName().replace("Request", "");
    }
}
