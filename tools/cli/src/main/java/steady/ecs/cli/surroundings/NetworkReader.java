package steady.ecs.cli.surroundings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.InternetGateway;
import steady.ecs.core.check.network.NatGateway;
import steady.ecs.core.check.network.Network;

/** Reads the VPCs that templates declare, and what is in them. */
final class NetworkReader {
    static final String VPC = "AWS::EC2::VPC";
    static final String SUBNET = "AWS::EC2::Subnet";
    private static final String INTERNET_GATEWAY = "AWS::EC2::InternetGateway";

    private NetworkReader() {}

    static Network read(DeclaredResources resources) {
        Function<DeclaredResource, Members<DeclaredResource>> attachments =
                resources.referrers(INTERNET_GATEWAY, "AWS::EC2::VPCGatewayAttachment", "InternetGatewayId");
        return new Network(
                Text.EMPTY,
                byId(resources.ofType(VPC), new VpcReader(resources)::read),
                byId(resources.ofType(SUBNET), new SubnetReader(resources)::read),
                new SecurityGroupReader(resources).readAll(),
                byId(resources.ofType("AWS::EC2::NatGateway"), NetworkReader::natGateway),
                byId(
                        resources.ofType(INTERNET_GATEWAY),
                        gateway -> new InternetGateway(
                                gateway.place(),
                                attachments
                                        .apply(gateway)
                                        .map(each ->
                                                each.properties().get("VpcId").text()))));
    }

    static <T> Map<Text, T> byId(List<DeclaredResource> resources, Function<DeclaredResource, T> read) {
        Map<Text, T> byId = new HashMap<>();
        resources.forEach(resource -> byId.put(resource.ref(), read.apply(resource)));
        return byId;
    }

    private static NatGateway natGateway(DeclaredResource gateway) {
        Value subnet = gateway.properties().get("SubnetId");
        Text regional = Text.unknown("regional", "", List.of("the routes of regional NAT gateway " + gateway));
        return new NatGateway(
                gateway.place(),
                subnet.isAbsent() ? regional : subnet.text(),
                gateway.properties().get("ConnectivityType").or("public").is("public"));
    }
}
