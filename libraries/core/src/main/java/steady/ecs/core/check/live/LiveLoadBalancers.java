package steady.ecs.core.check.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.DescribeLoadBalancersRequest;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.DescribeLoadBalancersResponse;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.DescribeTargetGroupsRequest;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.DescribeTargetGroupsResponse;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancer;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancerTypeEnum;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.network.NetworkInterface;
import steady.ecs.core.check.surroundings.PortMappings;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.check.surroundings.TargetGroup;
import steady.ecs.core.check.surroundings.TaskInterfaces;

/** Reads a service's target groups and their load balancers, and the network between those and the tasks. */
record LiveLoadBalancers(AwsCalls aws) {
    Surroundings addTo(Surroundings service) {
        List<String> arns = LiveNetwork.known(service.service().get("LoadBalancers").items().stream()
                .map(entry -> entry.get("TargetGroupArn").text()));
        if (arns.isEmpty()) {
            return service;
        }
        Optional<LiveInstances> instances =
                service.taskDefinition().matches(PortMappings::usesAwsvpc).isYes()
                        ? Optional.empty()
                        : aws.optional(
                                () -> LiveInstances.read(aws, service.service().get("ClusterArn")));
        Members<Text> hostPorts =
                instances.map(LiveInstances::hostPorts).orElse(Members.unknown(List.of("the instances' ports")));
        Map<Text, TargetGroup> groups =
                aws.optional(() -> targetGroups(arns, hostPorts)).orElse(Map.of());

        Surroundings.SurroundingsBuilder read = service.toBuilder().targetGroups(groups);
        instances.ifPresent(known -> read.cluster(new Fact.Known<>(known.cluster())));
        List<NetworkInterface> nodes = groups.values().stream()
                .flatMap(group -> group.loadBalancer().known().stream())
                .flatMap(balancer -> balancer.interfaces().stream())
                .toList();
        List<NetworkInterface> targets =
                TaskInterfaces.of(read.build()).forReachingTasks().certain();
        return groups.isEmpty()
                ? service
                : new LiveNetwork(aws).withFilters(read.build(), LiveNetwork.concat(nodes, targets));
    }

    private Map<Text, TargetGroup> targetGroups(List<String> arns, Members<Text> hostPorts) {
        Map<Text, TargetGroup> groups = new HashMap<>();
        for (var group : aws.readAllPages(
                marker -> DescribeTargetGroupsRequest.builder()
                        .targetGroupArns(arns)
                        .marker(marker)
                        .build(),
                client(aws)::describeTargetGroups,
                DescribeTargetGroupsResponse::targetGroups,
                DescribeTargetGroupsResponse::nextMarker)) {
            Value settings = SdkValues.of(group, Place.inAws(group.targetGroupName()));
            Members<TargetGroup.Listener> listeners = Members.of(loadBalancers(group.loadBalancerArns()))
                    .map(balancer ->
                            new TargetGroup.Listener(balancer.place(), new Fact.Known<>(balancer), Answer.YES, false));
            groups.put(new Text(group.targetGroupArn()), new TargetGroup(settings, false, listeners, hostPorts));
        }
        return groups;
    }

    private List<TargetGroup.LoadBalancer> loadBalancers(List<String> arns) {
        if (arns.isEmpty()) {
            return List.of();
        }
        return aws
                .readAllPages(
                        marker -> DescribeLoadBalancersRequest.builder()
                                .loadBalancerArns(arns)
                                .marker(marker)
                                .build(),
                        client(aws)::describeLoadBalancers,
                        DescribeLoadBalancersResponse::loadBalancers,
                        DescribeLoadBalancersResponse::nextMarker)
                .stream()
                .map(LiveLoadBalancers::loadBalancerOf)
                .toList();
    }

    private static TargetGroup.LoadBalancer loadBalancerOf(LoadBalancer balancer) {
        Place place = Place.inAws(balancer.loadBalancerName());
        List<Text> groups = balancer.securityGroups().isEmpty() && balancer.type() != LoadBalancerTypeEnum.APPLICATION
                ? NetworkInterface.UNFILTERED
                : balancer.securityGroups().stream().map(Text::new).toList();
        return new TargetGroup.LoadBalancer(
                place,
                balancer.availabilityZones().stream()
                        .map(zone -> new NetworkInterface(place, new Text(zone.subnetId()), groups, Answer.NO))
                        .toList());
    }

    static ElasticLoadBalancingV2Client client(AwsCalls aws) {
        return aws.client(ElasticLoadBalancingV2Client.class, ElasticLoadBalancingV2Client::builder, null);
    }
}
