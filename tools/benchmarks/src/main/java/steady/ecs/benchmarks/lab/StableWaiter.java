package steady.ecs.benchmarks.lab;

import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.waiters.EcsWaiter;
import steady.ecs.simulator.Account;

/** The SDK's own ServicesStable waiter, with its acceptors and its 40 attempts. Only its sleep is made virtual. */
public final class StableWaiter {
    /** The delay in ECS's waiter model. */
    private static final Duration DELAY = Duration.ofSeconds(15);

    /** Waits for the service of a {@link RolloutFixture}, and returns the waiter's error message if it gives up. */
    public static Optional<String> await(TestEnvironment environment, Account account) {
        try (EcsClient ecs = EcsClient.builder()
                        .endpointOverride(environment.endpoint())
                        .region(Region.of(account.region()))
                        .credentialsProvider(StaticCredentialsProvider.create(
                                AwsBasicCredentials.create(account.accessKeyId(), "testing")))
                        .httpClientBuilder(UrlConnectionHttpClient.builder())
                        .build();
                EcsWaiter waiter = ecs.waiter()) {
            waiter.waitUntilServicesStable(
                    request -> request.cluster(RolloutFixture.CLUSTER).services(RolloutFixture.SERVICE),
                    settings -> settings.backoffStrategyV2(attempt -> {
                        account.advance(DELAY);
                        return Duration.ZERO;
                    }));
            return Optional.empty();
        } catch (SdkClientException e) {
            // An exception with a cause is a defect of the benchmark, so it must not count as the waiter's verdict.
            if (e.getCause() != null) {
                throw e;
            }
            return Optional.of(e.getMessage());
        }
    }
}
