package steady.ecs.service.watch;

import java.util.Optional;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.DescribeServicesRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceField;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;

/** A service's address. Its name alone is not one: other clusters may have a service of that name. */
public record ServiceRef(String cluster, String name) {
    /** The service in whatever state, deleted too, unless ECS has no record of it or of its cluster. */
    public Optional<Service> describe(AwsCalls aws) {
        DescribeServicesRequest request = DescribeServicesRequest.builder()
                .cluster(cluster)
                .services(name)
                .include(ServiceField.TAGS)
                .build();
        try {
            return aws.read(request, EcsClient::describeServices).services().stream()
                    .findFirst();
        } catch (AwsError error) {
            if (error.is("ClusterNotFoundException")) {
                return Optional.empty();
            }
            throw error;
        }
    }

    public Optional<Service> findActive(AwsCalls aws) {
        return describe(aws).filter(ServiceRef::isActive);
    }

    public static boolean isActive(Service service) {
        return "ACTIVE".equals(service.status());
    }

    public static boolean isDraining(Service service) {
        return "DRAINING".equals(service.status());
    }

    @Override
    public String toString() {
        return name + " in cluster " + cluster;
    }
}
