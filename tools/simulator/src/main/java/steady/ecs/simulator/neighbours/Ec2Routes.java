package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.Json;

/** Route tables, NAT gateways and endpoints as EC2 shows them. */
record Ec2Routes(OtherResources resources) {
    private static final String ENDPOINT = "EC2::VPCEndpoint";

    /** Each VPC comes with a main table. */
    Stream<ObjectNode> tables() {
        Stream<ObjectNode> declared = resources
                .ofType("EC2::RouteTable")
                .map(table -> table(
                        Ec2.identified(table, "routeTableId"),
                        table.text("VpcId"),
                        resources
                                .naming(table.id(), "EC2::SubnetRouteTableAssociation", "RouteTableId")
                                .map(association -> Json.object()
                                        .put("subnetId", association.text("SubnetId"))
                                        .put("main", false))));
        return Stream.concat(
                declared,
                resources
                        .ofType("EC2::VPC")
                        .map(vpc -> table(
                                Json.object().put("routeTableId", Ec2.madeUpId("rtb", vpc.id())),
                                vpc.id(),
                                Stream.of(Json.object().put("main", true)))));
    }

    Stream<ObjectNode> natGateways() {
        return resources
                .ofType("EC2::NatGateway")
                .map(gateway -> Ec2.rename(
                        gateway.properties(),
                        Ec2.identified(gateway, "natGatewayId")
                                .put("state", "available")
                                .put("connectivityType", "public")
                                .put(
                                        "vpcId",
                                        resources
                                                .find("EC2::Subnet", gateway.text("SubnetId"))
                                                .orElse(gateway)
                                                .text("VpcId")),
                        "SubnetId",
                        "ConnectivityType"));
    }

    Stream<ObjectNode> endpoints() {
        return resources.ofType(ENDPOINT).map(endpoint -> {
            ObjectNode view = Ec2.identified(endpoint, "vpcEndpointId")
                    .put("state", "available")
                    .put("vpcEndpointType", "Gateway")
                    .put("privateDnsEnabled", false);
            view.set("routeTableIdSet", Json.textArray(endpoint.texts("RouteTableIds")));
            view.set("subnetIdSet", Json.textArray(endpoint.texts("SubnetIds")));
            view.set("groupSet", Ec2.groupIds(endpoint.texts("SecurityGroupIds")));
            Optional.ofNullable(endpoint.properties().get("PolicyDocument"))
                    .ifPresent(policy -> view.put("policyDocument", OtherResources.document(policy)));
            return Ec2.rename(
                    endpoint.properties(),
                    view,
                    "VpcId",
                    "ServiceName",
                    "ServiceRegion",
                    "VpcEndpointType",
                    "PrivateDnsEnabled");
        });
    }

    private ObjectNode table(ObjectNode view, String vpc, Stream<ObjectNode> associations) {
        String id = Json.string(view, "routeTableId");
        Stream<ObjectNode> local = resources.find("EC2::VPC", vpc).stream()
                .map(known -> active().put("destinationCidrBlock", known.text("CidrBlock"))
                        .put("gatewayId", "local"));
        Stream<ObjectNode> toEndpoints = resources
                .naming(id, ENDPOINT, "RouteTableIds")
                .map(endpoint -> active().put("destinationPrefixListId", "pl-63a5400a")
                        .put("gatewayId", Ec2.madeUpId("vpce", endpoint.id())));
        view.set(
                "routeSet",
                Json.array(Stream.of(
                                local,
                                toEndpoints,
                                resources
                                        .naming(id, "EC2::Route", "RouteTableId")
                                        .map(this::route))
                        .flatMap(Function.identity())));
        return view.put("vpcId", vpc).set("associationSet", Json.array(associations));
    }

    private ObjectNode route(OtherResource route) {
        String nat = route.text("NatGatewayId");
        String gateway = route.text("GatewayId");
        boolean targetIsGone =
                (!nat.isEmpty() && resources.find("EC2::NatGateway", nat).isEmpty())
                        || (gateway.startsWith("igw-")
                                && resources
                                        .naming(gateway, "EC2::VPCGatewayAttachment", "InternetGatewayId")
                                        .findAny()
                                        .isEmpty());
        return Ec2.rename(
                route.properties(),
                targetIsGone ? Json.object().put("state", "blackhole") : active(),
                "DestinationCidrBlock",
                "DestinationIpv6CidrBlock",
                "DestinationPrefixListId",
                "GatewayId",
                "NatGatewayId",
                "EgressOnlyInternetGatewayId",
                "TransitGatewayId",
                "VpcPeeringConnectionId",
                "InstanceId",
                "NetworkInterfaceId");
    }

    private static ObjectNode active() {
        return Json.object().put("state", "active");
    }
}
