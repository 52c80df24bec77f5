package steady.ecs.core.check.network;

import java.util.function.UnaryOperator;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.network.RouteTable.Route;

/** Whether an interface can make an HTTPS connection to a public IPv4 address. */
record InternetRoutes(Network network) {
    /**
     * @param destination what a message calls it
     * @param noWayOut gives the obstacle to report, from the one that says that the interface has no way out
     */
    Path from(NetworkInterface from, String destination, UnaryOperator<Obstacle> noWayOut) {
        Peer peer = Peer.withPublicAddress(destination, network.vpcOf(from.subnet()));
        Path route = Path.through(
                network.subnet(from.subnet()),
                subnet -> Path.through(subnet.routeTable(), table -> {
                    Obstacle noRoute = new Obstacle(
                            table.place(),
                            table.name() + " has no route out (0.0.0.0/0)",
                            table.isMain()
                                    ? "Associate the subnet with a route table that has a route to a NAT gateway"
                                    : "Add a route to a NAT gateway");
                    return table.toPublicAddress(
                            each -> each.natGateway().isAbsent()
                                    ? viaInternetGateway(each, subnet)
                                            .then(publicAddress(from, each).mapObstacle(noWayOut))
                                    : viaNatGateway(each, from, peer),
                            Path.blocked(noWayOut.apply(noRoute)));
                }));
        return route.then(new Filters(network).leaving(from, peer, Ports.HTTPS, Ports.EPHEMERAL, Answer.YES));
    }

    /** Unknown for a route to anything else, since its far side is not modelled. */
    private Path viaInternetGateway(Route route, Subnet subnet) {
        if (route.gateway().isAbsent()) {
            return Path.unknown("where route " + route.place() + " leads");
        }
        return Path.through(
                network.internetGateway(route.gateway().text()),
                gateway -> Path.openIf(
                        gateway.vpcs().anyMatch(subnet.vpc()::equalTo),
                        new Obstacle(
                                gateway.place(),
                                "Internet gateway " + gateway.place() + " is not attached to the VPC",
                                "Attach it with a VPCGatewayAttachment")));
    }

    private Path publicAddress(NetworkInterface from, Route route) {
        Obstacle obstacle = new Obstacle(
                from.place(),
                from.place() + " has no public IP address, which its route to an internet gateway needs",
                "Use subnets with a NAT gateway, or set AssignPublicIp: ENABLED (for instances, AssociatePublicIpAddress)");
        return Path.openIf(from.hasPublicAddress().or(isToInternetGateway(route).not()), obstacle);
    }

    private Answer isToInternetGateway(Route route) {
        Text id = route.gateway().text();
        return Answer.of(network.internetGateways().containsKey(id)).or(id.matches(new Text("igw-*")));
    }

    private Path viaNatGateway(Route route, NetworkInterface from, Peer destination) {
        return Path.through(network.natGateway(route.natGateway().text()), nat -> {
            NetworkInterface location =
                    new NetworkInterface(nat.place(), nat.subnet(), NetworkInterface.UNFILTERED, nat.isPublic());
            Filters filters = new Filters(network);
            Answer crossesSubnets = from.subnet().equalTo(nat.subnet()).not();
            return Path.through(network.subnet(nat.subnet()), subnet -> outOf(nat, subnet))
                    .then(filters.entering(
                            location, Peer.at(from, network), Ports.HTTPS, Ports.EPHEMERAL, crossesSubnets))
                    .then(filters.leaving(location, destination, Ports.HTTPS, Ports.UNPRIVILEGED, Answer.YES));
        });
    }

    private Path outOf(NatGateway nat, Subnet subnet) {
        Path notPublic = Path.blocked(new Obstacle(
                nat.place(),
                "NAT gateway " + nat.place() + " is in subnet " + subnet.place()
                        + ", which has no route to an internet gateway",
                "Put it in a public subnet, or give that subnet a route for 0.0.0.0/0 to an internet gateway"));
        Obstacle isPrivate = new Obstacle(
                nat.place(),
                "NAT gateway " + nat.place() + " is private, so it cannot use an internet gateway",
                "Make it public, with an Elastic IP");
        return Path.through(
                subnet.routeTable(),
                table -> table.toPublicAddress(
                        route -> route.natGateway().isAbsent()
                                ? viaInternetGateway(route, subnet)
                                        .then(Path.openIf(
                                                nat.isPublic()
                                                        .or(isToInternetGateway(route)
                                                                .not()),
                                                isPrivate))
                                : notPublic.unless(leadsToAnother(route, nat)),
                        notPublic));
    }

    /** A route from a NAT gateway's subnet back to that gateway is a loop. One to another gateway is not followed. */
    private Answer leadsToAnother(Route route, NatGateway nat) {
        return network.natGateway(route.natGateway().text())
                .matches(next ->
                        next.equals(nat) ? Answer.NO : Answer.unknown("where route " + route.place() + " leads"));
    }
}
