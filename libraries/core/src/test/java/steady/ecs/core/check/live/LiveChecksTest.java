package steady.ecs.core.check.live;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.simulator.example.ExampleSurroundings.SECRET;
import static steady.ecs.simulator.example.ExampleSurroundings.TARGET_GROUP;
import static steady.ecs.simulator.example.ExampleSurroundings.json;
import static steady.ecs.simulator.example.ExampleSurroundings.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.SimulatedAws;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.OtherResource;

/** What the live checks find in the example's surroundings, given a failure of each cause. */
class LiveChecksTest {
    private static final String GRANT =
            "{Statement: [{Effect: 'Allow', Principal: {AWS: 'arn:aws:iam::123456789012:role/exec'}, Action: '*', Resource: '*'}]}";
    private static final String ENDPOINT =
            "{VpcId: 'vpc-1', ServiceName: 'com.amazonaws.us-east-1.secretsmanager', VpcEndpointType: 'Interface', SubnetIds: ['subnet-a'], %s}";

    @AutoClose
    private final SimulatedAws aws = new SimulatedAws();

    private final Account account = aws.account;
    private final ObjectNode service = ExampleSurroundings.serviceRequest("web", "shop");
    private String definitionChanges = "{}";

    LiveChecksTest() {
        ExampleSurroundings.putIn(account);
        account.setResourcePageSize(2);
    }

    static Stream<Cause> explainable() {
        return Stream.of(Cause.values()).filter(LiveChecks::canExplain);
    }

    @ParameterizedTest
    @MethodSource("explainable")
    void soundSurroundingsExplainNothing(Cause cause) {
        assertThat(explain(cause)).isEmpty();
        assertThat(aws.log).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void aMistakeIsProvedUnlessAReadIsDenied(Mistake mistake) {
        mistake.make(account);
        Cause shown = Cause.withCode(mistake.cause()).orElseThrow().shownAs();

        assertThat(explain(shown)).startsWith("proved " + mistake.cause()).contains(mistake.expectedInMessage());

        for (String action : account.calls().stream()
                .map(Call::action)
                .filter(action -> !action.startsWith("ecs:"))
                .distinct()
                .toList()) {
            account.allowEverything();
            account.deny(action);
            // Only a repository's policy is beside the point, since none can grant a token.
            assertThat(explain(shown))
                    .as(action)
                    .matches(found -> !found.startsWith("proved") || isBesideThePoint(action, mistake));
        }
    }

    /** Each of these lets tasks through, or may, in spite of the mistake. */
    static Stream<Arguments> otherWays() {
        return Stream.of(
                Arguments.of(
                        Mistake.NO_NAT_ROUTE, route("DestinationCidrBlock: '0.0.0.0/0', TransitGatewayId: 'tgw-1'")),
                Arguments.of(
                        Mistake.NO_NAT_ROUTE,
                        route("DestinationCidrBlock: '10.9.0.0/16', VpcPeeringConnectionId: 'pcx-1'")),
                Arguments.of(Mistake.NO_NAT_ROUTE, route("DestinationPrefixListId: 'pl-1', NatGatewayId: 'nat-1'")),
                Arguments.of(
                        Mistake.NO_NAT_ROUTE,
                        route("DestinationIpv6CidrBlock: '::/0', EgressOnlyInternetGatewayId: 'eigw-1'")),
                Arguments.of(
                        Mistake.NO_NAT_ROUTE,
                        resource("EC2::VPCEndpoint", "vpce-1", ENDPOINT.formatted("PrivateDnsEnabled: false"))),
                Arguments.of(
                        Mistake.NO_NAT_ROUTE,
                        resource(
                                "EC2::Subnet",
                                "subnet-a",
                                "{VpcId: 'vpc-9', CidrBlock: '10.9.0.0/24', OwnerId: '999999999999'}")),
                Arguments.of(
                        Mistake.NO_NAT_ROUTE,
                        resource("EC2::Subnet", "subnet-a", "{VpcId: 'vpc-1', Ipv6Native: true}")),
                Arguments.of(
                        Mistake.NO_NAT_ROUTE,
                        resource("EC2::VPC", "vpc-1", "{CidrBlock: '10.0.0.0/16', EnableDnsSupport: false}")),
                Arguments.of(
                        Mistake.SECRET_NOT_GRANTED,
                        resource(
                                "SecretsManager::ResourcePolicy",
                                "grant",
                                "{SecretId: '" + SECRET + "', ResourcePolicy: " + GRANT + "}")),
                Arguments.of(
                        Mistake.SECRET_NOT_GRANTED,
                        role("ManagedPolicyArns: ['arn:aws:iam::aws:policy/SecretsManagerReadWrite']")),
                Arguments.of(
                        Mistake.SECRET_NOT_GRANTED, role("ManagedPolicyArns: ['arn:aws:iam::aws:policy/Unreadable']")),
                Arguments.of(Mistake.KEY_NOT_GRANTED, resource("KMS::Key", "1234", "{KeyPolicy: " + GRANT + "}")),
                Arguments.of(
                        Mistake.KEY_NOT_GRANTED,
                        resource("SecretsManager::Secret", SECRET, "{KmsKeyId: 'alias/aws/secretsmanager'}")),
                Arguments.of(
                        Mistake.TASK_GROUP_CLOSED,
                        resource(
                                "EC2::SecurityGroupIngress",
                                "list",
                                "{GroupId: 'sg-tasks', IpProtocol: '-1', SourcePrefixListId: 'pl-1'}")));
    }

    @ParameterizedTest
    @MethodSource("otherWays")
    void anotherWayLeavesNothingProved(Mistake mistake, OtherResource otherWay) {
        mistake.make(account);
        account.putResource(otherWay);

        assertThat(explain(Cause.withCode(mistake.cause()).orElseThrow())).doesNotStartWith("proved");
    }

    @Test
    void aRouteToADeletedGatewayIsABlackhole() {
        account.removeResources(resource -> resource.id().equals("nat-1"));

        assertThat(explain(Cause.REGISTRY_UNREACHABLE))
                .startsWith("proved")
                .contains("route table rtb-private is a blackhole");
    }

    @Test
    void aNetworkAclOnTheWayIsNamed() {
        account.putResource(resource("EC2::NetworkAcl", "acl-1", "{VpcId: 'vpc-1'}"));
        account.putResource(
                resource(
                        "EC2::NetworkAclEntry",
                        "in",
                        "{NetworkAclId: 'acl-1', RuleNumber: 1, RuleAction: 'allow', Protocol: 6, CidrBlock: '0.0.0.0/0', PortRange: {From: 443, To: 443}}"));
        account.putResource(resource(
                "EC2::SubnetNetworkAclAssociation", "nat", "{NetworkAclId: 'acl-1', SubnetId: 'subnet-public-a'}"));

        assertThat(explain(Cause.LOGS_UNREACHABLE))
                .startsWith("proved")
                .contains("Network ACL acl-1 does not let TCP ports 32768-60999 out");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "SecurityGroupIds: ['sg-files'] | No ingress rule of security group sg-files admits TCP port 443",
                "SecurityGroupIds: ['sg-open'], PolicyDocument: {Statement: []} | The policy of endpoint vpce-1 does not allow"
            })
    void anEndpointTakesTheTrafficInSpiteOfANatGateway(String settings, String problem) {
        account.putResource(resource(
                "EC2::SecurityGroup",
                "sg-open",
                "{VpcId: 'vpc-1', SecurityGroupIngress: [{IpProtocol: '-1', CidrIp: '10.0.0.0/16'}]}"));
        account.putResource(resource(
                "EC2::VPCEndpoint",
                "vpce-1",
                ENDPOINT.formatted("PrivateDnsEnabled: true, ServiceRegion: 'us-east-1', "
                        + settings.replace(
                                "[]", "[{Effect: 'Allow', Principal: '*', Action: 's3:*', Resource: '*'}]"))));

        assertThat(explain(Cause.SECRETS_UNREACHABLE)).startsWith("proved").contains(problem);
    }

    @Test
    void oneBadSubnetIsReportedButNotProved() {
        account.removeResources(resource -> resource.id().equals("subnet-b-routes"));

        assertThat(explain(Cause.SECRETS_UNREACHABLE)).startsWith("likely").endsWith("in subnet subnet-b.");
    }

    @Test
    void anEndpointWithoutGroupsHasTheDefaultOneWhichAdmitsOnlyItsMembers() {
        account.putResource(resource("EC2::VPCEndpoint", "vpce-1", ENDPOINT.formatted("PrivateDnsEnabled: true")));

        assertThat(explain(Cause.SECRETS_UNREACHABLE))
                .startsWith("proved")
                .contains("No ingress rule of security group sg-");
    }

    @Test
    void aCapacityProviderOfFargateCountsAsFargate() {
        aws.call(
                "PutClusterCapacityProviders",
                "{'cluster': 'prod', 'capacityProviders': ['FARGATE_SPOT'], 'defaultCapacityProviderStrategy': []}");
        account.advance(Duration.ofMinutes(2));
        service.setAll(
                json("{launchType: null, capacityProviderStrategy: [{capacityProvider: 'FARGATE_SPOT', weight: 1}]}"));
        Mistake.NO_NAT_ROUTE.make(account);

        assertThat(explain(Cause.SECRETS_UNREACHABLE)).startsWith("proved");
    }

    @Test
    void anInstanceMayHaveAProxySoItsRoutesAreNotRead() {
        onAnInstance(0);
        Mistake.NO_NAT_ROUTE.make(account);

        assertThat(explain(Cause.SECRETS_UNREACHABLE)).isEmpty();
        assertThat(account.calls()).noneMatch(call -> call.service().equals("ec2"));
    }

    @ParameterizedTest
    @CsvSource({
        "0,    traffic-port, proved target-unhealthy: No ingress rule of security group sg-files",
        "8080, 8081,         proved health-port-unmapped"
    })
    void aHealthCheckOfAnInstanceIsFollowed(int hostPort, String healthPort, String start) {
        String instance = onAnInstance(hostPort);
        account.putResource(resource(
                "ElasticLoadBalancingV2::TargetGroup",
                TARGET_GROUP,
                "{VpcId: 'vpc-1', HealthCheckPort: '" + healthPort + "'}"));
        if (hostPort == 0) {
            account.putResource(
                    resource("EC2::Instance", instance, "{SubnetId: 'subnet-a', SecurityGroupIds: ['sg-files']}"));
        }

        assertThat(explain(Cause.TARGET_UNHEALTHY)).startsWith(start);
    }

    @Test
    void aHealthyTargetTakesTheProofAway() {
        Mistake.TASK_GROUP_CLOSED.make(account);
        assertThat(explain(Cause.TARGET_UNHEALTHY)).startsWith("proved");

        account.advance(Duration.ofMinutes(5));

        assertThat(explain(Cause.TARGET_UNHEALTHY)).startsWith("likely");
    }

    @Test
    void aTargetGroupInAnotherVpcIsFound() {
        account.putResource(
                resource("ElasticLoadBalancingV2::TargetGroup", TARGET_GROUP, "{TargetType: 'ip', VpcId: 'vpc-2'}"));

        assertThat(explain(Cause.TARGET_GROUP_IN_OTHER_VPC)).startsWith("proved target-group-in-other-vpc");
    }

    @Test
    void aBoundaryIsRead() {
        String boundary = "arn:aws:iam::123456789012:policy/boundary";
        account.putResource(role("PermissionsBoundary: '" + boundary + "'"));
        account.putResource(resource(
                "IAM::ManagedPolicy",
                boundary,
                "{PolicyDocument: {Statement: [{Effect: 'Allow', NotAction: 'kms:*', Resource: '*'}]}}"));

        assertThat(explain(Cause.KMS_DENIED))
                .startsWith("proved")
                .contains("The permissions boundary of execution role exec does not allow kms:Decrypt");
        assertThat(explain(Cause.ROLE_NOT_ASSUMABLE)).isEmpty();
    }

    @Test
    void aRoleOfAnotherAccountIsNotTakenForOneOfTheSameName() {
        Mistake.WRONG_TRUST.make(account);
        definitionChanges = "{executionRoleArn: 'arn:aws:iam::999999999999:role/exec'}";

        assertThat(explain(Cause.ROLE_NOT_ASSUMABLE) + explain(Cause.SECRET_DENIED))
                .isEmpty();
        assertThat(account.calls()).noneMatch(call -> call.service().equals("iam"));
    }

    @Test
    void aPolicyThatIsNoJsonSkipsTheCheck() {
        account.putResource(resource("KMS::Key", "1234", "{KeyPolicy: '{'}"));

        assertThat(explain(Cause.KMS_DENIED)).isEmpty();
        assertThat(aws.log).anyMatch(line -> line.startsWith("A live check was skipped"));
    }

    private static boolean isBesideThePoint(String action, Mistake mistake) {
        return action.equals("ecr:GetRepositoryPolicy") && mistake == Mistake.NO_PULL_PERMISSION;
    }

    /** Returns the instance's id. */
    private String onAnInstance(int hostPort) {
        String arn = account.addInstances("prod", 1).get(0);
        service.setAll(json("{launchType: 'EC2', networkConfiguration: null}"));
        definitionChanges =
                "{networkMode: 'bridge', requiresCompatibilities: [], volumes: [], containerDefinitions: [{name: 'app', image: 'nginx',"
                        + " secrets: [{name: 'A', valueFrom: '" + SECRET
                        + "'}], portMappings: [{containerPort: 80, hostPort: " + hostPort + "}]}]}";
        return account.call(
                        "DescribeContainerInstances", json("{cluster: 'prod', containerInstances: ['" + arn + "']}"))
                .findValue("ec2InstanceId")
                .asText();
    }

    private static OtherResource route(String settings) {
        return resource("EC2::Route", "other", "{RouteTableId: 'rtb-private', " + settings + "}");
    }

    private static OtherResource role(String settings) {
        return resource(
                "IAM::Role",
                "exec",
                "{AssumeRolePolicyDocument: {Statement: [{Effect: 'Allow', Principal: '*', Action: '*'}]}, " + settings
                        + "}");
    }

    /** Creates the service on first use. Gives "proved" or "likely", the code and the problem, or else the empty string. */
    private String explain(Cause cause) {
        if (account.rollouts().isEmpty()) {
            ExampleSurroundings.register(account, "v1", definition -> definition.setAll(json(definitionChanges)));
            account.call("CreateService", service);
        }
        EcsReader ecs = aws.calls.ecs();
        Service live = ecs.service(SimulatedAws.WEB).orElseThrow();
        List<Task> tasks = ecs.tasks(
                "prod",
                ecs.taskArns("prod", TaskFilter.ofService("web", null), null, 100)
                        .arns());
        Snapshot snapshot = Snapshot.of(ecs.now(), live)
                .withDefinition(Optional.of(ecs.taskDefinition("shop")))
                .withLive(Optional.of(new Snapshot.Sample(tasks, true)));
        return new LiveChecks(aws.calls)
                .explain(
                        Finding.ofEvent(cause, "", ecs.now()),
                        snapshot,
                        live.deployments().get(0).id())
                .map(found -> (found.isProved() ? "proved " : "likely ")
                        + found.cause().code() + ": " + found.problem())
                .orElse("");
    }
}
