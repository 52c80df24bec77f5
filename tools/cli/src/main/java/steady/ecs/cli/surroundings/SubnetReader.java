package steady.ecs.cli.surroundings;

import java.util.List;
import java.util.Locale;
import steady.ecs.cli.template.standin.UnknownValues;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkAcl;
import steady.ecs.core.check.network.RouteTable;
import steady.ecs.core.check.network.RouteTable.Route;
import steady.ecs.core.check.network.Subnet;
import steady.ecs.core.check.network.Traffic;
import steady.ecs.core.check.network.Zone;

/** Reads a subnet, with its route table and its network ACL. */
final class SubnetReader {
    private static final String ROUTE_TABLE = "AWS::EC2::RouteTable";
    private static final String ROUTE = "AWS::EC2::Route";
    private static final String NETWORK_ACL = "AWS::EC2::NetworkAcl";

    private final DeclaredResources resources;
    private final Referrers tableAssociations;
    private final Referrers aclAssociations;
    private final Referrers routes;
    private final Referrers aclEntries;
    private final List<Text> zonesByPosition = UnknownValues.allZones();

    SubnetReader(DeclaredResources resources) {
        this.resources = resources;
        tableAssociations =
                resources.referrers(NetworkReader.SUBNET, "AWS::EC2::SubnetRouteTableAssociation", "SubnetId");
        aclAssociations =
                resources.referrers(NetworkReader.SUBNET, "AWS::EC2::SubnetNetworkAclAssociation", "SubnetId");
        routes = resources.referrers(ROUTE_TABLE, ROUTE, "RouteTableId");
        aclEntries = resources.referrers(NETWORK_ACL, "AWS::EC2::NetworkAclEntry", "NetworkAclId");
    }

    Subnet read(DeclaredResource subnet) {
        Value settings = subnet.properties();
        Fact<DeclaredResource> table = associated(tableAssociations.of(subnet), "RouteTableId", ROUTE_TABLE);
        return new Subnet(
                subnet.place(),
                settings.get("VpcId").text(),
                VpcReader.blockOf(subnet),
                zone(subnet),
                table instanceof Fact.Absent ? mainTable(subnet) : table.map(this::routeTable),
                associated(aclAssociations.of(subnet), "NetworkAclId", NETWORK_ACL)
                        .map(this::acl),
                settings.get("Ipv6Native")
                        .isTrue(false)
                        .or(settings.get("EnableDns64").isTrue(false)));
    }

    /** A subnet can have only one association of each kind, so a certain one rules out the candidates. */
    private Fact<DeclaredResource> associated(Members<DeclaredResource> associations, String property, String type) {
        if (associations.certain().size() == 1) {
            return resources.find(
                    associations.certain().get(0).properties().get(property).text(), type);
        }
        return associations.isEmpty().isYes()
                ? new Fact.Absent<>()
                : new Fact.Unknown<>(
                        Answer.unknown(associations.isCertain().needs()).needs());
    }

    private Zone zone(DeclaredResource subnet) {
        Value id = subnet.properties().get("AvailabilityZoneId");
        if (!id.isAbsent()) {
            return new Zone(Zone.Form.ID, id.text());
        }
        Text name = subnet.attribute("AvailabilityZone");
        int position = zonesByPosition.indexOf(name);
        return position < 0
                ? new Zone(Zone.Form.NAME, name)
                : new Zone(Zone.Form.POSITION, new Text(String.valueOf(position)));
    }

    private RouteTable routeTable(DeclaredResource table) {
        return new RouteTable(
                table.place(), table.ref(), false, routes.of(table).map(SubnetReader::route));
    }

    /** No attribute gives its id, so only something that looks it up can add a route to it. */
    private Fact<RouteTable> mainTable(DeclaredResource subnet) {
        return resources
                .find(subnet.properties().get("VpcId").text(), NetworkReader.VPC)
                .map(vpc -> {
                    Text id = Text.generated(vpc.ref().encoded() + " main", "the main route table");
                    Members<Route> added = Members.of(resources.ofType(ROUTE))
                            .filter(route -> route.properties()
                                    .get("RouteTableId")
                                    .text()
                                    .equalTo(id))
                            .map(SubnetReader::route);
                    return new RouteTable(subnet.place(), id, true, added.orOthers(resources.mayBeChangedUnseen(vpc)));
                });
    }

    private static Route route(DeclaredResource route) {
        Value settings = route.properties();
        Value block = settings.get("DestinationCidrBlock");
        return new Route(
                route.place(),
                block.isAbsent() ? settings.get("DestinationPrefixListId") : block,
                settings.get("GatewayId"),
                settings.get("NatGatewayId"),
                false);
    }

    private NetworkAcl acl(DeclaredResource acl) {
        Members<Value> entries = aclEntries
                .of(acl)
                .map(DeclaredResource::properties)
                .filter(entry -> Answer.of(!entry.get("CidrBlock").isAbsent()));
        return new NetworkAcl(
                acl.place(),
                entries.filter(entry -> entry.get("Egress").isTrue(false).not()).map(SubnetReader::aclEntry),
                entries.filter(entry -> entry.get("Egress").isTrue(false)).map(SubnetReader::aclEntry));
    }

    private static NetworkAcl.Entry aclEntry(Value entry) {
        Value action = entry.get("RuleAction");
        return new NetworkAcl.Entry(
                entry.get("RuleNumber"),
                new Text(action.text().encoded().toLowerCase(Locale.ROOT)).is("allow"),
                Traffic.of(entry.get("Protocol"), entry.get("PortRange", "From"), entry.get("PortRange", "To")),
                entry.get("CidrBlock").text());
    }
}
