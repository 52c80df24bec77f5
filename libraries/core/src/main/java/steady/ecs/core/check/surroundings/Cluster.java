package steady.ecs.core.check.surroundings;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * A cluster and its capacity.
 *
 * @param capacityProviders the names of those that it has
 * @param defaultStrategy a list in the form of a service's {@code CapacityProviderStrategy}
 * @param providerDefinitions by name. A provider that it lacks is unknown.
 * @param absentGroups those that seem meant for the cluster, but are not set to join it
 */
public record Cluster(
        Value settings,
        Text arn,
        Members<Text> capacityProviders,
        Value defaultStrategy,
        Members<InstanceGroup> instanceGroups,
        Map<Text, CapacityProvider> providerDefinitions,
        List<AbsentGroup> absentGroups) {

    /**
     * A group of instances that does not join the cluster.
     *
     * @param userData where the group's cluster is named, or would be
     * @param joins the cluster that it names; empty if it names none
     * @param mistake why its attempt to name a cluster has no effect, if it makes one
     */
    public record AbsentGroup(Place group, Place userData, Text joins, Optional<SettingMistake> mistake) {}

    /** Why user data that has an {@code ECS_CLUSTER} line does not name a cluster. */
    public enum SettingMistake {
        /** The value is a variable that was meant for {@code Fn::Sub}, and that the script never sets. */
        NOT_SUBSTITUTED,
        WRONG_FILE
    }

    /** The providers of a strategy whose Auto Scaling group is this one. */
    public List<CapacityProvider> providersOf(Place group, Value strategy) {
        return strategy.items().stream()
                .flatMap(item -> providerOf(item).known().stream())
                .filter(provider -> provider.group().known().equals(Optional.of(group)))
                .toList();
    }

    /** The definition of the provider that a strategy's item names. */
    public Fact<CapacityProvider> providerOf(Value strategyItem) {
        Text name = CapacityProvider.nameIn(strategyItem.get("CapacityProvider"));
        CapacityProvider provider = providerDefinitions.get(name);
        return provider == null ? Fact.outside("capacity provider", name) : new Fact.Known<>(provider);
    }
}
