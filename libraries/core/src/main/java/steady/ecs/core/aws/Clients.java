package steady.ecs.core.aws;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.utils.ThreadFactoryBuilder;

/** SDK clients, built on first use and then kept. They never retry, since a retry would sleep and could repeat a write. */
@RequiredArgsConstructor
public final class Clients {
    public static final Duration CALL_TIMEOUT = Duration.ofSeconds(8);

    /** Enforces the time-outs. Left to itself, each client would start five threads for that, and keep them. */
    private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(
            5,
            new ThreadFactoryBuilder()
                    .threadNamePrefix("aws-call-timer")
                    .daemonThreads(true)
                    .build());

    private final SdkHttpClient http;

    /** What else the caller wants of every client. */
    private final Consumer<AwsClientBuilder<?, ?>> customiser;

    /** By type and Region. The key is a list because a record's first hashCode makes a cold start load some 60 classes. */
    private final Map<List<?>, Object> built = new ConcurrentHashMap<>();

    public Clients(SdkHttpClient http) {
        this(http, builder -> {});
    }

    <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C get(
            Class<C> type, Supplier<B> builder, String region) {
        return type.cast(built.computeIfAbsent(
                List.of(type, region),
                key -> builder.get()
                        .region(Region.of(region))
                        // The mode "auto", which the environment could set, asks the instance metadata service.
                        .defaultsMode(DefaultsMode.LEGACY)
                        .credentialsProvider(AnonymousCredentialsProvider.create())
                        .httpClient(http)
                        .applyMutation(customiser::accept)
                        .overrideConfiguration(settings -> settings.apiCallTimeout(CALL_TIMEOUT)
                                .scheduledExecutorService(TIMER)
                                .retryStrategy(AwsRetryStrategy.doNotRetry()))
                        .build()));
    }
}
