package steady.ecs.cli.account;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.Getter;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.AwsResponse;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.Clients;
import steady.ecs.simulator.support.Timeline;

/**
 * The user's own AWS account. It refuses every write that was not named when it was opened, and keeps to a pace that leaves
 * room for the account's deployments.
 */
public final class AwsAccount {
    private static final Pattern READ = Pattern.compile("(Describe|List|Get)[A-Z]\\w*");
    private static final int MOST_ATTEMPTS = 5;
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);

    /** A command ends by its own rules, so its calls need no budget. */
    private static final Duration NO_BUDGET = Duration.ofDays(3650);

    private final Supplier<AwsCredentials> credentials;
    private final Set<String> allowedWrites;
    private final Timeline localTime;
    private final ReadPace pace = new ReadPace();

    /** What {@link AwsCalls} removes from errors. It grows as credentials are renewed. */
    private final List<String> secrets = new ArrayList<>();

    /** By IAM action, the error of each read that was denied or got no answer, and has not succeeded since. */
    private final Map<String, AwsError> failedReads = new TreeMap<>();

    @Getter
    private final AwsCalls calls;

    @Getter
    private final String region;

    private final Instant localStart;
    private Instant ecsStart;

    /** @param allowedWrites IAM actions, such as cloudformation:DeregisterType */
    public AwsAccount(
            AwsProfile profile, Clients clients, String region, Timeline localTime, Set<String> allowedWrites) {
        this.credentials = profile.credentials();
        this.allowedWrites = allowedWrites;
        this.localTime = localTime;
        this.region = region;
        this.calls = new AwsCalls(this::send, clients, region, secrets, NO_BUDGET, message -> {});
        this.localStart = localTime.now();
    }

    /** How long it has been open by ECS's clock, or by this machine's if that says more, as when ECS does not answer. */
    public Duration elapsed() {
        Optional<Instant> now = calls.clock();
        ecsStart = ecsStart == null ? now.orElse(null) : ecsStart;
        return Collections.max(
                List.of(now.map(time -> Duration.between(ecsStart, time)).orElse(Duration.ZERO), elapsedLocally()));
    }

    /** How long it has been open by this machine's clock. */
    public Duration elapsedLocally() {
        return Duration.between(localStart, localTime.now());
    }

    public void sleep(Duration duration) {
        localTime.advance(duration);
    }

    /** The IAM actions that were denied. */
    public List<String> denied() {
        return failedReads.keySet().stream()
                .filter(action -> failedReads.get(action).isDenied())
                .toList();
    }

    /** The IAM actions whose calls were throttled or got no answer. */
    public List<String> unanswered() {
        return failedReads.keySet().stream()
                .filter(action -> !failedReads.get(action).isDenied())
                .toList();
    }

    /** One line about a read that a command cannot do without. */
    public String describe(AwsError error) {
        if (error.is(AwsError.NO_REPLY)) {
            return "Cannot reach AWS in " + region + ": " + error.detail().replaceFirst(" \\(SDK Attempt Count.*", "")
                    + ". Check the network, the Region and any proxy or endpoint setting.";
        } else if (error.hasExpiredCredentials()) {
            return "Your AWS credentials have expired. Log in again, or export new ones.";
        } else if (error.code()
                .matches("UnrecognizedClient.*|InvalidClientTokenId|InvalidSignature.*|SignatureDoesNotMatch")) {
            return "AWS does not accept your credentials in " + region + " (" + error.code()
                    + "). Check the keys, and that the Region is enabled.";
        }
        return error.getMessage();
    }

    @SuppressWarnings("unchecked") // A request's builder builds a request of the same type.
    private <Q extends AwsRequest, R extends AwsResponse> R send(Q request, Function<Q, R> send) {
        String action = actionOf(request);
        if (!READ.matcher(AwsCalls.nameOf(request)).matches() && !allowedWrites.contains(action)) {
            throw new IllegalStateException(action + " is no read");
        }
        var signing = AwsRequestOverrideConfiguration.builder()
                .credentialsProvider(StaticCredentialsProvider.create(currentCredentials()));
        Q signed =
                (Q) request.toBuilder().overrideConfiguration(signing.build()).build();
        for (int attempt = 1; ; attempt++) {
            sleep(pace.waitBefore(action, elapsed()));
            try {
                R reply = send.apply(signed);
                failedReads.computeIfPresent(action, (key, earlier) -> earlier.isDenied() ? earlier : null);
                return reply;
            } catch (AwsError error) {
                if (!error.isThrottled() || attempt == MOST_ATTEMPTS) {
                    if (error.isDenied() || error.isTransient()) {
                        failedReads.put(action, error);
                    }
                    throw error;
                }
                sleep(FIRST_BACKOFF.multipliedBy(1L << (attempt - 1)));
            }
        }
    }

    private AwsCredentials currentCredentials() {
        AwsCredentials current = credentials.get();
        String token = current instanceof AwsSessionCredentials session ? session.sessionToken() : "";
        Stream.of(token, current.secretAccessKey(), current.accessKeyId())
                .filter(secret -> secret != null && !secret.isEmpty() && !secrets.contains(secret))
                .forEach(secrets::add);
        return current;
    }

    private static String actionOf(AwsRequest request) {
        String service = request.getClass().getPackageName().replaceAll(".*\\.services\\.|\\.model$", "");
        return service.replace("cloudwatchlogs", "logs").replaceFirst("v2$", "") + ":" + AwsCalls.nameOf(request);
    }
}
