package steady.ecs.core.check.surroundings;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * What a service's tasks run on.
 *
 * @param onEc2 unknown for Managed Instances and external instances, of which nothing can be seen
 * @param instanceGroups those that can be given the service's tasks, if it runs on EC2
 */
public record Capacity(Answer onFargate, Answer onEc2, Members<InstanceGroup> instanceGroups) {

    private static final Members<InstanceGroup> NO_GROUPS = Members.of(List.of());

    public static Capacity of(Surroundings surroundings) {
        Value launchType = surroundings.service().get("LaunchType");
        Fact<Cluster> cluster = surroundings.cluster();
        Value strategy = strategyOf(surroundings);
        if (strategy.isAbsent()) {
            return ofLaunchType(launchType.or("EC2"), cluster);
        }
        return launchType.isAbsent() ? ofStrategy(strategy, cluster) : unknown(launchType.unknown());
    }

    /** The strategy that places the tasks: the service's own, or else its cluster's. It is absent if none does. */
    public static Value strategyOf(Surroundings surroundings) {
        Value service = surroundings.service();
        Value launchType = service.get("LaunchType");
        Value own = service.get("CapacityProviderStrategy");
        if (launchType.isSet().isYes()) {
            return Value.absent(own.place());
        }
        if (!own.isAbsent()) {
            return own;
        }
        List<String> needs = surroundings.cluster().exists().needs();
        Text unseen = needs.isEmpty() ? Text.EMPTY : Text.unknown("default strategy", "the default strategy", needs);
        return surroundings.cluster().known().map(Cluster::defaultStrategy).orElse(Value.of(unseen, own.place()));
    }

    private static Capacity ofLaunchType(Value launchType, Fact<Cluster> cluster) {
        Answer onFargate = launchType.is("FARGATE");
        Answer onEc2 = launchType.is("EC2");
        if (onFargate.isYes()) {
            return new Capacity(Answer.YES, Answer.NO, NO_GROUPS);
        }
        if (onEc2.isNo()) {
            Answer unseen = Answer.unknown("the instances of launch type " + launchType);
            return new Capacity(onFargate, unseen, NO_GROUPS.orOthers(unseen));
        }
        return new Capacity(
                onFargate,
                onEc2,
                cluster.known().map(Cluster::instanceGroups).orElseGet(() -> NO_GROUPS.orOthers(cluster.exists())));
    }

    /** ECS refuses a strategy that mixes kinds of provider, so any one item settles the kind. */
    private static Capacity ofStrategy(Value strategy, Fact<Cluster> cluster) {
        Answer onFargate = strategy.anyItem(
                item -> CapacityProvider.isFargate(CapacityProvider.nameIn(item.get("CapacityProvider"))));
        if (onFargate.isYes()) {
            return new Capacity(Answer.YES, Answer.NO, NO_GROUPS);
        }
        Answer onEc2 = Answer.NO;
        Members<InstanceGroup> groups = NO_GROUPS;
        for (Value item : strategy.items()) {
            Fact<CapacityProvider> provider = cluster.flatMap(known -> known.providerOf(item));
            Fact<Place> group = provider.flatMap(CapacityProvider::group);
            Answer isKnown = group.exists().isNo()
                    ? Answer.unknown("the instances of capacity provider " + item.get("CapacityProvider"))
                    : group.exists();
            boolean hasGroup = provider.known().isPresent() && !group.exists().isNo();
            onEc2 = onEc2.or(hasGroup ? Answer.YES : isKnown);
            groups = isKnown.isYes()
                    ? groups.plus(
                            groupAt(group.known().orElseThrow(), cluster.known().orElseThrow()))
                    : groups.orOthers(isKnown);
        }
        return new Capacity(onEc2.isYes() ? Answer.NO : onFargate, onEc2, groups);
    }

    /** Other instances may join the cluster, but they get no task through this group's provider. */
    private static Members<InstanceGroup> groupAt(Place place, Cluster cluster) {
        return new Members<>(cluster.instanceGroups().all(), Answer.NO)
                .filter(group -> Answer.of(group.place().equals(place)));
    }

    private static Capacity unknown(Answer answer) {
        return new Capacity(answer, answer, NO_GROUPS.orOthers(answer));
    }
}
