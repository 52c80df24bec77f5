package steady.ecs.core.check.surroundings;

import java.util.List;
import lombok.Builder;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;

/**
 * An Auto Scaling group, or a single instance, that joins a cluster.
 *
 * @param interfaces one for each subnet in which an instance may be
 * @param role the ARN of the role in the instance profile
 * @param profile where the instance profile is set, or would be
 * @param usesProxy whether the agent's requests go to a proxy, and so not where the routes lead
 * @param movesDynamicPorts whether dynamic host ports are set to come from a range other than the usual one
 * @param instanceTypes the name of each type that an instance may have
 * @param reservedMemory the MiB that the agent keeps from tasks; absent for none
 */
@Builder
public record InstanceGroup(
        Place place,
        List<NetworkInterface> interfaces,
        Fact<Text> role,
        Place profile,
        Answer usesProxy,
        boolean movesDynamicPorts,
        List<Value> instanceTypes,
        Value reservedMemory,
        Size size) {

    /**
     * How many instances there are.
     *
     * @param mayGrow whether something may raise the number, other than managed scaling for the service in question
     */
    public record Size(Value desired, Value maximum, Answer mayGrow) {}
}
