package steady.ecs.core.check.network;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;

/** Whether one thing in a network can connect to another: name resolution, routes, security groups and network ACLs. */
public record Reachability(Network network) {
    /** HTTPS to a host that only the internet leads to. It may have an IPv6 address. */
    public Path toInternet(NetworkInterface from) {
        return resolvesNames(from)
                .then(new InternetRoutes(network).from(from, "the internet", UnaryOperator.identity()))
                .unless(mayUseIpv6(from, true));
    }

    public Path toService(NetworkInterface from, String service, Text region) {
        return toService(from, service, region, endpoint -> Path.OPEN);
    }

    /**
     * HTTPS to an AWS service. An endpoint that serves the interface takes all its traffic, so the internet is no way
     * around a closed one.
     *
     * @param service the end of an endpoint's service name, such as {@code ecr.api}
     * @param region empty for the network's own
     * @param byPolicy whether an endpoint's policy allows the request
     */
    public Path toService(NetworkInterface from, String service, Text region, Function<VpcEndpoint, Path> byPolicy) {
        Fact<Vpc> vpc = network.vpcOf(from.subnet());
        Members<VpcEndpoint> ofService = vpc.known()
                .map(Vpc::endpoints)
                .orElseGet(() -> Members.unknown(vpc.exists().needs()))
                .filter(endpoint -> endpoint.serves(service, region, network.region()));
        Path internet = new InternetRoutes(network)
                .from(from, service, noWayOut -> withoutEndpoint(noWayOut, from, ofService, service, region));
        Path byEndpoint = Path.anyOf(
                ofService.filter(
                        endpoint -> takesTraffic(endpoint, from, service).isOpen()),
                endpoint -> toEndpoint(from, endpoint, service).then(byPolicy.apply(endpoint)),
                internet);
        // An endpoint that is not known can only be meant to work, so it leaves an open way by the internet open.
        Path path = ofService.all().isEmpty() && internet.isOpen().isYes() ? internet : byEndpoint;
        Path outOfGroups = new Filters(network)
                .leaving(
                        from,
                        Peer.unknown(
                                service,
                                Answer.unknown("the address of " + service),
                                "0.0.0.0/0, or to an endpoint for " + service),
                        Ports.HTTPS,
                        Ports.EPHEMERAL,
                        Answer.NO);
        return resolvesNames(from)
                .then(path)
                .unless(vpc.matches(Vpc::hasOwnDns))
                .then(outOfGroups.isOpen().isNo() ? outOfGroups : Path.OPEN)
                .unless(mayUseIpv6(from, !service.startsWith("ecr.") && !service.equals("s3")));
    }

    /** A connection within a VPC, whose local route joins all its subnets. */
    public Path between(NetworkInterface from, NetworkInterface to, Ports ports, Ports replyPorts) {
        Filters filters = new Filters(network);
        Answer crossesSubnets = from.subnet().equalTo(to.subnet()).not();
        return filters.entering(to, Peer.at(from, network), ports, replyPorts, crossesSubnets)
                .then(filters.leaving(from, Peer.at(to, network), ports, replyPorts, crossesSubnets));
    }

    /** A connection from something of which only the name is known. The answer says what would tell more. */
    public Path fromUnknown(String name, Answer unknown, NetworkInterface to, Ports ports) {
        return new Filters(network)
                .entering(to, Peer.unknown(name, unknown, name), ports, Ports.UNPRIVILEGED, Answer.NO)
                .then(new Path(unknown, Optional.empty()));
    }

    private Path resolvesNames(NetworkInterface from) {
        return network.vpcOf(from.subnet())
                .known()
                .map(vpc -> Path.openIf(
                                vpc.dnsSupport(),
                                new Obstacle(
                                        vpc.place(),
                                        "VPC " + vpc.place() + " has EnableDnsSupport off, so no name resolves",
                                        "Set EnableDnsSupport: true"))
                        .unless(vpc.hasOwnDns()))
                .orElse(Path.OPEN);
    }

    /** IPv6 is not modelled. ECR and S3 are reached by it only from a subnet that has nothing else. */
    private Answer mayUseIpv6(NetworkInterface from, boolean hostHasIpv6) {
        return network.subnet(from.subnet())
                .known()
                .map(subnet -> subnet.usesIpv6ForIpv4()
                        .or(Answer.of(hostHasIpv6
                                && subnet.routeTable()
                                        .matches(RouteTable::hasIpv6Route)
                                        .isYes()))
                        .and(Answer.unknown("the IPv6 paths from subnet " + subnet.place())))
                .orElse(Answer.NO);
    }

    /** Whether the endpoint gets the interface's traffic for the service. The obstacle says why it is passed over. */
    private Path takesTraffic(VpcEndpoint endpoint, NetworkInterface from, String service) {
        Path byRoute = Path.through(
                network.subnet(from.subnet()).flatMap(Subnet::routeTable),
                table -> Path.openIf(
                        endpoint.routeTables().anyItem(id -> id.text().equalTo(table.id())),
                        new Obstacle(
                                endpoint.place(),
                                "Gateway endpoint " + endpoint.place() + " for " + service + " is not in "
                                        + table.name().replaceFirst(",$", ""),
                                "Add the subnets' route table to its RouteTableIds")));
        Obstacle noPrivateDns = new Obstacle(
                endpoint.place(),
                "Endpoint " + endpoint.place() + " for " + service + " has private DNS off, so nothing uses it",
                "Set PrivateDnsEnabled: true");
        Path byName = service.equals("s3")
                ? Path.unknown("which names resolve to the S3 interface endpoint " + endpoint.place())
                : Path.openIf(endpoint.hasPrivateDns(), noPrivateDns)
                        .then(Path.through(network.vpcOf(from.subnet()), Vpc::resolvesPrivateNames));
        return Path.choose(endpoint.isGateway(), byRoute, byName);
    }

    /** A gateway endpoint leads to the service's public addresses, and an interface endpoint has its own. */
    private Path toEndpoint(NetworkInterface from, VpcEndpoint endpoint, String service) {
        Peer publicAddresses = Peer.withPublicAddress(
                service + ", whose addresses are public even behind a gateway endpoint", network.vpcOf(from.subnet()));
        return Path.choose(
                endpoint.isGateway(),
                new Filters(network).leaving(from, publicAddresses, Ports.HTTPS, Ports.EPHEMERAL, Answer.YES),
                Path.anyOf(
                        Members.of(endpoint.interfaces()),
                        to -> between(from, to, Ports.HTTPS, Ports.EPHEMERAL),
                        Path.blocked(new Obstacle(
                                endpoint.place(),
                                "Endpoint " + endpoint.place() + " is in no subnet",
                                "Give it SubnetIds"))));
    }

    /** If an endpoint for the service is there but passed over, that is the thing to fix. */
    private Obstacle withoutEndpoint(
            Obstacle noWayOut, NetworkInterface from, Members<VpcEndpoint> ofService, String service, Text region) {
        boolean mayBeLocal =
                region.equals(Text.EMPTY) || !region.equalTo(network.region()).isNo();
        String lack = mayBeLocal
                ? ", and the VPC has no endpoint for " + service
                : ", and " + service + " in " + region + " is beyond the VPC's endpoints";
        return ofService.certain().stream()
                .flatMap(endpoint -> takesTraffic(endpoint, from, service).obstacle().stream())
                .findFirst()
                .orElseGet(() -> new Obstacle(
                        noWayOut.place(),
                        noWayOut.problem() + lack,
                        noWayOut.fix() + (mayBeLocal ? ", or add an endpoint for " + service : "")));
    }
}
