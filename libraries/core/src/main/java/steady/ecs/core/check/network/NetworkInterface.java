package steady.ecs.core.check.network;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * Where a task, an instance, a load balancer, an endpoint or a mount target is in the network, in one subnet.
 *
 * @param place where its public address would be set
 * @param securityGroups their ids; empty for the VPC's default group
 */
public record NetworkInterface(Place place, Text subnet, List<Text> securityGroups, Answer hasPublicAddress) {
    /** The groups of something that has none, not even the default: a NAT gateway, or some Network Load Balancers. */
    public static final List<Text> UNFILTERED = List.of(Text.EMPTY);

    /** One for each subnet in a list. */
    public static List<NetworkInterface> inEach(
            Value subnets, List<Text> groups, Answer hasPublicAddress, Place place) {
        return subnets.items().stream()
                .map(subnet -> new NetworkInterface(place, subnet.text(), groups, hasPublicAddress))
                .toList();
    }

    public static List<Text> ids(Value list) {
        return list.items().stream().map(Value::text).toList();
    }
}
