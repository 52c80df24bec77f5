package steady.ecs.provider.aws;

import java.util.Collection;
import java.util.List;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.CapacityProvider;
import software.amazon.awssdk.services.ecs.model.DescribeCapacityProvidersRequest;

/** Reading capacity providers, which both types do. */
public final class CapacityProviders {
    private CapacityProviders() {}

    public static boolean isFargate(String provider) {
        return "FARGATE".equals(provider) || "FARGATE_SPOT".equals(provider);
    }

    /** Describes those of the providers that run on instances, without a call if there are none. */
    public static List<CapacityProvider> describeInstanceBacked(AwsCalls aws, Collection<String> providers) {
        List<String> names = providers.stream().filter(name -> !isFargate(name)).toList();
        if (names.isEmpty()) {
            return List.of();
        }
        DescribeCapacityProvidersRequest request = DescribeCapacityProvidersRequest.builder()
                .capacityProviders(names)
                .build();
        return aws.read(request, EcsClient::describeCapacityProviders).capacityProviders();
    }
}
