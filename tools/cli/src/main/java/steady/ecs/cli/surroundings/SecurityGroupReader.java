package steady.ecs.cli.surroundings;

import java.util.List;
import java.util.Map;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.SecurityGroup;
import steady.ecs.core.check.network.Traffic;

/** Reads security groups, with their inline and their separate rules. */
final class SecurityGroupReader {
    private static final String GROUP = "AWS::EC2::SecurityGroup";
    private static final String INGRESS = "AWS::EC2::SecurityGroupIngress";
    private static final String EGRESS = "AWS::EC2::SecurityGroupEgress";

    private final DeclaredResources resources;
    private final Referrers ingress;
    private final Referrers egress;

    SecurityGroupReader(DeclaredResources resources) {
        this.resources = resources;
        ingress = resources.referrers(GROUP, INGRESS, rule -> first(rule, "GroupId", "GroupName"));
        egress = resources.referrers(GROUP, EGRESS, "GroupId");
    }

    /** By id, with each VPC's default group. */
    Map<Text, SecurityGroup> readAll() {
        Map<Text, SecurityGroup> groups = resources.byRef(GROUP, this::read);
        resources.ofType(NetworkReader.VPC).forEach(vpc -> {
            Text id = vpc.attribute("DefaultSecurityGroup");
            groups.put(id, defaultGroup(vpc, id));
        });
        return groups;
    }

    /** The rule that lets everything out stays only while the group is given no egress rule. */
    private SecurityGroup read(DeclaredResource group) {
        Members<SecurityGroup.Rule> outbound = rules(group.properties().get("SecurityGroupEgress"), egress.of(group));
        return new SecurityGroup(
                group.place(),
                false,
                rules(group.properties().get("SecurityGroupIngress"), ingress.of(group)),
                outbound.plus(everything(group.place(), "CidrIp", new Text("0.0.0.0/0"))
                        .filter(rule -> outbound.isEmpty())));
    }

    /** It admits its own members, and lets everything out. */
    private SecurityGroup defaultGroup(DeclaredResource vpc, Text id) {
        Members<SecurityGroup.Rule> added = Members.of(resources.ofType(INGRESS))
                .filter(rule ->
                        rule.properties().get("GroupId").text().equalTo(id).and(rule.exists()))
                .map(rule -> rule(rule.properties()));
        return new SecurityGroup(
                vpc.place(),
                true,
                everything(vpc.place(), "SourceSecurityGroupId", id)
                        .plus(added)
                        .orOthers(resources.mayBeChangedUnseen(vpc, id)),
                everything(vpc.place(), "CidrIp", new Text("0.0.0.0/0")));
    }

    private static Members<SecurityGroup.Rule> everything(Place place, String peerProperty, Text peer) {
        return Members.of(List.of(rule(Value.mapping(
                Map.of("IpProtocol", Value.of(new Text("-1"), place), peerProperty, Value.of(peer, place)), place))));
    }

    private static Members<SecurityGroup.Rule> rules(Value inline, Members<DeclaredResource> separate) {
        return Members.of(inline.items())
                .filter(Value::isSet)
                .plus(separate.map(DeclaredResource::properties))
                .map(SecurityGroupReader::rule);
    }

    private static SecurityGroup.Rule rule(Value rule) {
        Value byName = rule.get("SourceSecurityGroupName");
        Value group = byName.isAbsent()
                ? first(rule, "SourceSecurityGroupId", "DestinationSecurityGroupId")
                : Value.of(
                        Text.unknown(byName.text().encoded(), "", List.of("the id of security group " + byName)),
                        rule.place());
        return new SecurityGroup.Rule(
                Traffic.of(rule.get("IpProtocol"), rule.get("FromPort"), rule.get("ToPort")),
                rule.get("CidrIp"),
                group,
                first(rule, "SourcePrefixListId", "DestinationPrefixListId"));
    }

    private static Value first(Value settings, String property, String otherwise) {
        return settings.get(property).isAbsent() ? settings.get(otherwise) : settings.get(property);
    }
}
