package steady.ecs.cli.surroundings;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.surroundings.InstanceGroup;

/** Reads how many instances an Auto Scaling group has, and what could change that. */
final class GroupSizeReader {

    private final Referrers policies;
    private final Referrers schedules;
    private final Referrers providers;
    private final boolean hasScalingPlan;
    private final boolean anyServiceMayUseProviders;

    GroupSizeReader(DeclaredResources resources) {
        String group = InstanceReader.GROUP;
        this.policies = resources.referrers(group, "AWS::AutoScaling::ScalingPolicy", "AutoScalingGroupName");
        this.schedules = resources.referrers(group, "AWS::AutoScaling::ScheduledAction", "AutoScalingGroupName");
        this.providers = resources.referrers(
                group,
                "AWS::ECS::CapacityProvider",
                properties -> properties.get("AutoScalingGroupProvider", "AutoScalingGroupArn"));
        this.hasScalingPlan =
                !resources.ofType("AWS::AutoScalingPlans::ScalingPlan").isEmpty();
        this.anyServiceMayUseProviders = resources.ofType("AWS::ECS::Service").stream()
                .anyMatch(service ->
                        !service.properties().get("LaunchType").isSet().isYes());
    }

    static Answer hasManagedScaling(DeclaredResource provider) {
        Value scaling = managedScaling(provider);
        return scaling.isSet().and(scaling.get("Status").or("ENABLED").is("ENABLED"));
    }

    private static Value managedScaling(DeclaredResource provider) {
        return provider.properties().get("AutoScalingGroupProvider", "ManagedScaling");
    }

    InstanceGroup.Size of(DeclaredResource group) {
        Value settings = group.properties();
        Value desired = settings.get(settings.get("DesiredCapacity").isAbsent() ? "MinSize" : "DesiredCapacity");
        Value maximum = settings.get("MaxSize");
        if (!schedules
                .of(group)
                .anyMatch(action -> action.properties().get("MaxSize").isSet())
                .isNo()) {
            String need = "the MaxSize of " + group + ", which may be changed after it is created";
            maximum = Value.of(Text.unknown(need, "?", List.of(need)), maximum.place());
        }
        Answer isScaled = policies.of(group)
                .plus(schedules.of(group))
                .isEmpty()
                .not()
                .or(Answer.of(hasScalingPlan))
                .or(providers.of(group).anyMatch(this::scalesForOthers));
        return new InstanceGroup.Size(
                desired, maximum, isScaled.isNo() ? Answer.NO : Answer.unknown("how far " + group + " scales out"));
    }

    /** Managed scaling adds instances for any task that uses the provider, and spare ones if its target is under 100. */
    private Answer scalesForOthers(DeclaredResource provider) {
        Answer keepsSpare = managedScaling(provider).get("TargetCapacity").isNumberThat(percent -> percent < 100);
        return hasManagedScaling(provider).and(keepsSpare.or(Answer.of(anyServiceMayUseProviders)));
    }
}
