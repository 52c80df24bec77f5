package steady.ecs.core.check.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.ConnectivityType;
import software.amazon.awssdk.services.ec2.model.NatGatewayState;
import software.amazon.awssdk.services.ec2.model.Route;
import software.amazon.awssdk.services.ec2.model.RouteState;
import software.amazon.awssdk.services.ec2.model.RouteTableAssociation;
import software.amazon.awssdk.services.ec2.model.VpcEndpointType;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.InternetGateway;
import steady.ecs.core.check.network.NatGateway;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.RouteTable;
import steady.ecs.core.check.network.VpcEndpoint;

/** The route tables, gateways and endpoints of some VPCs. */
record LiveRoutes(
        List<software.amazon.awssdk.services.ec2.model.RouteTable> tables,
        Map<Text, NatGateway> natGateways,
        List<software.amazon.awssdk.services.ec2.model.VpcEndpoint> endpoints) {
    static final LiveRoutes UNREAD = new LiveRoutes(List.of(), Map.of(), List.of());

    /** A NAT gateway that is not available is left unknown. Once it is gone, its routes are blackholes. */
    static LiveRoutes read(Ec2Reads ec2, List<String> vpcs) {
        var tables = ec2.routeTables(vpcs);
        Map<Text, NatGateway> gateways = new HashMap<>();
        if (tables.stream().flatMap(table -> table.routes().stream()).anyMatch(route -> route.natGatewayId() != null)) {
            ec2.natGateways(vpcs).stream()
                    .filter(gateway -> gateway.state() == NatGatewayState.AVAILABLE && gateway.subnetId() != null)
                    .forEach(gateway -> gateways.put(
                            new Text(gateway.natGatewayId()),
                            new NatGateway(
                                    Ec2Reads.placeOf(gateway.natGatewayId(), gateway.tags()),
                                    new Text(gateway.subnetId()),
                                    Answer.of(gateway.connectivityType() != ConnectivityType.PRIVATE))));
        }
        return new LiveRoutes(
                tables,
                gateways,
                ec2.endpoints(vpcs).stream()
                        .filter(endpoint -> !String.valueOf(endpoint.stateAsString())
                                .matches("(?i)delet.*|rejected|failed|expired"))
                        .toList());
    }

    /** A subnet without a table of its own uses the VPC's main one. */
    Fact<RouteTable> tableOf(String subnet, String vpc) {
        return tableWith(vpc, association -> subnet.equals(association.subnetId()))
                .or(() -> tableWith(vpc, association -> Boolean.TRUE.equals(association.main())))
                .orElseGet(() -> new Fact.Unknown<>("the route table of subnet " + subnet));
    }

    /** A route to a gateway that is not attached is a blackhole, so each of the others shows an attachment. */
    Map<Text, InternetGateway> internetGateways() {
        Map<Text, InternetGateway> gateways = new HashMap<>();
        tables.forEach(table -> table.routes().stream()
                .map(route -> String.valueOf(route.gatewayId()))
                .filter(id -> id.startsWith("igw-"))
                .forEach(id -> gateways.put(
                        new Text(id),
                        new InternetGateway(Place.inAws(id), Members.of(List.of(new Text(table.vpcId())))))));
        return gateways;
    }

    Members<VpcEndpoint> endpointsOf(String vpc) {
        return Members.of(endpoints)
                .filter(endpoint -> Answer.of(vpc.equals(endpoint.vpcId())))
                .filter(endpoint -> "available".equalsIgnoreCase(endpoint.stateAsString())
                        ? Answer.YES
                        : Answer.unknown("whether endpoint " + endpoint.vpcEndpointId() + " will be available"))
                .map(LiveRoutes::endpointOf);
    }

    List<NetworkInterface> endpointInterfaces() {
        return endpoints.stream()
                .flatMap(endpoint -> interfacesOf(endpoint).stream())
                .toList();
    }

    /**
     * Whether a private hosted zone or a resolver, which are not read, could send AWS's names to an endpoint: one in
     * another network that this VPC is joined to, or one of its own that has private DNS off.
     */
    boolean mayReachOtherEndpoints(String vpc) {
        boolean isJoined = tables.stream()
                .filter(table -> vpc.equals(table.vpcId()))
                .flatMap(table -> table.routes().stream())
                .anyMatch(route -> !isImplied(route) && !targetOf(route).matches("(nat|igw|eigw)-.*"));
        return isJoined
                || endpoints.stream()
                        .anyMatch(endpoint -> vpc.equals(endpoint.vpcId())
                                && endpoint.vpcEndpointType() == VpcEndpointType.INTERFACE
                                && !Boolean.TRUE.equals(endpoint.privateDnsEnabled())
                                && !endpoint.serviceName().contains(".vpce."));
    }

    private Optional<Fact<RouteTable>> tableWith(String vpc, Predicate<RouteTableAssociation> association) {
        return tables.stream()
                .filter(table -> vpc.equals(table.vpcId())
                        && table.associations().stream().anyMatch(association))
                .findFirst()
                .map(table -> {
                    Place place = Ec2Reads.placeOf(table.routeTableId(), table.tags());
                    return new Fact.Known<>(new RouteTable(
                            place,
                            new Text(table.routeTableId()),
                            false,
                            Members.of(table.routes().stream()
                                    .filter(route -> !isImplied(route))
                                    .map(route -> routeOf(route, place))
                                    .toList())));
                });
    }

    /** The model has no local route, and takes a gateway endpoint's route from the endpoint. */
    private static boolean isImplied(Route route) {
        return targetOf(route).equals("local")
                || (route.destinationPrefixListId() != null && targetOf(route).startsWith("vpce-"));
    }

    /** Empty for a route to a transit gateway, a peering connection, an instance or the like. */
    private static String targetOf(Route route) {
        return Stream.of(route.natGatewayId(), route.gatewayId(), route.egressOnlyInternetGatewayId())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    private static RouteTable.Route routeOf(Route route, Place table) {
        Value settings = SdkValues.of(route, table);
        return new RouteTable.Route(
                table,
                settings.get(route.destinationCidrBlock() == null ? "DestinationPrefixListId" : "DestinationCidrBlock"),
                settings.get("GatewayId"),
                settings.get("NatGatewayId"),
                route.state() == RouteState.BLACKHOLE);
    }

    private static VpcEndpoint endpointOf(software.amazon.awssdk.services.ec2.model.VpcEndpoint endpoint) {
        Place place = Ec2Reads.placeOf(endpoint.vpcEndpointId(), endpoint.tags());
        // EC2 gives every endpoint a service Region, and the model only one that leads to another Region.
        boolean isLocal = endpoint.serviceRegion() == null
                || endpoint.serviceName().contains("." + endpoint.serviceRegion() + ".");
        return new VpcEndpoint(
                place,
                new Text(endpoint.serviceName()),
                SdkValues.of(isLocal ? null : endpoint.serviceRegion(), place),
                Answer.of(endpoint.vpcEndpointType() == VpcEndpointType.GATEWAY),
                Answer.of(Boolean.TRUE.equals(endpoint.privateDnsEnabled())),
                interfacesOf(endpoint),
                SdkValues.of(endpoint.routeTableIds(), place),
                SdkValues.ofJson(endpoint.policyDocument(), place));
    }

    private static List<NetworkInterface> interfacesOf(software.amazon.awssdk.services.ec2.model.VpcEndpoint endpoint) {
        Place place = Ec2Reads.placeOf(endpoint.vpcEndpointId(), endpoint.tags());
        List<Text> groups = endpoint.groups().stream()
                .map(group -> new Text(group.groupId()))
                .toList();
        return NetworkInterface.inEach(SdkValues.of(endpoint.subnetIds(), place), groups, Answer.NO, place);
    }
}
