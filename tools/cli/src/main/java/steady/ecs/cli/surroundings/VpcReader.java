package steady.ecs.cli.surroundings;

import java.util.List;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.Vpc;
import steady.ecs.core.check.network.VpcEndpoint;

/** Reads a VPC, with its DNS settings and its endpoints. */
final class VpcReader {
    private final Referrers endpoints;
    private final Referrers blocks;
    private final Referrers hostedZones;
    private final List<Referrers> resolvers;

    VpcReader(DeclaredResources resources) {
        endpoints = resources.referrers(NetworkReader.VPC, "AWS::EC2::VPCEndpoint", "VpcId");
        blocks = resources.referrers(NetworkReader.VPC, "AWS::EC2::VPCCidrBlock", "VpcId");
        hostedZones = resources.referrers(
                NetworkReader.VPC,
                "AWS::Route53::HostedZone",
                zone -> Value.list(
                        zone.get("VPCs").items().stream()
                                .map(vpc -> vpc.get("VPCId"))
                                .toList(),
                        zone.place()));
        resolvers = List.of(
                resources.referrers(NetworkReader.VPC, "AWS::Route53Resolver::ResolverRuleAssociation", "VPCId"),
                resources.referrers(NetworkReader.VPC, "AWS::Route53Profiles::ProfileAssociation", "ResourceId"),
                resources.referrers(NetworkReader.VPC, "AWS::EC2::VPCDHCPOptionsAssociation", "VpcId"));
    }

    Vpc read(DeclaredResource vpc) {
        Value settings = vpc.properties();
        Members<Text> addresses = Members.of(List.of(vpc))
                .plus(blocks.of(vpc).filter(block -> Answer.of(isIpv4(block.properties()))))
                .map(VpcReader::blockOf);
        return new Vpc(
                vpc.place(),
                addresses,
                settings.get("EnableDnsSupport").isTrue(true),
                settings.get("EnableDnsHostnames").isTrue(false),
                hasOwnDns(vpc),
                endpoints.of(vpc).map(VpcReader::endpoint),
                vpc.attribute("DefaultSecurityGroup"));
    }

    /** It is unknown if IPAM allocates it. */
    static Text blockOf(DeclaredResource resource) {
        return resource.attribute("CidrBlock");
    }

    private static boolean isIpv4(Value block) {
        return !block.get("CidrBlock").isAbsent()
                || !block.get("Ipv4IpamPoolId").isAbsent();
    }

    private Answer hasOwnDns(DeclaredResource vpc) {
        Answer hasZoneForAws = hostedZones
                .of(vpc)
                .anyMatch(zone -> zone.properties().get("Name").text().matches(new Text("*amazonaws.com*")));
        Answer hasResolver =
                Answer.any(resolvers, resolver -> resolver.of(vpc).isEmpty().not());
        return hasZoneForAws.or(hasResolver).and(Answer.unknown("what AWS's names resolve to in VPC " + vpc));
    }

    private static VpcEndpoint endpoint(DeclaredResource endpoint) {
        Value settings = endpoint.properties();
        return new VpcEndpoint(
                endpoint.place(),
                settings.get("ServiceName").text(),
                settings.get("ServiceRegion"),
                settings.get("VpcEndpointType").or("Gateway").is("Gateway"),
                settings.get("PrivateDnsEnabled").isTrue(false),
                NetworkInterface.inEach(
                        settings.get("SubnetIds"),
                        NetworkInterface.ids(settings.get("SecurityGroupIds")),
                        Answer.NO,
                        endpoint.place()),
                settings.get("RouteTableIds"),
                settings.get("PolicyDocument"));
    }
}
