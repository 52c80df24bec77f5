package steady.ecs.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.CapacityProviderType;
import software.amazon.awssdk.services.ecs.model.DescribeServicesRequest;
import software.amazon.awssdk.services.ecs.model.PutClusterCapacityProvidersRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.provider.aws.Arns;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.CapacityProviders;
import steady.ecs.provider.aws.Clusters;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.handler.Invocation;
import steady.ecs.provider.handler.Text;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;

/**
 * The part of an update that PutClusterCapacityProviders makes. That call replaces both lists whole, so the providers
 * that another resource attached are sent along.
 */
record ProviderUpdate(Invocation invocation, JsonNode live) {
    private static final int SERVICES_PER_DESCRIBE = 10;

    /** Writes both lists, and says whether the providers that left the template were detached. */
    boolean apply(boolean strategyChanged) {
        Set<String> providers = attachedByOthers();
        providers.addAll(providersIn(invocation.model()));
        JsonNode strategy = ClusterModel.STRATEGY.valueIn(strategyChanged ? invocation.model() : live);
        try {
            put(providers, strategy);
            return true;
        } catch (AwsError error) {
            if (!error.is("ResourceInUseException")) {
                throw error;
            }
            if (!invocation.isRollback()) {
                throw error.withDetail(whoUsesThem());
            }
        }
        // CloudFormation rolls a cluster back before its services, which are still on the new providers.
        invocation.log("Leaving " + String.join(", ", removed()) + " attached: a service or task still uses them.");
        removed().stream().filter(providersIn(live)::contains).forEach(providers::add);
        put(providers, strategy);
        return false;
    }

    /** Whether the live state has caught up with the write. */
    boolean isShown(boolean providersKept) {
        Set<String> attached = providersIn(live);
        boolean strategyShown = ClusterModel.STRATEGY.isSameIn(invocation.previous(), invocation.model())
                || !ClusterModel.STRATEGY.isLive(invocation.previous(), live);
        return strategyShown
                && attached.containsAll(providersIn(invocation.model()))
                && (providersKept || Collections.disjoint(attached, removed()));
    }

    private void put(Set<String> providers, JsonNode strategy) {
        ObjectNode values = Json.object().set(ClusterModel.STRATEGY.path(), strategy);
        PutClusterCapacityProvidersRequest request = SdkMapping.fill(
                        PutClusterCapacityProvidersRequest.builder(), values)
                .cluster(ClusterModel.nameIn(invocation))
                .capacityProviders(providers)
                .build();
        invocation.aws().write(request, EcsClient::putClusterCapacityProviders);
    }

    private Set<String> attachedByOthers() {
        Set<String> others = providersIn(live);
        others.removeAll(providersIn(invocation.previous()));
        others.removeAll(providersIn(invocation.model()));
        // Managed Instances providers belong to their cluster for life, and this call does not take them.
        AwsCalls aws = invocation.aws();
        aws.optional(() -> CapacityProviders.describeInstanceBacked(aws, others)).orElse(List.of()).stream()
                .filter(provider -> provider.type() == CapacityProviderType.MANAGED_INSTANCES)
                .forEach(provider -> others.remove(provider.name()));
        return others;
    }

    private Set<String> removed() {
        Set<String> removed = providersIn(invocation.previous());
        removed.removeAll(providersIn(invocation.model()));
        return removed;
    }

    private String whoUsesThem() {
        List<String> users =
                invocation.aws().optional(this::servicesOnRemovedProviders).orElse(List.of());
        return "Move " + (users.isEmpty() ? "the cluster's services and tasks" : "service " + Text.some(users))
                + " off " + String.join(", ", removed()) + " first, in an update of its own.";
    }

    private List<String> servicesOnRemovedProviders() {
        String cluster = ClusterModel.nameIn(invocation);
        List<String> arns =
                new Clusters(invocation.aws()).services(cluster, null).arns();
        Set<String> removed = removed();
        List<String> users = new ArrayList<>();
        for (List<String> batch : Page.batches(arns, SERVICES_PER_DESCRIBE)) {
            DescribeServicesRequest request = DescribeServicesRequest.builder()
                    .cluster(cluster)
                    .services(batch)
                    .build();
            invocation.aws().read(request, EcsClient::describeServices).services().stream()
                    .filter(service -> service.capacityProviderStrategy().stream()
                            .anyMatch(item -> removed.contains(item.capacityProvider())))
                    .map(Service::serviceName)
                    .forEach(users::add);
        }
        return users;
    }

    private static Set<String> providersIn(JsonNode properties) {
        return new TreeSet<>(Json.texts(ClusterModel.PROVIDERS.valueIn(properties)).stream()
                .map(Arns::nameOf)
                .toList());
    }
}
