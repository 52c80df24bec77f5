package steady.ecs.cli.surroundings;

import java.util.List;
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
        Referrers attachments =
                resources.referrers(INTERNET_GATEWAY, "AWS::EC2::VPCGatewayAttachment", "InternetGatewayId");
        return new Network(
                Text.EMPTY,
                resources.byRef(VPC, new VpcReader(resources)::read),
                resources.byRef(SUBNET, new SubnetReader(resources)::read),
                new SecurityGroupReader(resources).readAll(),
                resources.byRef("AWS::EC2::NatGateway", NetworkReader::natGateway),
                resources.byRef(
                        INTERNET_GATEWAY,
                        gateway -> new InternetGateway(
                                gateway.place(),
                                attachments
                                        .of(gateway)
                                        .map(each ->
                                                each.properties().get("VpcId").text()))));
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
