package steady.ecs.core.check.live;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.NetworkAclEntry;
import software.amazon.awssdk.services.ec2.model.PortRange;
import steady.ecs.core.aws.Page;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkAcl;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.network.SecurityGroup;
import steady.ecs.core.check.network.Traffic;

/** The security groups of some network interfaces, and the network ACLs of their VPCs. */
record LiveFilters(
        List<software.amazon.awssdk.services.ec2.model.SecurityGroup> groups,
        List<software.amazon.awssdk.services.ec2.model.NetworkAcl> acls) {
    /** The most values that one of EC2's filters takes. */
    private static final int MOST_IDS = 200;

    private static final String DEFAULT = "default";

    static LiveFilters read(Ec2Reads ec2, List<String> vpcs, List<NetworkInterface> interfaces) {
        List<String> ids = LiveNetwork.known(interfaces.stream().flatMap(each -> each.securityGroups().stream()));
        var groups = Page.batches(ids, MOST_IDS).stream()
                .flatMap(batch -> ec2.securityGroups(Ec2Reads.filter("group-id", batch)).stream())
                .collect(Collectors.toCollection(ArrayList::new));
        if (interfaces.stream().anyMatch(each -> each.securityGroups().isEmpty())) {
            groups.addAll(ec2.securityGroups(
                    Ec2Reads.filter("vpc-id", vpcs), Ec2Reads.filter("group-name", List.of(DEFAULT))));
        }
        return new LiveFilters(groups, ec2.networkAcls(vpcs));
    }

    Map<Text, SecurityGroup> securityGroups() {
        Map<Text, SecurityGroup> byId = new HashMap<>();
        groups.forEach(group -> {
            Place place = Ec2Reads.placeOf(group.groupId(), group.tags());
            byId.put(
                    new Text(group.groupId()),
                    new SecurityGroup(
                            place,
                            false,
                            rulesOf(group.ipPermissions(), place),
                            rulesOf(group.ipPermissionsEgress(), place)));
        });
        return byId;
    }

    Text defaultGroupOf(String vpc) {
        return groups.stream()
                .filter(group -> vpc.equals(group.vpcId()) && DEFAULT.equals(group.groupName()))
                .map(group -> new Text(group.groupId()))
                .findFirst()
                .orElseGet(() -> Text.unknown(vpc, DEFAULT, List.of("the default security group of " + vpc)));
    }

    Fact<NetworkAcl> aclOf(String subnet) {
        return acls.stream()
                .filter(acl ->
                        acl.associations().stream().anyMatch(association -> subnet.equals(association.subnetId())))
                .findFirst()
                .<Fact<NetworkAcl>>map(acl -> new Fact.Known<>(new NetworkAcl(
                        Ec2Reads.placeOf(acl.networkAclId(), acl.tags()),
                        entriesOf(acl.entries(), false),
                        entriesOf(acl.entries(), true))))
                .orElseGet(() -> new Fact.Unknown<>("the network ACL of subnet " + subnet));
    }

    /** EC2 gathers all the peers of one protocol and range of ports in a permission. The model has a rule for each. */
    private static Members<SecurityGroup.Rule> rulesOf(List<IpPermission> permissions, Place place) {
        Value none = Value.absent(place);
        List<SecurityGroup.Rule> rules = new ArrayList<>();
        for (IpPermission permission : permissions) {
            Traffic traffic = trafficOf(permission.ipProtocol(), permission.fromPort(), permission.toPort(), place);
            permission
                    .ipRanges()
                    .forEach(range -> rules.add(
                            new SecurityGroup.Rule(traffic, SdkValues.of(range.cidrIp(), place), none, none)));
            permission
                    .userIdGroupPairs()
                    .forEach(pair -> rules.add(
                            new SecurityGroup.Rule(traffic, none, SdkValues.of(pair.groupId(), place), none)));
            permission
                    .prefixListIds()
                    .forEach(list -> rules.add(
                            new SecurityGroup.Rule(traffic, none, none, SdkValues.of(list.prefixListId(), place))));
        }
        return Members.of(rules);
    }

    private static Members<NetworkAcl.Entry> entriesOf(List<NetworkAclEntry> entries, boolean outbound) {
        Place place = Place.inAws("");
        return Members.of(entries.stream()
                .filter(entry -> entry.cidrBlock() != null && Boolean.TRUE.equals(entry.egress()) == outbound)
                .map(entry -> {
                    PortRange ports = Objects.requireNonNullElse(
                            entry.portRange(), PortRange.builder().build());
                    return new NetworkAcl.Entry(
                            SdkValues.of(entry.ruleNumber(), place),
                            Answer.of("allow".equalsIgnoreCase(entry.ruleActionAsString())),
                            trafficOf(entry.protocol(), ports.from(), ports.to(), place),
                            new Text(entry.cidrBlock()));
                })
                .toList());
    }

    private static Traffic trafficOf(String protocol, Integer from, Integer to, Place place) {
        return Traffic.of(SdkValues.of(protocol, place), SdkValues.of(from, place), SdkValues.of(to, place));
    }
}
