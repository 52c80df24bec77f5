package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** EC2's reads of a VPC. Replies have the names of EC2's XML. */
@RequiredArgsConstructor
public final class Ec2 {
    /** The member of an item that each filter is about. */
    private static final Map<String, String> FILTERS = Map.of(
            "vpc-id", "vpcId",
            "subnet-id", "subnetId",
            "group-id", "groupId",
            "group-name", "groupName",
            "description", "description",
            "attachment.instance-id", "attachment.instanceId");

    private final OtherResources resources;

    public JsonNode call(String operation, JsonNode request) {
        Ec2Routes routes = new Ec2Routes(resources);
        Ec2TrafficRules rules = new Ec2TrafficRules(resources);
        return switch (operation) {
            case "DescribeSubnets" ->
                page(request, "subnetSet", resources.ofType("EC2::Subnet").map(Ec2::subnet));
            case "DescribeRouteTables" -> page(request, "routeTableSet", routes.tables());
            case "DescribeNatGateways" -> page(request, "natGatewaySet", routes.natGateways());
            case "DescribeVpcEndpoints" -> page(request, "vpcEndpointSet", routes.endpoints());
            case "DescribeSecurityGroups" -> page(request, "securityGroupInfo", rules.securityGroups());
            case "DescribeNetworkAcls" -> page(request, "networkAclSet", rules.networkAcls());
            case "DescribeNetworkInterfaces" -> page(request, "networkInterfaceSet", networkInterfaces());
            case "DescribeVpcAttribute" ->
                vpcAttribute(Json.string(request, "VpcId"), Json.string(request, "Attribute"));
            default -> throw new ApiException("InvalidAction", "The embedded EC2 has no operation " + operation);
        };
    }

    private JsonNode page(JsonNode request, String field, Stream<ObjectNode> items) {
        Predicate<JsonNode> passes = item -> true;
        for (int number = 1; request.has("Filter." + number + ".Name"); number++) {
            passes = passes.and(filter(request, "Filter." + number + "."));
        }
        return resources.page(items.filter(passes), Json.string(request, "NextToken"), field, "nextToken");
    }

    private static Predicate<JsonNode> filter(JsonNode request, String prefix) {
        String name = Json.string(request, prefix + "Name");
        if (!FILTERS.containsKey(name)) {
            throw new ApiException("InvalidParameterValue", "The filter '" + name + "' is invalid");
        }
        List<String> patterns = request.propertyStream()
                .filter(member -> member.getKey().startsWith(prefix + "Value."))
                .map(member -> Pattern.quote(member.getValue().asText()).replace("*", "\\E.*\\Q"))
                .toList();
        return item -> Json.textsAt(item, FILTERS.get(name)).stream()
                .anyMatch(value -> patterns.stream().anyMatch(value::matches));
    }

    private static ObjectNode subnet(OtherResource subnet) {
        ObjectNode view = identified(subnet, "subnetId")
                .put("vpcId", subnet.text("VpcId"))
                .put(
                        "availabilityZone",
                        Json.text(subnet.properties(), "AvailabilityZone")
                                .or(() -> Json.text(subnet.properties(), "AvailabilityZoneId"))
                                .orElse(Arns.REGION + "a"));
        return rename(subnet.properties(), view, "CidrBlock", "Ipv6Native", "EnableDns64", "OwnerId");
    }

    private JsonNode vpcAttribute(String id, String attribute) {
        OtherResource vpc = resources
                .find("EC2::VPC", id)
                .orElseThrow(() -> new ApiException("InvalidVpcID.NotFound", "The vpc ID '" + id + "' does not exist"));
        boolean isOn = attribute.equals("enableDnsSupport")
                ? vpc.properties().path("EnableDnsSupport").asBoolean(true)
                : vpc.properties().path("EnableDnsHostnames").asBoolean(false);
        return Json.object(attribute, Json.object().put("value", isOn)).put("vpcId", id);
    }

    /** Those of mount targets and instances. */
    private Stream<ObjectNode> networkInterfaces() {
        return Stream.concat(
                resources
                        .ofType("EFS::MountTarget")
                        .map(target -> networkInterface(target, "SecurityGroups")
                                .put(
                                        "description",
                                        "EFS mount target for " + target.text("FileSystemId") + " (" + target.id()
                                                + ")")),
                resources
                        .ofType("EC2::Instance")
                        .map(instance -> networkInterface(instance, "SecurityGroupIds")
                                .set(
                                        "attachment",
                                        Json.object()
                                                .put("instanceId", instance.id())
                                                .put("deviceIndex", 0))));
    }

    private static ObjectNode networkInterface(OtherResource owner, String groupsProperty) {
        return Json.object("groupSet", groupIds(owner.texts(groupsProperty)))
                .put("networkInterfaceId", madeUpId("eni", owner.id()))
                .put("subnetId", owner.text("SubnetId"));
    }

    static ArrayNode groupIds(List<String> ids) {
        return Json.array(ids.stream().map(id -> Json.object().put("groupId", id)));
    }

    static String madeUpId(String prefix, String owner) {
        return prefix + "-" + Arns.digest(owner).substring(0, 17);
    }

    /** With the tag that CloudFormation gives what it makes. */
    static ObjectNode identified(OtherResource resource, String idField) {
        return Json.object(
                        "tagSet",
                        Json.array(Stream.of(resource.logicalId())
                                .filter(id -> !id.isEmpty())
                                .map(id -> Json.object()
                                        .put("key", "aws:cloudformation:logical-id")
                                        .put("value", id))))
                .put(idField, resource.id());
    }

    /** Copies those of these properties that are set, under EC2's names, which start in lower case. */
    static ObjectNode rename(JsonNode properties, ObjectNode view, String... names) {
        Stream.of(names)
                .filter(properties::has)
                .forEach(name ->
                        view.set(Character.toLowerCase(name.charAt(0)) + name.substring(1), properties.get(name)));
        return view;
    }
}
