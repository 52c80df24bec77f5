package steady.ecs.core.check.surroundings;

import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * A capacity provider other than Fargate's two.
 *
 * @param group the {@link InstanceGroup#place} of its Auto Scaling group; absent for Managed Instances
 */
public record CapacityProvider(Fact<Place> group, Answer hasManagedScaling) {

    /** The name of a provider that is given by its name or ARN. */
    public static Text nameIn(Value reference) {
        return new Text(reference.text().encoded().replaceFirst("^arn:.*:capacity-provider/", ""));
    }

    public static Answer isFargate(Text name) {
        return name.is("FARGATE").or(name.is("FARGATE_SPOT"));
    }
}
