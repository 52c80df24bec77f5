package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.Network;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.Symptom;
import steady.ecs.core.check.surroundings.Capacity;
import steady.ecs.core.check.surroundings.CapacityProvider;
import steady.ecs.core.check.surroundings.Cluster;
import steady.ecs.core.check.surroundings.InstanceGroup;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.Surroundings;

/** Whether a service has somewhere to run its tasks. */
final class CapacityChecks {

    private CapacityChecks() {}

    static List<CheckResult> run(Surroundings surroundings) {
        Value service = surroundings.service();
        List<CheckResult> results = new ArrayList<>();
        for (Value item : service.get("CapacityProviderStrategy").items()) {
            results.add(providerIsOnCluster(item.get("CapacityProvider"), surroundings.cluster()));
        }
        // With an external controller, each task set chooses its own capacity.
        Answer runsTasks = Settings.hasController(service, "EXTERNAL").not();
        // A daemon wants no task on an instance that cannot take one, so its deployment completes.
        Answer isReplica = Settings.isDaemon(service).not();
        if (!runsTasks.isNo()) {
            placement(surroundings).stream()
                    .map(result -> result.warningIf(!runsTasks.and(isReplica).isYes()))
                    .forEach(results::add);
        }
        return results;
    }

    private static CheckResult providerIsOnCluster(Value provider, Fact<Cluster> cluster) {
        Text name = CapacityProvider.nameIn(provider);
        Answer isMissing = cluster.matches(known -> known.capacityProviders().anyMatch(name::equalTo))
                .not();
        List<Text> present = cluster.known()
                .map(known -> known.capacityProviders().certain())
                .orElse(List.of());
        String has = present.isEmpty()
                ? "none"
                : present.stream().map(Text::toString).collect(Collectors.joining(", "));
        return CapacityRule.PROVIDER_NOT_ON_CLUSTER
                .failIf(
                        cluster.exists().and(provider.isSet()).and(isMissing),
                        provider.place(),
                        "%s uses capacity provider %s, which its cluster does not have. The cluster has %s."
                                .formatted(provider.place(), name, has),
                        "Correct the name, or add the provider to the cluster's CapacityProviders.")
                // Every account has Fargate's providers, and it is not established that ECS insists on listing them.
                .warningIf(!CapacityProvider.isFargate(name).isNo());
    }

    private static List<CheckResult> placement(Surroundings surroundings) {
        Capacity capacity = Capacity.of(surroundings);
        if (capacity.onEc2().isNo()) {
            return List.of();
        }
        CheckResult chosen = capacityIsChosen(surroundings, capacity);
        if (chosen instanceof CheckResult.Fail) {
            return List.of(chosen);
        }
        if (capacity.onEc2().isUnknown()) {
            Place service = surroundings.service().place();
            return List.of(
                    chosen,
                    new CheckResult.Unknown(
                            CapacityRule.NO_INSTANCES, service, capacity.onEc2().needs()));
        }
        RegistrationChecks registration = new RegistrationChecks(surroundings, capacity.instanceGroups());
        List<CheckResult> results = new ArrayList<>(List.of(chosen));
        results.addAll(registration.run());
        Members<InstanceGroup> groups = registration.possibleGroups();
        if (!groups.isEmpty().isYes()) {
            surroundings.taskDefinition().known().ifPresent(definition -> {
                results.addAll(new RoomChecks(surroundings, definition, groups).run());
                results.add(instancesAreInZones(surroundings, definition, groups));
            });
        }
        return results;
    }

    /** Where instances seem meant for the cluster, the fault is that they do not join it. */
    private static CheckResult capacityIsChosen(Surroundings surroundings, Capacity capacity) {
        Value service = surroundings.service();
        Answer isChosen = service.get("LaunchType")
                .isSet()
                .or(Capacity.strategyOf(surroundings).isSet());
        Answer hasAbsentGroups = surroundings
                .cluster()
                .matches(cluster -> Answer.of(!cluster.absentGroups().isEmpty()));
        Answer hasNothing =
                isChosen.or(hasAbsentGroups).not().and(capacity.instanceGroups().isEmpty());
        boolean isLikely = isChosen.or(hasAbsentGroups).isNo()
                && capacity.instanceGroups().all().isEmpty()
                && surroundings
                        .taskDefinition()
                        .matches(CapacityChecks::isOnlyForFargate)
                        .isYes();
        return CapacityRule.NO_CAPACITY_CHOSEN
                .failIf(
                        hasNothing.or(Answer.of(isLikely)),
                        service.place(),
                        service.place()
                                + " has no LaunchType and no CapacityProviderStrategy, and its cluster has no default"
                                + " strategy. So its tasks wait for EC2 instances, and none is set to join the cluster.",
                        service.get("NetworkConfiguration").isAbsent()
                                ? "Add instances to the cluster."
                                : "Set LaunchType: FARGATE or a CapacityProviderStrategy, or add instances to the cluster.")
                .warningIf(!hasNothing.isYes())
                .shownAs(new Symptom(Symptom.Kind.NO_INSTANCES, ""));
    }

    private static Answer isOnlyForFargate(Value definition) {
        Value compatibilities = definition.get("RequiresCompatibilities");
        return compatibilities.isSet().and(compatibilities.allItems(each -> each.is("FARGATE")));
    }

    private static CheckResult instancesAreInZones(
            Surroundings surroundings, Value definition, Members<InstanceGroup> groups) {
        Network network = surroundings.network();
        Value subnets = surroundings.service().get("NetworkConfiguration", "AwsvpcConfiguration", "Subnets");
        Answer applies = PortMappings.usesAwsvpc(definition).and(subnets.isSet());
        Members<Text> instanceSubnets =
                groups.flatMap(group -> Members.of(group.interfaces())).map(NetworkInterface::subnet);
        Function<Text, Answer> isOutside = subnet -> Answer.any(
                        subnets.items(), own -> network.zoneOf(own.text()).isSameAs(network.zoneOf(subnet)))
                .not();
        String names = instanceSubnets.filter(isOutside).certain().stream()
                .map(network::nameOf)
                .distinct()
                .collect(Collectors.joining(", "));
        return CapacityRule.CONSTRAINT_UNMET
                .failIf(
                        applies.and(instanceSubnets.anyMatch(isOutside)),
                        subnets.place(),
                        "%s has no subnet in the zone of the instances in %s, so its awsvpc tasks cannot be placed on them."
                                .formatted(subnets.place(), names),
                        "Give the service a subnet in each zone of the instances.")
                .warningIf(!instanceSubnets.allMatch(isOutside).isYes())
                .shownAs(new Symptom(Symptom.Kind.ATTRIBUTE_MISSING, ""));
    }
}
