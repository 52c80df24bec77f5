package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.Json;

/** Security groups and network ACLs as EC2 shows them. */
record Ec2TrafficRules(OtherResources resources) {
    private static final String ASSOCIATION = "EC2::SubnetNetworkAclAssociation";
    private static final JsonNode EVERYTHING =
            Json.object().put("IpProtocol", "-1").put("CidrIp", "0.0.0.0/0");

    /** Each VPC comes with a group that admits its own members. */
    Stream<ObjectNode> securityGroups() {
        Stream<ObjectNode> defaults = resources.ofType("EC2::VPC").map(vpc -> {
            String id = vpc.attributes().getOrDefault("DefaultSecurityGroup", Ec2.madeUpId("sg", vpc.id()));
            ObjectNode settings = Json.object().put("VpcId", vpc.id()).put("GroupName", "default");
            settings.putArray("SecurityGroupIngress")
                    .addObject()
                    .put("IpProtocol", "-1")
                    .put("SourceSecurityGroupId", id);
            return securityGroup(new OtherResource("", id, settings, Map.of(), ""));
        });
        return Stream.concat(resources.ofType("EC2::SecurityGroup").map(this::securityGroup), defaults);
    }

    /** Each VPC comes with an ACL that allows everything, for the subnets that have no other. */
    Stream<ObjectNode> networkAcls() {
        Stream<ObjectNode> declared = resources
                .ofType("EC2::NetworkAcl")
                .map(acl -> networkAcl(
                        Ec2.identified(acl, "networkAclId").put("vpcId", acl.text("VpcId")),
                        resources
                                .naming(acl.id(), ASSOCIATION, "NetworkAclId")
                                .map(association -> association.text("SubnetId")),
                        resources
                                .naming(acl.id(), "EC2::NetworkAclEntry", "NetworkAclId")
                                .map(entry -> entry(entry.properties()))));
        return Stream.concat(
                declared,
                resources
                        .ofType("EC2::VPC")
                        .map(vpc -> networkAcl(
                                Json.object()
                                        .put("networkAclId", Ec2.madeUpId("acl", vpc.id()))
                                        .put("vpcId", vpc.id()),
                                resources
                                        .naming(vpc.id(), "EC2::Subnet", "VpcId")
                                        .map(OtherResource::id)
                                        .filter(subnet -> resources
                                                .naming(subnet, ASSOCIATION, "SubnetId")
                                                .findAny()
                                                .isEmpty()),
                                inBothDirections(100, "allow"))));
    }

    /** CloudFormation removes the rule that lets everything out once a group has an egress rule. */
    private ObjectNode securityGroup(OtherResource group) {
        List<JsonNode> egress = rules(group, "SecurityGroupEgress");
        ObjectNode view = Ec2.rename(group.properties(), Ec2.identified(group, "groupId"), "VpcId", "GroupName");
        view.set(
                "ipPermissions",
                Json.array(rules(group, "SecurityGroupIngress").stream().map(Ec2TrafficRules::permission)));
        return view.set(
                "ipPermissionsEgress",
                Json.array((egress.isEmpty() ? List.of(EVERYTHING) : egress)
                        .stream().map(Ec2TrafficRules::permission)));
    }

    /** The property of the inline rules has the name of the type of the separate ones. */
    private List<JsonNode> rules(OtherResource group, String kind) {
        return Stream.concat(
                        group.properties().path(kind).valueStream(),
                        resources.naming(group.id(), "EC2::" + kind, "GroupId").map(OtherResource::properties))
                .toList();
    }

    private static ObjectNode permission(JsonNode rule) {
        ObjectNode view = Ec2.rename(rule, Json.object(), "IpProtocol", "FromPort", "ToPort");
        view.set("ipRanges", peers(rule, "cidrIp", "CidrIp"));
        view.set("ipv6Ranges", peers(rule, "cidrIpv6", "CidrIpv6"));
        view.set("groups", peers(rule, "groupId", "SourceSecurityGroupId", "DestinationSecurityGroupId"));
        return view.set("prefixListIds", peers(rule, "prefixListId", "SourcePrefixListId", "DestinationPrefixListId"));
    }

    private static JsonNode peers(JsonNode rule, String field, String... properties) {
        return Json.array(
                Stream.of(properties).filter(rule::has).map(property -> Json.object(field, rule.get(property))));
    }

    /** Every ACL ends with entries that deny what is left. */
    private static ObjectNode networkAcl(ObjectNode view, Stream<String> subnets, Stream<ObjectNode> entries) {
        view.set(
                "associationSet", Json.array(subnets.map(subnet -> Json.object().put("subnetId", subnet))));
        return view.set("entrySet", Json.array(Stream.concat(entries, inBothDirections(32_767, "deny"))));
    }

    private static ObjectNode entry(JsonNode entry) {
        return Ec2.rename(
                entry,
                Json.object("portRange", Ec2.rename(entry.path("PortRange"), Json.object(), "From", "To"))
                        .put("egress", false),
                "RuleNumber",
                "RuleAction",
                "Protocol",
                "Egress",
                "CidrBlock",
                "Ipv6CidrBlock");
    }

    private static Stream<ObjectNode> inBothDirections(int number, String action) {
        return Stream.of(false, true)
                .map(egress -> Json.object()
                        .put("ruleNumber", number)
                        .put("ruleAction", action)
                        .put("protocol", "-1")
                        .put("cidrBlock", "0.0.0.0/0")
                        .put("egress", egress));
    }
}
