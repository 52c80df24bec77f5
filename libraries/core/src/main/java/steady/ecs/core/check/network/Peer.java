package steady.ecs.core.check.network;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;

/**
 * The other end of a connection, as a security group's rule or a network ACL's entry sees it.
 *
 * @param isInBlock whether its address is in a CIDR block
 * @param isInGroup whether it has the security group with an id
 * @param suggestion what a rule should name to match it
 */
record Peer(String name, Function<Text, Answer> isInBlock, Function<Text, Answer> isInGroup, String suggestion) {
    /** Something of which nothing is known. Only the lack of any rule for the port is sure to stop it. */
    static Peer unknown(String name, Answer unknown, String suggestion) {
        return new Peer(name, cidr -> isEverything(cidr).or(unknown), group -> unknown, suggestion);
    }

    /** A host with a public address, as seen from a VPC. */
    static Peer withPublicAddress(String name, Fact<Vpc> vpc) {
        return new Peer(name, cidr -> holdsPublicAddresses(cidr, name, vpc), group -> Answer.NO, "0.0.0.0/0");
    }

    static Peer at(NetworkInterface location, Network network) {
        Fact<Subnet> subnet = network.subnet(location.subnet());
        List<Text> groups = network.groupIdsOf(location);
        String suggestion = groups.isEmpty()
                ? "the CIDR blocks of the subnets of " + location.place()
                : network.securityGroup(groups.get(0))
                        .known()
                        .map(SecurityGroup::name)
                        .orElse("security group " + groups.get(0));
        return new Peer(
                location.place().resource(),
                cidr -> isEverything(cidr).or(subnet.matches(known -> isIn(known, cidr, network))),
                group -> Answer.any(groups, group::equalTo),
                suggestion);
    }

    private static Answer isEverything(Text cidr) {
        return Answer.of(AddressRange.of(cidr).equals(Optional.of(AddressRange.EVERYTHING)));
    }

    private static Answer holdsPublicAddresses(Text cidr, String name, Fact<Vpc> vpc) {
        Optional<AddressRange> block = AddressRange.of(cidr);
        if (block.isEmpty()) {
            boolean isTheVpcs = vpc.known().stream()
                    .anyMatch(known -> known.blocks().certain().contains(cidr));
            return isTheVpcs ? Answer.NO : Answer.unknown(cidr.needs());
        }
        if (block.get().equals(AddressRange.EVERYTHING)) {
            return Answer.YES;
        }
        return AddressRange.NOT_PUBLIC.stream().anyMatch(range -> range.contains(block.get()))
                ? Answer.NO
                : Answer.unknown("the address of " + name);
    }

    /** A subnet whose own block is unknown is still somewhere in its VPC's. */
    private static Answer isIn(Subnet subnet, Text cidr, Network network) {
        Answer own = isWithin(subnet.block(), cidr, subnet);
        Fact<Vpc> vpc = network.vpc(subnet.vpc());
        Answer holdsTheVpc = vpc.matches(known -> known.blocks().allMatch(block -> isWithin(block, cidr, subnet)));
        Answer meetsTheVpc = vpc.matches(known -> known.blocks().anyMatch(block -> isWithin(block, cidr, subnet)));
        return own.isUnknown() ? holdsTheVpc.or(meetsTheVpc.and(own)) : own;
    }

    private static Answer isWithin(Text inner, Text outer, Subnet subnet) {
        Optional<AddressRange> small = AddressRange.of(inner);
        Optional<AddressRange> large = AddressRange.of(outer);
        if (small.isEmpty() || large.isEmpty()) {
            return inner.equals(outer)
                    ? Answer.YES
                    : Answer.unknown(new Text(inner.encoded() + outer.encoded()).needs());
        }
        if (large.get().contains(small.get()) || !large.get().overlaps(small.get())) {
            return Answer.of(large.get().contains(small.get()));
        }
        return Answer.unknown("the address that is picked in subnet " + subnet.place());
    }
}
