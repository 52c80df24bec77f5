package steady.ecs.provider.aws;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;
import software.amazon.cloudformation.AbstractWrapper;

/**
 * SDK clients, built on first use and kept between invocations.
 *
 * <p>They never retry: a retry would sleep, and would repeat a write whose reply was lost. They hold no credentials
 * either, since the RPDK proxy signs each request with the caller's.
 */
public final class Clients {
    static final Duration CALL_TIMEOUT = Duration.ofSeconds(8);

    /** By type and region. The key is a list because a record's first hashCode costs a cold start some 60 classes. */
    private final Map<List<?>, Object> built = new ConcurrentHashMap<>();

    <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C get(
            Class<C> type, Supplier<B> builder, String region) {
        return type.cast(built.computeIfAbsent(
                List.of(type, region),
                key -> builder.get()
                        .region(Region.of(region))
                        .credentialsProvider(AnonymousCredentialsProvider.create())
                        .httpClient(AbstractWrapper.HTTP_CLIENT)
                        .overrideConfiguration(settings ->
                                settings.apiCallTimeout(CALL_TIMEOUT).retryStrategy(AwsRetryStrategy.doNotRetry()))
                        .build()));
    }
}
