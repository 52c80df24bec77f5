package steady.ecs.cli.template.standin;

import static java.util.Map.entry;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import steady.ecs.cli.template.Reference;

/** The {@code Ref} and {@code GetAtt} values of a resource that is not provisioned. */
public final class Placeholders {
    private static final String BALANCING = "{arn:elasticloadbalancing}";

    /**
     * Formats for {@link StandIns#fill}, in which {@code {given}} is the resource's name.
     *
     * @param nameProperty the property that names the resource, if any
     */
    private record Formats(String nameProperty, String ref, String arn) {}

    private static final Formats NAMESPACE = byId("Name", "servicediscovery", "namespace", "ns-{hex16}");

    /** The types that ECS resources commonly refer to. */
    private static final Map<String, Formats> FORMATS = Map.ofEntries(
            entry("EC2::VPC", byId("", "ec2", "vpc", "vpc-{hex17}")),
            entry("EC2::Subnet", byId("", "ec2", "subnet", "subnet-{hex17}")),
            entry("EC2::SecurityGroup", byId("", "ec2", "security-group", "sg-{hex17}")),
            entry("IAM::Role", named("RoleName", "arn:{partition}:iam::{account}:role/{given}")),
            entry("Logs::LogGroup", named("LogGroupName", "{arn:logs}log-group:{given}:*")),
            entry("S3::Bucket", named("BucketName", "arn:{partition}:s3:::{given}")),
            entry("ECR::Repository", named("RepositoryName", "{arn:ecr}repository/{given}")),
            entry("Lambda::Function", named("FunctionName", "{arn:lambda}function:{given}")),
            entry("CloudWatch::Alarm", named("AlarmName", "{arn:cloudwatch}alarm:{given}")),
            entry("SSM::Parameter", named("Name", "{arn:ssm}parameter/{name}")),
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
            entry("SecretsManager::Secret", byArn("{arn:secretsmanager}secret:{name}-AbCdEf")),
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
        return Optional.ofNullable(FORMATS.get(type.replaceFirst("^AWS::", "")));
    }

    /** The property that names a resource of this type; empty if there is none. */
    public static String nameProperty(String type) {
        return formatsOf(type).map(Formats::nameProperty).orElse("");
    }

    /**
     * The value of a reference.
     *
     * @param givenName the value of the resource's {@link #nameProperty}, if it has one
     * @param hint the property that receives the value, which decides its shape when the type does not
     */
    public static String value(
            Reference reference, String type, Optional<String> givenName, String hint, StandIns standIns) {
        standIns.countUse();
        String name = standIns.inputs().stackName() + "-" + reference.name();
        return formatsOf(type)
                .flatMap(formats -> format(formats, reference.attribute()))
                .map(format -> standIns.fill(format, name)
                        .replace("{given}", givenName.orElseGet(() -> standIns.fill("{name}", name))))
                .orElseGet(() -> unknown(reference, type, hint, standIns));
    }

    private static Optional<String> format(Formats formats, String attribute) {
        if (attribute.isEmpty() || attribute.matches("Id|GroupId|SubnetId|VpcId|KeyId|FileSystemId|AccessPointId")) {
            return Optional.of(formats.ref());
        }
        if (attribute.equals("RepositoryUri")) {
            return Optional.of("{account}.dkr.ecr.{region}.{suffix}/{given}");
        }
        if (attribute.equals("Name") || attribute.equals(formats.nameProperty())) {
            return Optional.of("{given}");
        }
        return attribute.endsWith("Arn") ? Optional.of(formats.arn()) : Optional.empty();
    }

    private static String unknown(Reference reference, String type, String hint, StandIns standIns) {
        String[] parts = type.toLowerCase(Locale.ROOT).split("::", -1);
        if (reference.attribute().equals("Arn") && parts.length == 3 && !StandIns.knows(hint)) {
            String format = "{arn:%s}%s/{name}".formatted(parts[1].replaceAll("\\W", ""), parts[2]);
            return standIns.fill(format, reference.name());
        }
        return standIns.supply("placeholder " + reference, "", standIns.invent(reference.toString(), hint));
    }
}
