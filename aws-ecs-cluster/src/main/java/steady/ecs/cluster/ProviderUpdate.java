package steady.ecs.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.CapacityProviderType;
import software.amazon.awssdk.services.ecs.model.PutClusterCapacityProvidersRequest;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Text;
import steady.ecs.provider.properties.Json;
import steady.ecs.provider.properties.SdkMapping;

/**
 * The part of an update that PutClusterCapacityProviders makes. That call replaces both lists whole, so the providers
 * that another resource attached are sent along.
 */
record ProviderUpdate(AwsCalls aws, JsonNode previous, JsonNode desired, JsonNode live) {

    /** Writes both lists, and says whether the providers that left the template were detached. */
    boolean apply(boolean strategyChanged, boolean isRollback) {
        Set<String> providers = attachedByOthers();
        providers.addAll(providersIn(desired));
        // A stale read can still show the strategy that an earlier delivery of this invocation replaced.
        JsonNode strategy = ClusterModel.STRATEGY.valueIn(strategyChanged || showsEarlierStrategy() ? desired : live);
        try {
            put(providers, strategy);
            return true;
        } catch (AwsError error) {
            if (!error.is("ResourceInUseException")) {
                throw error;
            }
            if (!isRollback) {
                throw error.withDetail(whoUsesThem());
            }
        }
        // CloudFormation rolls a cluster back before its services, which are still on the new providers.
        aws.log("Leaving " + String.join(", ", removed()) + " attached: a service or task still uses them.");
        removed().stream().filter(providersIn(live)::contains).forEach(providers::add);
        put(providers, strategy);
        return false;
    }

    /** Whether the live state has caught up with the write. */
    boolean isShown(boolean providersKept) {
        Set<String> attached = providersIn(live);
        return !showsEarlierStrategy()
                && attached.containsAll(providersIn(desired))
                && (providersKept || Collections.disjoint(attached, removed()));
    }

    private boolean showsEarlierStrategy() {
        return !ClusterModel.STRATEGY.isSameIn(previous, desired) && ClusterModel.STRATEGY.isLive(previous, live);
    }

    private void put(Set<String> providers, JsonNode strategy) {
        ObjectNode values = Json.object().set(ClusterModel.STRATEGY.path(), strategy);
        PutClusterCapacityProvidersRequest request = SdkMapping.fill(
                        PutClusterCapacityProvidersRequest.builder(), values)
                .cluster(ClusterModel.nameIn(desired))
                .capacityProviders(providers)
                .build();
        aws.write(request, EcsClient::putClusterCapacityProviders);
    }

    private Set<String> attachedByOthers() {
        Set<String> others = providersIn(live);
        others.removeAll(providersIn(previous));
        others.removeAll(providersIn(desired));
        // Managed Instances providers stay with the cluster they were created in, and this call does not take them.
        aws.optional(() -> aws.ecs().instanceCapacityProviders(others)).orElse(List.of()).stream()
                .filter(provider -> provider.type() == CapacityProviderType.MANAGED_INSTANCES)
                .forEach(provider -> others.remove(provider.name()));
        return others;
    }

    private Set<String> removed() {
        Set<String> removed = providersIn(previous);
        removed.removeAll(providersIn(desired));
        return removed;
    }

    private String whoUsesThem() {
        List<String> users = aws.optional(this::servicesOnRemovedProviders).orElse(List.of());
        return "Move " + (users.isEmpty() ? "the cluster's services and tasks" : "service " + Text.some(users))
                + " off " + String.join(", ", removed()) + " first, in an update of its own.";
    }

    private List<String> servicesOnRemovedProviders() {
        String cluster = ClusterModel.nameIn(desired);
        List<ServiceRef> services = aws.ecs().serviceArns(cluster, null).arns().stream()
                .map(arn -> new ServiceRef(cluster, Arns.nameOf(arn)))
                .toList();
        Set<String> removed = removed();
        return ServiceRef.inBatches(services).stream()
                .flatMap(batch -> aws.ecs().services(batch).stream())
                .filter(service -> service.capacityProviderStrategy().stream()
                        .anyMatch(item -> removed.contains(item.capacityProvider())))
                .map(Service::serviceName)
                .toList();
    }

    private static Set<String> providersIn(JsonNode properties) {
        return new TreeSet<>(Json.texts(ClusterModel.PROVIDERS.valueIn(properties)).stream()
                .map(Arns::nameOf)
                .toList());
    }
}
