package steady.ecs.core.check.rules;

import static steady.ecs.core.check.rules.ServiceRule.INVALID_CAPACITY_STRATEGY;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.CapacityProvider;
import steady.ecs.core.check.surroundings.Surroundings;

/** What ECS refuses in a service's capacity provider strategy, or in its cluster's default one. */
record CapacityStrategyChecks(Value strategy, Results results) {
    static void run(Surroundings surroundings, Results results) {
        Value launchType = surroundings.service().get("LaunchType");
        Value strategy = surroundings.service().get("CapacityProviderStrategy");
        results.failIf(
                INVALID_CAPACITY_STRATEGY,
                launchType.isSet().and(strategy.isSet()),
                launchType,
                "A service cannot have both a LaunchType and a CapacityProviderStrategy.",
                "Remove one of them.");
        CapacityStrategyChecks own = new CapacityStrategyChecks(strategy, results);
        own.isConsistent();
        own.hasAWeight();
        surroundings
                .cluster()
                .known()
                .ifPresent(cluster -> new CapacityStrategyChecks(cluster.defaultStrategy(), results).isConsistent());
    }

    private void isConsistent() {
        List<Value> providers = strategy.items().stream()
                .map(item -> item.get("CapacityProvider"))
                .toList();
        for (Value provider : Settings.repeats(providers)) {
            failIf(Answer.YES, provider, "names " + provider + " twice", "Remove one.");
        }
        List<Value> bases = strategy.items().stream()
                .map(item -> item.get("Base"))
                .filter(base -> base.isNumberThat(count -> count > 0).isYes())
                .toList();
        if (bases.size() > 1) {
            failIf(Answer.YES, bases.get(1), "gives a Base to more than one provider", "Keep only one.");
        }
        Answer hasFargate = Answer.any(providers, CapacityStrategyChecks::isFargate);
        Answer hasOthers = Answer.any(
                providers, provider -> provider.isSet().and(isFargate(provider).not()));
        failIf(
                Answer.of(providers.size() > 1).and(hasFargate).and(hasOthers),
                strategy,
                "mixes Fargate with other capacity providers",
                "Use only FARGATE and FARGATE_SPOT, or neither.");
    }

    private void hasAWeight() {
        Answer hasWeight = strategy.anyItem(item -> item.get("Weight").isNumberThat(weight -> weight > 0));
        failIf(
                Answer.of(strategy.items().size() > 1).and(hasWeight.not()),
                strategy,
                "has no provider with a Weight above 0",
                "Give at least one a Weight.");
    }

    private void failIf(Answer broken, Value setting, String fault, String fix) {
        results.failIf(
                INVALID_CAPACITY_STRATEGY, broken, setting, "The capacity provider strategy " + fault + ".", fix);
    }

    private static Answer isFargate(Value provider) {
        return CapacityProvider.isFargate(CapacityProvider.nameIn(provider));
    }
}
