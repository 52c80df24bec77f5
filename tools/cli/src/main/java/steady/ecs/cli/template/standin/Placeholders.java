package steady.ecs.cli.template.standin;

import static java.util.Map.entry;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import steady.ecs.cli.template.Reference;

/** The {@code Ref} and {@code GetAtt} values of a resource that is not provisioned. */
public final class Placeholders {
    private static final String BALANCING = "{arn:elasticloadbalancing}";
    private static final String IAM = "arn:{partition}:iam::{account}:";
    private static final String POLICY = IAM + "policy{path}{given}";
    private static final String TASK_DEFINITION = "{arn:ecs}task-definition/{given}:{hex16}";
    private static final String AUTO_SCALING_GROUP =
            "{arn:autoscaling}autoScalingGroup:{uuid}:autoScalingGroupName/{given}";

    private static final Pattern OWNER = Pattern.compile("^(AWS|Steady)::");
    private static final Set<String> IDS = Set.of(
            "",
            "Id",
            "GroupId",
            "SubnetId",
            "VpcId",
            "KeyId",
            "FileSystemId",
            "AccessPointId",
            "RouteTableId",
            "NatGatewayId",
            "InternetGatewayId",
            "LaunchTemplateId",
            "InstanceId");

    /** Attributes that give back the property of the same name. */
    private static final Set<String> ECHOED =
            Set.of("CidrBlock", "AvailabilityZone", "AvailabilityZoneId", "VpcId", "Value");

    /**
     * Formats for {@link StandIns#fill}, in which {@code {given}} is the resource's name.
     *
     * @param nameProperty the property that names the resource, if any
     */
    private record Formats(String nameProperty, String ref, String arn) {}

    private static final Formats NAMESPACE = byId("Name", "servicediscovery", "namespace", "ns-{hex16}");

    private static final String SECRET_ATTACHMENT = "AWS::SecretsManager::SecretTargetAttachment";

    /** Attributes that name something other than the resource itself, by type and attribute. */
    private static final Map<String, String> PARTS = Map.of(
            "AWS::EC2::VPC.DefaultSecurityGroup", "sg-{hex17}",
            "AWS::EC2::VPC.DefaultNetworkAcl", "acl-{hex17}",
            "AWS::RDS::DBInstance.MasterUserSecret.SecretArn", "{arn:secretsmanager}secret:rds!db-{uuid}-{random6}",
            "AWS::RDS::DBCluster.MasterUserSecret.SecretArn",
                    "{arn:secretsmanager}secret:rds!cluster-{uuid}-{random6}");

    /** The types that ECS resources commonly refer to. */
    private static final Map<String, Formats> FORMATS = Map.ofEntries(
            entry("EC2::VPC", byId("", "ec2", "vpc", "vpc-{hex17}")),
            entry("EC2::Subnet", byId("", "ec2", "subnet", "subnet-{hex17}")),
            entry("EC2::SecurityGroup", byId("", "ec2", "security-group", "sg-{hex17}")),
            entry("EC2::RouteTable", byId("", "ec2", "route-table", "rtb-{hex17}")),
            entry("EC2::NetworkAcl", byId("", "ec2", "network-acl", "acl-{hex17}")),
            entry("EC2::InternetGateway", byId("", "ec2", "internet-gateway", "igw-{hex17}")),
            entry("EC2::NatGateway", byId("", "ec2", "natgateway", "nat-{hex17}")),
            entry("EC2::LaunchTemplate", byId("LaunchTemplateName", "ec2", "launch-template", "lt-{hex17}")),
            entry("EC2::Instance", byId("", "ec2", "instance", "i-{hex17}")),
            entry("AutoScaling::AutoScalingGroup", named("AutoScalingGroupName", AUTO_SCALING_GROUP)),
            entry("AutoScaling::LaunchConfiguration", new Formats("LaunchConfigurationName", "{given}", "{given}")),
            entry("IAM::Role", named("RoleName", IAM + "role{path}{given}")),
            entry("IAM::InstanceProfile", named("InstanceProfileName", IAM + "instance-profile{path}{given}")),
            entry("IAM::ManagedPolicy", new Formats("ManagedPolicyName", POLICY, POLICY)),
            entry("KMS::Alias", named("AliasName", "{arn:kms}{given}")),
            entry("ECS::Cluster", named("ClusterName", "{arn:ecs}cluster/{given}")),
            entry("ECS::TaskDefinition", new Formats("Family", TASK_DEFINITION, TASK_DEFINITION)),
            entry("Logs::LogGroup", named("LogGroupName", "{arn:logs}log-group:{given}:*")),
            entry("S3::Bucket", named("BucketName", "arn:{partition}:s3:::{given}")),
            entry("ECR::Repository", named("RepositoryName", "{arn:ecr}repository/{given}")),
            entry("Lambda::Function", named("FunctionName", "{arn:lambda}function:{given}")),
            entry("CloudWatch::Alarm", named("AlarmName", "{arn:cloudwatch}alarm:{given}")),
            entry("SSM::Parameter", named("Name", "{arn:ssm}parameter/{given}")),
            entry("DynamoDB::Table", named("TableName", "{arn:dynamodb}table/{given}")),
            entry("ECS::CapacityProvider", named("Name", "{arn:ecs}capacity-provider/{given}")),
            entry("ElasticLoadBalancing::LoadBalancer", new Formats("LoadBalancerName", "{name32}", "{name32}")),
            entry("ElasticLoadBalancingV2::LoadBalancer", byArn(BALANCING + "loadbalancer/app/{name32}/{hex16}")),
            entry("ElasticLoadBalancingV2::TargetGroup", byArn(BALANCING + "targetgroup/{name32}/{hex16}")),
            entry("ElasticLoadBalancingV2::Listener", byArn(BALANCING + "listener/app/{name32}/{hex16}/{hex16}")),
            entry(
                    "ElasticLoadBalancingV2::ListenerRule",
                    byArn(BALANCING + "listener-rule/app/{name32}/{hex16}/{hex16}/{hex16}")),
            entry("VpcLattice::TargetGroup", byArn("{arn:vpc-lattice}targetgroup/tg-{hex17}")),
            entry("SecretsManager::Secret", byArn("{arn:secretsmanager}secret:{given}-{random6}")),
            entry("SNS::Topic", byArn("{arn:sns}{name}")),
            entry(
                    "SQS::Queue",
                    new Formats("QueueName", "https://sqs.{region}.{suffix}/{account}/{given}", "{arn:sqs}{given}")),
            entry("KMS::Key", byId("", "kms", "key", "{uuid}")),
            entry("EFS::FileSystem", byId("", "elasticfilesystem", "file-system", "fs-{hex17}")),
            entry("EFS::AccessPoint", byId("", "elasticfilesystem", "access-point", "fsap-{hex17}")),
            entry("ServiceDiscovery::Service", byId("Name", "servicediscovery", "service", "srv-{hex16}")),
            entry("ServiceDiscovery::HttpNamespace", NAMESPACE),
            entry("ServiceDiscovery::PrivateDnsNamespace", NAMESPACE),
            entry("ServiceDiscovery::PublicDnsNamespace", NAMESPACE));

    private static Formats byId(String nameProperty, String service, String resource, String id) {
        return new Formats(nameProperty, id, "{arn:" + service + "}" + resource + "/" + id);
    }

    private static Formats named(String nameProperty, String arn) {
        return new Formats(nameProperty, "{given}", arn);
    }

    private static Formats byArn(String arn) {
        return new Formats("Name", arn, arn);
    }

    private static Optional<Formats> formatsOf(String type) {
        return Optional.ofNullable(FORMATS.get(OWNER.matcher(type).replaceFirst("")));
    }

    /**
     * The value of a reference.
     *
     * @param property gives the text of one of the resource's properties, if it has that property
     * @param hint the property that receives the value, which decides its shape when the type does not
     */
    public static String value(
            Reference reference,
            String type,
            Function<String, Optional<String>> property,
            String hint,
            StandIns standIns) {
        Optional<String> echoed = echoedValue(type, reference.attribute(), property);
        if (echoed.isPresent()) {
            return echoed.get();
        }
        standIns.countUse();
        String name = standIns.inputs().stackName() + "-" + reference.name();
        String part = PARTS.get(type + "." + reference.attribute());
        if (part != null) {
            return standIns.fill(part, name);
        }
        return formatsOf(type)
                .flatMap(formats -> format(formats, reference.attribute()).map(format -> {
                    String filled = standIns.fill(format, name);
                    String given =
                            property.apply(formats.nameProperty()).orElseGet(() -> standIns.fill("{name}", name));
                    // A parameter's ARN has one slash before its name, whether or not the name starts with one.
                    return filled.replace(
                                    "{path}",
                                    filled.contains("{path}")
                                            ? property.apply("Path").orElse("/")
                                            : "")
                            .replace("parameter/{given}", "parameter/" + given.replaceFirst("^/", ""))
                            .replace("{given}", given);
                }))
                .orElseGet(() -> unknown(reference, type, hint, standIns));
    }

    /** The {@code Ref} of a secret's attachment is the secret's ARN, which is how the CDK names a database's secret. */
    private static Optional<String> echoedValue(
            String type, String attribute, Function<String, Optional<String>> property) {
        if (type.equals(SECRET_ATTACHMENT)) {
            return property.apply("SecretId").filter(id -> id.startsWith("arn:"));
        }
        return Optional.of(attribute)
                .filter(name -> type.startsWith("AWS::") && ECHOED.contains(name))
                .flatMap(property);
    }

    private static Optional<String> format(Formats formats, String attribute) {
        if (IDS.contains(attribute)) {
            return Optional.of(formats.ref());
        }
        if (attribute.equals("RepositoryUri")) {
            return Optional.of("{account}.dkr.ecr.{region}.{suffix}/{given}");
        }
        if (attribute.equals("Name") || attribute.equals(formats.nameProperty())) {
            return Optional.of("{given}");
        }
        return attribute.endsWith("Arn") || attribute.endsWith("ARN") ? Optional.of(formats.arn()) : Optional.empty();
    }

    private static String unknown(Reference reference, String type, String hint, StandIns standIns) {
        String[] parts = type.toLowerCase(Locale.ROOT).split("::", -1);
        boolean isArn = reference.attribute().equals("Arn") && parts.length == 3 && !StandIns.knows(hint);
        String guess = isArn
                ? standIns.fill(
                        "{arn:%s}%s/{name}".formatted(parts[1].replaceAll("\\W", ""), parts[2]), reference.name())
                : standIns.invent(reference.toString(), hint);
        return standIns.supply("placeholder " + reference, "", guess);
    }
}
