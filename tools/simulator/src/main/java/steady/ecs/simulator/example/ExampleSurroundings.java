package steady.ecs.simulator.example;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/**
 * A sound VPC, load balancer, role, secret and file system, with a task definition and a service that use them all. Tests
 * and benchmarks of the live checks start from these, and then make one {@link Mistake}.
 */
public final class ExampleSurroundings {
    public static final String CLUSTER = "prod";
    public static final String TARGET_GROUP = Arns.of("elasticloadbalancing", "targetgroup/web/0123456789abcdef");
    public static final String SECRET = Arns.of("secretsmanager", "secret:db-AbCdEf");
    public static final String KEY = Arns.of("kms", "key/1234");
    static final String BALANCER = Arns.of("elasticloadbalancing", "loadbalancer/app/shop/0123456789abcdef");

    private static final String REPOSITORY = Arns.ACCOUNT + ".dkr.ecr." + Arns.REGION + ".amazonaws.com/shop";

    private ExampleSurroundings() {}

    public static void putIn(Account account) {
        Stream.concat(network(), others()).forEach(account::putResource);
    }

    /** Gives an empty account the cluster, the surroundings, and the revisions shop:1 and shop:2. */
    public static void setUpWithTwoRevisions(Account account) {
        account.call("CreateCluster", Json.object().put("clusterName", CLUSTER));
        putIn(account);
        Stream.of("v1", "v2").forEach(tag -> register(account, tag, UnaryOperator.identity()));
    }

    /** Pushes an image, and registers a revision of shop that runs it. Returns its family:revision. */
    public static String register(Account account, String tag, UnaryOperator<ObjectNode> change) {
        account.pushImage(REPOSITORY + ":" + tag);
        ObjectNode definition = json("""
                {family: 'shop', networkMode: 'awsvpc', cpu: '256', memory: '512', requiresCompatibilities: ['FARGATE'],
                 executionRoleArn: '%s', volumes: [{name: 'files', efsVolumeConfiguration: {fileSystemId: 'fs-1'}}],
                 containerDefinitions: [{name: 'app', image: '%s', essential: true, portMappings: [{containerPort: 80}],
                   secrets: [{name: 'PASSWORD', valueFrom: '%s:password::'}],
                   mountPoints: [{sourceVolume: 'files', containerPath: '/files'}],
                   logConfiguration: {logDriver: 'awslogs', options: {'awslogs-group': '/ecs/shop',
                     'awslogs-region': 'us-east-1', 'awslogs-stream-prefix': 'ecs'}}}]}""".formatted(Arns.role("exec"), REPOSITORY + ":" + tag, SECRET));
        return "shop:"
                + account.call("RegisterTaskDefinition", change.apply(definition))
                        .at("/taskDefinition/revision");
    }

    /** The CreateService request for two tasks behind the load balancer. */
    public static ObjectNode serviceRequest(String name, String taskDefinition) {
        return json("""
                {cluster: '%s', serviceName: '%s', taskDefinition: '%s', desiredCount: 2, launchType: 'FARGATE',
                 networkConfiguration: {awsvpcConfiguration: {subnets: ['subnet-a', 'subnet-b'], securityGroups: ['sg-tasks']}},
                 loadBalancers: [{targetGroupArn: '%s', containerName: 'app', containerPort: 80}]}""".formatted(CLUSTER, name, taskDefinition, TARGET_GROUP));
    }

    /** The same service as a template's properties. */
    public static ObjectNode serviceProperties(String name, String taskDefinition) {
        return Json.capitalised(serviceRequest(name, taskDefinition));
    }

    /** Takes the type without its {@code AWS::}, and JSON in which quotes are single and names need none. */
    public static OtherResource resource(String type, String id, String properties) {
        return OtherResource.of(type, id, json(properties).toString());
    }

    /** Takes the same JSON. */
    public static ObjectNode json(String text) {
        return Json.parseRelaxed(text);
    }

    static OtherResource role(String trusted) {
        return resource("IAM::Role", "exec", """
                {AssumeRolePolicyDocument: {Statement: [{Effect: 'Allow', Principal: {Service: '%s'}, Action: 'sts:AssumeRole'}]}}""".formatted(trusted));
    }

    private static Stream<OtherResource> network() {
        Stream<OtherResource> ofEachZone = Stream.of("a", "b")
                .flatMap(zone -> Stream.of(
                                subnet("subnet-" + zone, zone, zone.equals("a") ? 0 : 1, "rtb-private"),
                                subnet("subnet-public-" + zone, zone, zone.equals("a") ? 2 : 3, "rtb-public"),
                                Stream.of(resource(
                                        "EFS::MountTarget",
                                        "fsmt-" + zone,
                                        "{FileSystemId: 'fs-1', SubnetId: 'subnet-" + zone
                                                + "', SecurityGroups: ['sg-files']}")))
                        .flatMap(Function.identity()));
        return Stream.concat(
                ofEachZone,
                Stream.of(
                        resource("EC2::VPC", "vpc-1", "{CidrBlock: '10.0.0.0/16', EnableDnsHostnames: true}"),
                        resource(
                                "EC2::VPCGatewayAttachment",
                                "attachment",
                                "{VpcId: 'vpc-1', InternetGatewayId: 'igw-1'}"),
                        resource("EC2::NatGateway", "nat-1", "{SubnetId: 'subnet-public-a'}"),
                        resource("EC2::RouteTable", "rtb-public", "{VpcId: 'vpc-1'}"),
                        resource("EC2::RouteTable", "rtb-private", "{VpcId: 'vpc-1'}"),
                        resource(
                                "EC2::Route",
                                "public-route",
                                "{RouteTableId: 'rtb-public', DestinationCidrBlock: '0.0.0.0/0', GatewayId: 'igw-1'}"),
                        resource(
                                "EC2::Route",
                                "nat-route",
                                "{RouteTableId: 'rtb-private', DestinationCidrBlock: '0.0.0.0/0', NatGatewayId: 'nat-1'}"),
                        resource("EC2::SecurityGroup", "sg-balancer", "{VpcId: 'vpc-1'}"),
                        resource("EC2::SecurityGroup", "sg-tasks", "{VpcId: 'vpc-1'}"),
                        resource("EC2::SecurityGroup", "sg-files", "{VpcId: 'vpc-1'}"),
                        ingress("health-rule", "sg-tasks", 80, "sg-balancer"),
                        ingress("nfs-rule", "sg-files", 2049, "sg-tasks")));
    }

    private static Stream<OtherResource> others() {
        return Stream.of(
                resource(
                        "ElasticLoadBalancingV2::LoadBalancer",
                        BALANCER,
                        "{Subnets: ['subnet-public-a', 'subnet-public-b'], SecurityGroups: ['sg-balancer']}"),
                resource(
                        "ElasticLoadBalancingV2::TargetGroup",
                        TARGET_GROUP,
                        "{TargetType: 'ip', VpcId: 'vpc-1', Protocol: 'HTTP'}"),
                resource(
                        "ElasticLoadBalancingV2::Listener",
                        "listener",
                        "{LoadBalancerArn: '" + BALANCER + "', DefaultActions: [{TargetGroupArn: '" + TARGET_GROUP
                                + "'}]}"),
                role("ecs-tasks.amazonaws.com"),
                resource(
                        "IAM::ManagedPolicy",
                        "arn:aws:iam::" + Arns.ACCOUNT + ":policy/pull",
                        "{Roles: ['exec'], " + allow("ecr:*", "*") + "}"),
                inlinePolicy("logs", "logs:*", "*"),
                inlinePolicy("secret", "secretsmanager:GetSecretValue", SECRET),
                inlinePolicy("key", "kms:Decrypt", KEY),
                resource("SecretsManager::Secret", SECRET, "{KmsKeyId: 'alias/shop'}"),
                resource("KMS::Alias", "alias/shop", "{TargetKeyId: '1234'}"),
                resource("KMS::Key", "1234", "{}"));
    }

    private static Stream<OtherResource> subnet(String id, String zone, int block, String routeTable) {
        return Stream.of(
                resource(
                        "EC2::Subnet",
                        id,
                        "{VpcId: 'vpc-1', CidrBlock: '10.0." + block + ".0/24', AvailabilityZone: '" + Arns.REGION
                                + zone + "'}"),
                resource(
                        "EC2::SubnetRouteTableAssociation",
                        id + "-routes",
                        "{SubnetId: '" + id + "', RouteTableId: '" + routeTable + "'}"));
    }

    private static OtherResource ingress(String id, String group, int port, String from) {
        return resource(
                "EC2::SecurityGroupIngress",
                id,
                "{GroupId: '" + group + "', IpProtocol: 'tcp', FromPort: " + port + ", ToPort: " + port
                        + ", SourceSecurityGroupId: '" + from + "'}");
    }

    private static OtherResource inlinePolicy(String name, String action, String resource) {
        return resource(
                "IAM::Policy",
                name + "-policy",
                "{PolicyName: '" + name + "', Roles: ['exec'], " + allow(action, resource) + "}");
    }

    private static String allow(String action, String resource) {
        return "PolicyDocument: {Statement: [{Effect: 'Allow', Action: '" + action + "', Resource: '" + resource
                + "'}]}";
    }
}
