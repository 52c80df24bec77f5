package steady.ecs.cli.account;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import lombok.SneakyThrows;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.awscore.AwsResponse;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.ecs.model.LaunchType;
import software.amazon.awssdk.services.ecs.model.LogDriver;
import software.amazon.awssdk.services.ecs.model.NetworkMode;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.RealTime;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.Clients;
import steady.ecs.core.aws.RequestSigner;
import steady.ecs.core.check.live.LiveChecks;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.CheckFinding;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.rollout.Snapshot;

/**
 * The live checks against an EC2, an IAM and load balancers that other people wrote. moto launches no tasks, so each test
 * supplies the failure. Installing moto takes a minute, so these are left to the thorough profile.
 */
@Tag("thorough")
class MotoReadsIT {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String IMAGE = "123456789012.dkr.ecr.us-east-1.amazonaws.com/shop:v1";
    private static Program.Running moto;

    private final List<String> log = new ArrayList<>();
    private final List<String> operations = new ArrayList<>();
    /** A reset of moto takes seconds, so each test has a VPC and a role of its own. */
    private final String role = "exec-" + UUID.randomUUID();

    private String vpc;
    private String subnet;
    private String tasksGroup;
    private String routeTable;
    private String targetGroup;

    @BeforeAll
    static void startMoto() throws Exception {
        moto = Program.of(Program.pythonTool("moto", "moto_server"), "--host", "127.0.0.1", "--port", "0")
                .start();
    }

    @AfterAll
    static void stopMoto() {
        moto.close();
    }

    @BeforeEach
    void makeAPrivateSubnet() {
        vpc = ec2("vpcId", "CreateVpc", "CidrBlock", "10.0.0.0/16");
        ec2("return", "ModifyVpcAttribute", "VpcId", vpc, "EnableDnsHostnames.Value", "true");
        subnet = subnet(0, "a");
        routeTable = routeTableOf(subnet);
        tasksGroup = securityGroup("tasks");
    }

    @Test
    void aMissingRouteIsFoundUntilANatGatewayLeadsOut() {
        assertThat(explain(Cause.REGISTRY_UNREACHABLE))
                .contains("proved: Route table " + routeTable + " has no route out");

        String publicSubnet = subnet(1, "a");
        String publicRoutes = routeTableOf(publicSubnet);
        String nat = ec2(
                "natGatewayId",
                "CreateNatGateway",
                "SubnetId",
                publicSubnet,
                "AllocationId",
                ec2("allocationId", "AllocateAddress"));
        ec2(
                "return",
                "CreateRoute",
                "RouteTableId",
                routeTable,
                "DestinationCidrBlock",
                "0.0.0.0/0",
                "NatGatewayId",
                nat);
        assertThat(explain(Cause.REGISTRY_UNREACHABLE))
                .contains("proved: NAT gateway " + nat + " is in subnet " + publicSubnet);

        String gateway = ec2("internetGatewayId", "CreateInternetGateway");
        ec2("return", "AttachInternetGateway", "InternetGatewayId", gateway, "VpcId", vpc);
        ec2(
                "return",
                "CreateRoute",
                "RouteTableId",
                publicRoutes,
                "DestinationCidrBlock",
                "0.0.0.0/0",
                "GatewayId",
                gateway);
        assertThat(explain(Cause.REGISTRY_UNREACHABLE)).isEmpty();

        ec2(
                "return",
                "RevokeSecurityGroupEgress",
                "GroupId",
                tasksGroup,
                "IpPermissions.1.IpProtocol",
                "-1",
                "IpPermissions.1.IpRanges.1.CidrIp",
                "0.0.0.0/0");
        assertThat(explain(Cause.REGISTRY_UNREACHABLE))
                .contains("proved: No egress rule of security group " + tasksGroup);
    }

    @Test
    void aSubnetWithoutATableUsesTheMainOne() {
        subnet = subnet(5, "b");

        assertThat(explain(Cause.LOGS_UNREACHABLE))
                .contains("has no route out", subnet)
                .doesNotContain(routeTable);
    }

    @Test
    void endpointsAreFollowedToTheirSecurityGroups() {
        String endpointsGroup = securityGroup("endpoints");
        for (String service : List.of("ecr.api", "ecr.dkr")) {
            ec2(
                    "vpcEndpointId",
                    "CreateVpcEndpoint",
                    "VpcId",
                    vpc,
                    "ServiceName",
                    "com.amazonaws.us-east-1." + service,
                    "VpcEndpointType",
                    "Interface",
                    "PrivateDnsEnabled",
                    "true",
                    "SubnetId.1",
                    subnet,
                    "SecurityGroupId.1",
                    endpointsGroup);
        }
        assertThat(explain(Cause.REGISTRY_UNREACHABLE))
                .contains("proved: No ingress rule of security group " + endpointsGroup);

        admit(endpointsGroup, 443, tasksGroup);
        assertThat(explain(Cause.REGISTRY_UNREACHABLE)).contains("the VPC has no endpoint for s3");

        ec2(
                "vpcEndpointId",
                "CreateVpcEndpoint",
                "VpcId",
                vpc,
                "ServiceName",
                "com.amazonaws.us-east-1.s3",
                "VpcEndpointType",
                "Gateway",
                "RouteTableId.1",
                routeTable);
        assertThat(explain(Cause.REGISTRY_UNREACHABLE)).isEmpty();
    }

    @Test
    void aGrantOnTheSecondPageOfARolesPoliciesIsFound() {
        role("ecs-tasks.amazonaws.com");
        IntStream.range(0, 101).forEach(each -> attach("a" + each, "sqs:SendMessage"));
        assertThat(explain(Cause.LOGS_DENIED))
                .contains("proved: No policy of execution role " + role + " allows logs:CreateLogStream");
        assertThat(operations).filteredOn("ListAttachedRolePolicies"::equals).hasSizeGreaterThan(1);

        attach("z", "logs:*");
        assertThat(explain(Cause.LOGS_DENIED)).isEmpty();

        call(
                "iam",
                "RequestId",
                "PutRolePolicy",
                "RoleName",
                role,
                "PolicyName",
                "no-logs",
                "PolicyDocument",
                policy("Deny", "logs:Create*"));
        assertThat(explain(Cause.LOGS_DENIED))
                .contains("proved: A statement in policy no-logs of role " + role + " denies");
    }

    @Test
    void aTrustPolicyIsRead() {
        role("ecs.amazonaws.com");

        assertThat(explain(Cause.ROLE_NOT_ASSUMABLE)).contains("proved: The trust policy of execution role " + role);
    }

    @Test
    void aHealthCheckIsFollowedFromTheLoadBalancerToTheTasks() {
        String balancerGroup = securityGroup("balancer");
        String balancer = elb(
                "LoadBalancerArn",
                "CreateLoadBalancer",
                "Name",
                "shop",
                "Type",
                "application",
                "Subnets.member.1",
                subnet(1, "a"),
                "Subnets.member.2",
                subnet(2, "b"),
                "SecurityGroups.member.1",
                balancerGroup);
        targetGroup = elb(
                "TargetGroupArn",
                "CreateTargetGroup",
                "Name",
                "web",
                "Protocol",
                "HTTP",
                "Port",
                "80",
                "VpcId",
                vpc,
                "TargetType",
                "ip");
        elb(
                "ListenerArn",
                "CreateListener",
                "LoadBalancerArn",
                balancer,
                "Protocol",
                "HTTP",
                "Port",
                "80",
                "DefaultActions.member.1.Type",
                "forward",
                "DefaultActions.member.1.TargetGroupArn",
                targetGroup);
        assertThat(explain(Cause.TARGET_UNHEALTHY))
                .contains(
                        "proved: No ingress rule of security group " + tasksGroup + " admits TCP port 8080 from shop");

        admit(tasksGroup, 8080, balancerGroup);
        assertThat(explain(Cause.TARGET_UNHEALTHY)).isEmpty();

        subnet = subnet(3, "c");
        assertThat(explain(Cause.TARGET_UNHEALTHY))
                .contains("proved: Load balancer shop has no subnet in the tasks' Availability Zone");
    }

    /** The finding, or the empty string. Every read must have succeeded, or finding nothing would prove nothing. */
    @SneakyThrows
    private String explain(Cause cause) {
        URI address = moto.address();
        AwsAccount account = CommandLine.populateCommand(new AwsOptions(), "--endpoint-url", address.toString())
                .open(Optional.empty(), new RealTime());
        RequestSigner throughTheAccount = new RequestSigner() {
            @Override
            public <Q extends AwsRequest, R extends AwsResponse> R signAndSend(Q request, Function<Q, R> send) {
                operations.add(AwsCalls.nameOf(request));
                return account.calls().call(request, send);
            }
        };
        AwsCalls calls = new AwsCalls(
                throughTheAccount,
                new Clients(UrlConnectionHttpClient.create(), client -> client.endpointOverride(address)),
                "us-east-1",
                List.of(),
                Duration.ofHours(1),
                log::add);

        Optional<CheckFinding> found =
                new LiveChecks(calls).explain(Finding.ofEvent(cause, "", Instant.EPOCH), snapshot(), null);

        assertThat(log).isEmpty();
        return found.map(finding -> (finding.isProved() ? "proved: " : "") + finding.problem())
                .orElse("");
    }

    private Snapshot snapshot() {
        Service service = Service.builder()
                .serviceArn("arn:aws:ecs:us-east-1:123456789012:service/prod/web")
                .serviceName("web")
                .launchType(LaunchType.FARGATE)
                .networkConfiguration(network ->
                        network.awsvpcConfiguration(vpcs -> vpcs.subnets(subnet).securityGroups(tasksGroup)))
                .loadBalancers(entry ->
                        entry.targetGroupArn(targetGroup).containerName("app").containerPort(8080))
                .build();
        TaskDefinition definition = TaskDefinition.builder()
                .taskDefinitionArn("arn:aws:ecs:us-east-1:123456789012:task-definition/shop:1")
                .networkMode(NetworkMode.AWSVPC)
                .executionRoleArn("arn:aws:iam::123456789012:role/" + role)
                .containerDefinitions(container -> container
                        .name("app")
                        .image(IMAGE)
                        .logConfiguration(logs -> logs.logDriver(LogDriver.AWSLOGS)
                                .options(Map.of("awslogs-group", "/ecs/shop", "awslogs-stream-prefix", "ecs"))))
                .build();
        return Snapshot.of(Instant.EPOCH, service).withDefinition(Optional.of(definition));
    }

    private String subnet(int block, String zone) {
        return ec2(
                "subnetId",
                "CreateSubnet",
                "VpcId",
                vpc,
                "CidrBlock",
                "10.0." + block + ".0/24",
                "AvailabilityZone",
                "us-east-1" + zone);
    }

    private String routeTableOf(String associated) {
        String table = ec2("routeTableId", "CreateRouteTable", "VpcId", vpc);
        ec2("associationId", "AssociateRouteTable", "RouteTableId", table, "SubnetId", associated);
        return table;
    }

    private String securityGroup(String name) {
        return ec2("groupId", "CreateSecurityGroup", "VpcId", vpc, "GroupName", name, "GroupDescription", name);
    }

    private static void admit(String group, int port, String from) {
        ec2(
                "return",
                "AuthorizeSecurityGroupIngress",
                "GroupId",
                group,
                "IpPermissions.1.IpProtocol",
                "tcp",
                "IpPermissions.1.FromPort",
                "" + port,
                "IpPermissions.1.ToPort",
                "" + port,
                "IpPermissions.1.Groups.1.GroupId",
                from);
    }

    private void role(String trusted) {
        call("iam", "Arn", "CreateRole", "RoleName", role, "AssumeRolePolicyDocument", """
                {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "%s"}, "Action": "sts:AssumeRole"}]}""".formatted(trusted));
    }

    private void attach(String name, String action) {
        call(
                "iam",
                "RequestId",
                "AttachRolePolicy",
                "RoleName",
                role,
                "PolicyArn",
                call("iam", "Arn", "CreatePolicy", "PolicyName", name, "PolicyDocument", policy("Allow", action)));
    }

    private static String policy(String effect, String action) {
        return """
                {"Version": "2012-10-17", "Statement": [{"Effect": "%s", "Action": "%s", "Resource": "*"}]}""".formatted(effect, action);
    }

    private static String ec2(String element, String action, String... parameters) {
        return call("ec2", element, action, parameters);
    }

    private static String elb(String element, String action, String... parameters) {
        return call("elasticloadbalancing", element, action, parameters);
    }

    /** Takes names and values in turn, and returns the text of an element of the reply, if it has that. */
    private static String call(String service, String element, String action, String... parameters) {
        StringBuilder form = new StringBuilder("Version=2015-12-01&Action=" + action);
        for (int i = 0; i < parameters.length; i += 2) {
            form.append('&').append(parameters[i]).append('=').append(URLEncoder.encode(parameters[i + 1], UTF_8));
        }
        Matcher text = Pattern.compile("<" + element + ">([^<]*)<").matcher(post(service, form.toString()));
        return text.find() ? text.group(1) : "";
    }

    @SneakyThrows
    private static String post(String service, String form) {
        HttpRequest request = HttpRequest.newBuilder(moto.address())
                .version(HttpClient.Version.HTTP_1_1)
                .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=testing/20260101/us-east-1/" + service + "/aws4_request")
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build();
        HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }
}
