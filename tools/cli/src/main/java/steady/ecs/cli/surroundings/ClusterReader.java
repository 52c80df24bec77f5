package steady.ecs.cli.surroundings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Members.Member;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.CapacityProvider;
import steady.ecs.core.check.surroundings.Cluster;
import steady.ecs.core.check.surroundings.InstanceGroup;

/** Reads clusters and their capacity. */
final class ClusterReader {

    private static final String CLUSTER = "AWS::ECS::Cluster";
    private static final String PROVIDER = "AWS::ECS::CapacityProvider";

    /** Types that launch or configure instances in ways that are not read. */
    private static final List<String> UNREAD_TYPES =
            List.of("AWS::EC2::SpotFleet", "AWS::EC2::EC2Fleet", "AWS::SSM::Association");

    /** @param isImported whether the service is in another root stack, so that a third may add to the cluster first */
    private record View(DeclaredResource cluster, boolean isImported) {}

    private final DeclaredResources resources;
    private final List<InstanceReader.Instances> instances;
    private final Map<Text, CapacityProvider> providerDefinitions = new HashMap<>();
    private final Referrers associations;
    private final Referrers scopedProviders;
    private final Map<View, Cluster> read = new HashMap<>();

    ClusterReader(DeclaredResources resources) {
        this.resources = resources;
        this.instances = InstanceReader.read(resources);
        this.associations = resources.referrers(CLUSTER, "AWS::ECS::ClusterCapacityProviderAssociations", "Cluster");
        this.scopedProviders = resources.referrers(CLUSTER, PROVIDER, "ClusterName");
        resources.ofType(PROVIDER).forEach(provider -> providerDefinitions.put(provider.ref(), definition(provider)));
    }

    Fact<Cluster> clusterOf(DeclaredResource service) {
        return resources
                .find(service.properties().get("Cluster").or("default").text(), CLUSTER)
                .map(cluster -> new View(cluster, !cluster.isDeployedWith(service)))
                .map(view -> read.computeIfAbsent(view, this::read));
    }

    private CapacityProvider definition(DeclaredResource provider) {
        Value group = provider.properties().get("AutoScalingGroupProvider", "AutoScalingGroupArn");
        return new CapacityProvider(
                group.isAbsent()
                        ? new Fact.Absent<>()
                        : resources.find(group.text(), InstanceReader.GROUP).map(DeclaredResource::place),
                GroupSizeReader.hasManagedScaling(provider));
    }

    private Cluster read(View view) {
        DeclaredResource cluster = view.cluster();
        Members<DeclaredResource> declarers = Members.of(List.of(cluster)).plus(associations.of(cluster));
        Answer fromOtherStacks = view.isImported()
                ? Answer.unknown("the capacity providers that other stacks give " + cluster)
                : Answer.NO;
        boolean isBare = declarers.all().size() == 1
                && cluster.properties().get("CapacityProviders").isAbsent();
        if (isBare) {
            declarers = declarers.orOthers(fromOtherStacks);
        }
        Members<Text> providers = declarers
                .flatMap(declarer -> Members.of(
                        declarer.properties().get("CapacityProviders").items()))
                .map(CapacityProvider::nameIn)
                .plus(scopedProviders.of(cluster).map(DeclaredResource::ref))
                .orOthers(fromOtherStacks);
        return new Cluster(
                cluster.properties(),
                cluster.attribute("Arn"),
                providers,
                defaultStrategy(cluster, declarers),
                instanceGroups(view),
                providerDefinitions,
                absentGroups(cluster, providers));
    }

    /** It is unknown if both the cluster and an association set one, since the later write decides. */
    private static Value defaultStrategy(DeclaredResource cluster, Members<DeclaredResource> declarers) {
        Members<Value> strategies = declarers
                .map(declarer -> declarer.properties().get("DefaultCapacityProviderStrategy"))
                .filter(strategy -> Answer.of(!strategy.isAbsent()));
        List<Value> certain = strategies.certain();
        if (strategies.isCertain().isYes() && certain.size() <= 1) {
            return certain.isEmpty() ? Value.absent(cluster.properties().place()) : certain.get(0);
        }
        String name = "the default capacity provider strategy of " + cluster;
        List<String> needs = strategies.isCertain().isYes()
                ? List.of(name)
                : strategies.isCertain().needs();
        return Value.of(Text.unknown(name, name, needs), cluster.place());
    }

    private Members<InstanceGroup> instanceGroups(View view) {
        DeclaredResource cluster = view.cluster();
        Answer unread = Answer.any(
                UNREAD_TYPES.stream()
                        .flatMap(type -> resources.ofType(type).stream())
                        .toList(),
                other -> Answer.unknown("the instances that " + other + " launches or configures"));
        Members<InstanceGroup> groups = new Members<>(
                instances.stream()
                        .map(each -> new Member<>(
                                each.group(), each.resource().exists().and(joins(each, cluster))))
                        .filter(member -> !member.belongs().isNo())
                        .toList(),
                resources.mayBeChangedUnseen(cluster).or(unread));
        // A generated name leaves its stack only once the stack, and so the service, is complete.
        boolean isNameKnownOutside =
                view.isImported() || !cluster.properties().get("ClusterName").isAbsent();
        return isNameKnownOutside && groups.certain().isEmpty()
                ? groups.orOthers(Answer.unknown("the instances that join " + cluster + " from elsewhere"))
                : groups;
    }

    private Answer joins(InstanceReader.Instances each, DeclaredResource cluster) {
        Answer joins = each.launch().joins(cluster.ref());
        if (joins.isYes()) {
            return joins;
        }
        return namesDeclaredCluster(each)
                        && !each.launch().userData().clusters().contains(cluster.ref())
                ? Answer.NO
                : joins.or(resources.mayBeChangedUnseen(each.resource()));
    }

    private boolean namesDeclaredCluster(InstanceReader.Instances each) {
        List<Text> named = each.launch().userData().clusters();
        return named.size() == 1
                && resources.find(named.get(0), CLUSTER).known().isPresent();
    }

    /** Leaves out instances that show no sign of running the ECS agent, such as a bastion host, and another cluster's. */
    private List<Cluster.AbsentGroup> absentGroups(DeclaredResource cluster, Members<Text> providers) {
        Set<Place> ofProviders = providers.certain().stream()
                .flatMap(name -> Stream.ofNullable(providerDefinitions.get(name)))
                .flatMap(provider -> provider.group().known().stream())
                .collect(Collectors.toSet());
        List<Cluster.AbsentGroup> absent = new ArrayList<>();
        for (InstanceReader.Instances each : instances) {
            UserData userData = each.launch().userData();
            List<Text> named = userData.clusters();
            boolean isAbsent = named.isEmpty()
                    ? each.launch().imageHasAgent() && joins(each, cluster).isNo()
                    : Answer.any(named, cluster.ref()::equalTo).isNo();
            if (isAbsent
                    && (!namesDeclaredCluster(each)
                            || ofProviders.contains(each.group().place()))) {
                Text joins = named.isEmpty() ? Text.EMPTY : named.get(named.size() - 1);
                absent.add(new Cluster.AbsentGroup(each.group().place(), userData.place(), joins, userData.mistake()));
            }
        }
        return absent;
    }
}
