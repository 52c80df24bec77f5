package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** Elastic Load Balancing's reads of target groups and their load balancers. */
@RequiredArgsConstructor
public final class LoadBalancing {
    private static final String TYPES = "ElasticLoadBalancingV2::";

    private final OtherResources resources;

    /** Gives the targets of the group with an ARN. They are tasks, so a group has them without being declared. */
    private final Function<String, Stream<JsonNode>> targets;

    public JsonNode call(String operation, JsonNode request) {
        return switch (operation) {
            case "DescribeTargetGroups" -> page(request, "TargetGroup", this::targetGroup);
            case "DescribeLoadBalancers" -> page(request, "LoadBalancer", LoadBalancing::loadBalancer);
            case "DescribeTargetHealth" ->
                Json.object(
                        "TargetHealthDescriptions", Json.array(targets.apply(Json.string(request, "TargetGroupArn"))));
            default ->
                throw new ApiException(
                        "InvalidAction", "The embedded Elastic Load Balancing has no operation " + operation);
        };
    }

    /** One missing ARN fails the whole call. */
    private JsonNode page(JsonNode request, String type, Function<OtherResource, JsonNode> view) {
        Stream<JsonNode> items = request.propertyStream()
                .filter(member -> member.getKey().startsWith(type + "Arns.member."))
                .map(member -> resources
                        .find(TYPES + type, member.getValue().asText())
                        .orElseThrow(() -> new ApiException(
                                type + "NotFound", "'" + member.getValue().asText() + "' was not found")))
                .map(view);
        return resources.page(items, Json.string(request, "Marker"), type + "s", "NextMarker");
    }

    private JsonNode targetGroup(OtherResource group) {
        ObjectNode view = Json.object()
                .put("TargetGroupArn", group.id())
                .put("TargetGroupName", nameIn(group.id()))
                .put("TargetType", "instance")
                .put("HealthCheckPort", "traffic-port");
        Stream<OtherResource> listeners = Stream.concat(
                forwardingTo(group, "Listener"),
                forwardingTo(group, "ListenerRule")
                        .flatMap(rule -> resources.find(TYPES + "Listener", rule.text("ListenerArn")).stream()));
        return Json.copy(
                        group.properties(), view, "TargetType", "HealthCheckPort", "VpcId", "Protocol", "IpAddressType")
                .set(
                        "LoadBalancerArns",
                        Json.textArray(listeners
                                .map(listener -> listener.text("LoadBalancerArn"))
                                .distinct()
                                .toList()));
    }

    private Stream<OtherResource> forwardingTo(OtherResource group, String type) {
        return resources
                .ofType(TYPES + type)
                .filter(each ->
                        each.properties().findValuesAsText("TargetGroupArn").contains(group.id()));
    }

    private static JsonNode loadBalancer(OtherResource balancer) {
        Stream<String> subnets = Stream.concat(
                balancer.texts("Subnets").stream(),
                Json.textsAt(balancer.properties(), "SubnetMappings.SubnetId").stream());
        ObjectNode view = Json.object(
                        "AvailabilityZones",
                        Json.array(subnets.map(subnet -> Json.object().put("SubnetId", subnet))))
                .put("LoadBalancerArn", balancer.id())
                .put("LoadBalancerName", nameIn(balancer.id()))
                .put("Type", "application");
        return Json.copy(balancer.properties(), view, "Type", "SecurityGroups");
    }

    /** The name comes just before the id that ends the ARN. */
    private static String nameIn(String arn) {
        List<String> path = Arns.path(arn);
        return path.get(Math.max(0, path.size() - 2));
    }
}
