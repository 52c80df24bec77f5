package steady.ecs.core.check.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.VpcAttributeName;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.network.Network;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.Subnet;
import steady.ecs.core.check.network.Vpc;
import steady.ecs.core.check.network.Zone;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.check.surroundings.TaskInterfaces;

/** Reads the VPCs around a service. If any read fails the whole network is unknown, since a part could prove too much. */
record LiveNetwork(AwsCalls aws) {
    private static final Answer UNREAD = Answer.unknown("the VPC's DNS settings");

    /** With routes, endpoints and DNS, for the connections that start a task and those to the other interfaces. */
    Surroundings withWaysOut(Surroundings service, List<NetworkInterface> others) {
        List<NetworkInterface> callers =
                TaskInterfaces.of(service).forStartingTasks().certain();
        return callers.isEmpty() ? service : read(service, concat(callers, others), true);
    }

    /** With just the security groups and network ACLs between these interfaces. */
    Surroundings withFilters(Surroundings service, List<NetworkInterface> interfaces) {
        return read(service, interfaces, false);
    }

    private Surroundings read(Surroundings service, List<NetworkInterface> interfaces, boolean withWaysOut) {
        return aws.optional(() -> network(service, interfaces, withWaysOut))
                .map(network -> service.toBuilder().network(network).build())
                .orElse(service);
    }

    private Network network(Surroundings service, List<NetworkInterface> interfaces, boolean withWaysOut) {
        Ec2Reads ec2 = new Ec2Reads(aws);
        List<String> subnetIds = known(interfaces.stream().map(NetworkInterface::subnet));
        // The owner of a shared subnet has endpoints and gateways that this account is not shown.
        var named = subnetIds.isEmpty()
                ? List.<software.amazon.awssdk.services.ec2.model.Subnet>of()
                : ec2.subnets("subnet-id", subnetIds).stream()
                        .filter(subnet -> subnet.ownerId() == null
                                || service.account().is(subnet.ownerId()).isYes())
                        .toList();
        List<String> vpcIds =
                named.stream().map(subnet -> subnet.vpcId()).distinct().toList();
        if (vpcIds.isEmpty()) {
            return Network.UNKNOWN;
        }
        LiveRoutes routes = withWaysOut ? LiveRoutes.read(ec2, vpcIds) : LiveRoutes.UNREAD;
        LiveFilters filters = LiveFilters.read(ec2, vpcIds, concat(interfaces, routes.endpointInterfaces()));

        Map<Text, Subnet> subnets = new HashMap<>();
        for (var subnet : withWaysOut ? ec2.subnets("vpc-id", vpcIds) : named) {
            subnets.put(
                    new Text(subnet.subnetId()),
                    new Subnet(
                            Ec2Reads.placeOf(subnet.subnetId(), subnet.tags()),
                            new Text(subnet.vpcId()),
                            new Text(Objects.requireNonNullElse(subnet.cidrBlock(), "")),
                            new Zone(Zone.Form.NAME, new Text(subnet.availabilityZone())),
                            routes.tableOf(subnet.subnetId(), subnet.vpcId()),
                            filters.aclOf(subnet.subnetId()),
                            Answer.of(Boolean.TRUE.equals(subnet.ipv6Native())
                                    || Boolean.TRUE.equals(subnet.enableDns64()))));
        }
        Map<Text, Vpc> vpcs = new HashMap<>();
        for (String id : vpcIds) {
            Answer dnsSupport = withWaysOut ? Answer.of(ec2.isOn(id, VpcAttributeName.ENABLE_DNS_SUPPORT)) : UNREAD;
            boolean mayHaveOwnDns = !dnsSupport.isYes() || routes.mayReachOtherEndpoints(id);
            vpcs.put(
                    new Text(id),
                    new Vpc(
                            Place.inAws(id),
                            Members.unknown(List.of("the blocks of VPC " + id)),
                            dnsSupport,
                            withWaysOut ? Answer.of(ec2.isOn(id, VpcAttributeName.ENABLE_DNS_HOSTNAMES)) : UNREAD,
                            mayHaveOwnDns ? Answer.unknown("what AWS's names resolve to in VPC " + id) : Answer.NO,
                            routes.endpointsOf(id),
                            filters.defaultGroupOf(id)));
        }
        return new Network(
                service.region(),
                vpcs,
                subnets,
                filters.securityGroups(),
                routes.natGateways(),
                routes.internetGateways());
    }

    /** The distinct ids among these that are known and not empty. */
    static List<String> known(Stream<Text> ids) {
        return ids.flatMap(id -> id.known().stream())
                .filter(id -> !id.isEmpty())
                .distinct()
                .toList();
    }

    /** An interface as EC2 describes it. */
    static NetworkInterface interfaceOf(
            software.amazon.awssdk.services.ec2.model.NetworkInterface described, Place place) {
        return new NetworkInterface(
                place,
                new Text(described.subnetId()),
                described.groups().stream()
                        .map(group -> new Text(group.groupId()))
                        .toList(),
                Answer.of(described.association() != null));
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
