package steady.ecs.core.check.network;

import java.util.List;
import java.util.Map;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;

/**
 * VPCs and what is in them, each by its id. Whatever a map lacks is unknown.
 *
 * @param region the one that they are in
 */
public record Network(
        Text region,
        Map<Text, Vpc> vpcs,
        Map<Text, Subnet> subnets,
        Map<Text, SecurityGroup> securityGroups,
        Map<Text, NatGateway> natGateways,
        Map<Text, InternetGateway> internetGateways) {
    public static final Network UNKNOWN = new Network(Text.EMPTY, Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

    public Network inRegion(Text other) {
        return new Network(other, vpcs, subnets, securityGroups, natGateways, internetGateways);
    }

    public Fact<Vpc> vpc(Text id) {
        return find(vpcs, id, "VPC");
    }

    public Fact<Subnet> subnet(Text id) {
        return find(subnets, id, "subnet");
    }

    public Fact<Vpc> vpcOf(Text subnet) {
        return subnet(subnet).flatMap(known -> vpc(known.vpc()));
    }

    /** A subnet that is unknown is still in the same zone as itself. */
    public Zone zoneOf(Text subnet) {
        return subnet(subnet).known().map(Subnet::zone).orElseGet(() -> {
            List<String> needs = subnet(subnet).exists().needs();
            return new Zone(Zone.Form.NAME, Text.unknown("zone of " + subnet.encoded(), "its zone", needs));
        });
    }

    /** What a message calls a subnet. */
    public String nameOf(Text subnet) {
        return subnet(subnet).known().map(known -> known.place().resource()).orElse(subnet.toString());
    }

    Fact<SecurityGroup> securityGroup(Text id) {
        return find(securityGroups, id, "security group");
    }

    Fact<NatGateway> natGateway(Text id) {
        return find(natGateways, id, "NAT gateway");
    }

    Fact<InternetGateway> internetGateway(Text id) {
        return find(internetGateways, id, "gateway");
    }

    /** Empty only for an interface that no group filters. */
    List<Text> groupIdsOf(NetworkInterface location) {
        if (location.securityGroups().equals(NetworkInterface.UNFILTERED)) {
            return List.of();
        }
        Fact<Vpc> vpc = vpcOf(location.subnet());
        return location.securityGroups().isEmpty()
                ? List.of(vpc.known()
                        .map(Vpc::defaultGroup)
                        .orElseGet(() -> Text.unknown(
                                "default group", "default", vpc.exists().needs())))
                : location.securityGroups();
    }

    private static <T> Fact<T> find(Map<Text, T> all, Text id, String noun) {
        return all.containsKey(id) ? new Fact.Known<>(all.get(id)) : Fact.madeElsewhere(noun, id);
    }
}
