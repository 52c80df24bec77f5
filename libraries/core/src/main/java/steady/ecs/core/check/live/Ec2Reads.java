package steady.ecs.core.check.live;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.DescribeNatGatewaysRequest;
import software.amazon.awssdk.services.ec2.model.DescribeNatGatewaysResponse;
import software.amazon.awssdk.services.ec2.model.DescribeNetworkAclsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeNetworkAclsResponse;
import software.amazon.awssdk.services.ec2.model.DescribeNetworkInterfacesRequest;
import software.amazon.awssdk.services.ec2.model.DescribeNetworkInterfacesResponse;
import software.amazon.awssdk.services.ec2.model.DescribeRouteTablesRequest;
import software.amazon.awssdk.services.ec2.model.DescribeRouteTablesResponse;
import software.amazon.awssdk.services.ec2.model.DescribeSecurityGroupsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeSecurityGroupsResponse;
import software.amazon.awssdk.services.ec2.model.DescribeSubnetsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeSubnetsResponse;
import software.amazon.awssdk.services.ec2.model.DescribeVpcAttributeRequest;
import software.amazon.awssdk.services.ec2.model.DescribeVpcEndpointsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeVpcEndpointsResponse;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.NatGateway;
import software.amazon.awssdk.services.ec2.model.NetworkAcl;
import software.amazon.awssdk.services.ec2.model.NetworkInterface;
import software.amazon.awssdk.services.ec2.model.RouteTable;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.VpcAttributeName;
import software.amazon.awssdk.services.ec2.model.VpcEndpoint;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.fact.Place;

/** EC2's Describe calls, each read to its last page. A filter is used, since naming a missing id fails the whole call. */
record Ec2Reads(AwsCalls aws) {
    private static final int PAGE_SIZE = 100;

    List<Subnet> subnets(String filter, Collection<String> values) {
        return aws.readAllPages(
                token -> DescribeSubnetsRequest.builder()
                        .filters(filter(filter, values))
                        .maxResults(PAGE_SIZE)
                        .nextToken(token)
                        .build(),
                client()::describeSubnets,
                DescribeSubnetsResponse::subnets,
                DescribeSubnetsResponse::nextToken);
    }

    List<RouteTable> routeTables(Collection<String> vpcs) {
        return aws.readAllPages(
                token -> DescribeRouteTablesRequest.builder()
                        .filters(filter("vpc-id", vpcs))
                        .maxResults(PAGE_SIZE)
                        .nextToken(token)
                        .build(),
                client()::describeRouteTables,
                DescribeRouteTablesResponse::routeTables,
                DescribeRouteTablesResponse::nextToken);
    }

    List<NetworkAcl> networkAcls(Collection<String> vpcs) {
        return aws.readAllPages(
                token -> DescribeNetworkAclsRequest.builder()
                        .filters(filter("vpc-id", vpcs))
                        .maxResults(PAGE_SIZE)
                        .nextToken(token)
                        .build(),
                client()::describeNetworkAcls,
                DescribeNetworkAclsResponse::networkAcls,
                DescribeNetworkAclsResponse::nextToken);
    }

    List<NatGateway> natGateways(Collection<String> vpcs) {
        return aws.readAllPages(
                token -> DescribeNatGatewaysRequest.builder()
                        .filter(filter("vpc-id", vpcs))
                        .maxResults(PAGE_SIZE)
                        .nextToken(token)
                        .build(),
                client()::describeNatGateways,
                DescribeNatGatewaysResponse::natGateways,
                DescribeNatGatewaysResponse::nextToken);
    }

    List<VpcEndpoint> endpoints(Collection<String> vpcs) {
        return aws.readAllPages(
                token -> DescribeVpcEndpointsRequest.builder()
                        .filters(filter("vpc-id", vpcs))
                        .maxResults(PAGE_SIZE)
                        .nextToken(token)
                        .build(),
                client()::describeVpcEndpoints,
                DescribeVpcEndpointsResponse::vpcEndpoints,
                DescribeVpcEndpointsResponse::nextToken);
    }

    List<SecurityGroup> securityGroups(Filter... filters) {
        return aws.readAllPages(
                token -> DescribeSecurityGroupsRequest.builder()
                        .filters(filters)
                        .maxResults(PAGE_SIZE)
                        .nextToken(token)
                        .build(),
                client()::describeSecurityGroups,
                DescribeSecurityGroupsResponse::securityGroups,
                DescribeSecurityGroupsResponse::nextToken);
    }

    List<NetworkInterface> networkInterfaces(String filter, Collection<String> values) {
        return aws.readAllPages(
                token -> DescribeNetworkInterfacesRequest.builder()
                        .filters(filter(filter, values))
                        .maxResults(PAGE_SIZE)
                        .nextToken(token)
                        .build(),
                client()::describeNetworkInterfaces,
                DescribeNetworkInterfacesResponse::networkInterfaces,
                DescribeNetworkInterfacesResponse::nextToken);
    }

    boolean isOn(String vpc, VpcAttributeName attribute) {
        var request = DescribeVpcAttributeRequest.builder()
                .vpcId(vpc)
                .attribute(attribute)
                .build();
        var reply = aws.readFromAny(request, client()::describeVpcAttribute);
        return (attribute == VpcAttributeName.ENABLE_DNS_SUPPORT
                        ? reply.enableDnsSupport()
                        : reply.enableDnsHostnames())
                .value();
    }

    static Filter filter(String name, Collection<String> values) {
        return Filter.builder().name(name).values(values).build();
    }

    /** A resource's id, with the logical id or name by which its owner knows it. */
    static Place placeOf(String id, List<Tag> tags) {
        return Place.inAws(id
                + Stream.of("aws:cloudformation:logical-id", "Name")
                        .flatMap(key -> tags.stream()
                                .filter(tag ->
                                        key.equals(tag.key()) && !tag.value().isEmpty()))
                        .findFirst()
                        .map(tag -> " (" + tag.value() + ")")
                        .orElse(""));
    }

    private Ec2Client client() {
        return aws.client(Ec2Client.class, Ec2Client::builder, null);
    }
}
