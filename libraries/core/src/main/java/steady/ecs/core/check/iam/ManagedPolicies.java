package steady.ecs.core.check.iam;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

/**
 * The AWS managed policies that are common on the roles of tasks and instances. Each is cut down to the actions that
 * starting a task or registering an instance can need.
 */
public final class ManagedPolicies {
    private static final String PREFIX = "arn:aws:iam::aws:policy/";
    private static final String PULL = "ecr:GetAuthorizationToken ecr:BatchGetImage ecr:GetDownloadUrlForLayer";
    private static final String LOG = "logs:CreateLogStream logs:PutLogEvents";
    private static final String AGENT =
            "ecs:CreateCluster ecs:RegisterContainerInstance ecs:DeregisterContainerInstance"
                    + " ecs:DiscoverPollEndpoint ecs:Poll ecs:StartTelemetrySession ecs:Submit*";

    /**
     * @param actions separated by spaces
     * @param viaService a pattern for {@code kms:ViaService}, or empty
     */
    private record Grant(String actions, String resource, String viaService) {}

    private static final Map<String, List<Grant>> GRANTS = Map.ofEntries(
            everywhere("AmazonECSTaskExecutionRolePolicy", PULL + " " + LOG),
            everywhere("AmazonEC2ContainerServiceforEC2Role", PULL + " " + LOG + " " + AGENT),
            everywhere("AmazonEC2ContainerRegistryPullOnly", PULL),
            everywhere("AmazonEC2ContainerRegistryReadOnly", PULL),
            everywhere("AmazonEC2ContainerRegistryPowerUser", PULL),
            everywhere("AmazonEC2ContainerRegistryFullAccess", "ecr:*"),
            everywhere("CloudWatchLogsFullAccess", "logs:*"),
            everywhere("CloudWatchAgentServerPolicy", LOG + " logs:CreateLogGroup"),
            everywhere("SecretsManagerReadWrite", "secretsmanager:*"),
            everywhere("AmazonSSMReadOnlyAccess", "ssm:Get*"),
            everywhere("AmazonSSMManagedInstanceCore", "ssm:GetParameter ssm:GetParameters"),
            everywhere("AmazonS3ReadOnlyAccess", "s3:Get*"),
            everywhere("AmazonElasticFileSystemClientReadOnlyAccess", "elasticfilesystem:ClientMount"),
            everywhere(
                    "AmazonElasticFileSystemClientReadWriteAccess",
                    "elasticfilesystem:ClientMount elasticfilesystem:ClientWrite"),
            everywhere("AmazonElasticFileSystemClientFullAccess", "elasticfilesystem:Client*"),
            everywhere("AdministratorAccess", "*"),
            everywhere("PowerUserAccess", "ecr:* ecs:* elasticfilesystem:* kms:* logs:* s3:* secretsmanager:* ssm:*"),
            Map.entry("AmazonEC2ContainerServiceRole", List.of()),
            Map.entry(
                    "AWSSecretsManagerClientReadOnlyAccess",
                    List.of(
                            new Grant("secretsmanager:GetSecretValue", "*", ""),
                            new Grant("kms:Decrypt", "*", "secretsmanager.*.amazonaws.com"))),
            Map.entry(
                    "AmazonECS_FullAccess",
                    List.of(
                            new Grant("ecs:* logs:CreateLogGroup", "*", ""),
                            new Grant("ssm:GetParameters", "arn:aws:ssm:*:*:parameter/aws/service/ecs*", ""))));

    private ManagedPolicies() {}

    /** The document of the policy that a value gives the ARN of. It is unknown for a policy that is not listed. */
    public static Fact<Value> documentOf(Value arn) {
        boolean isFromAws = Arns.withoutPartition(arn.text()).encoded().startsWith(PREFIX);
        List<Grant> grants = GRANTS.get(Arns.name(arn.text()).encoded());
        if (!isFromAws || grants == null) {
            return Fact.outside("policy", arn.text());
        }
        Place place = arn.place();
        List<Value> statements =
                grants.stream().map(grant -> statement(grant, place)).toList();
        return new Fact.Known<>(Value.mapping(Map.of("Statement", Value.list(statements, place)), place));
    }

    private static Map.Entry<String, List<Grant>> everywhere(String name, String actions) {
        return Map.entry(name, List.of(new Grant(actions, "*", "")));
    }

    private static Value statement(Grant grant, Place place) {
        Function<String, Value> text = each -> Value.of(new Text(each), place);
        Map<String, Value> members = new HashMap<>(Map.of(
                "Effect", text.apply("Allow"),
                "Action",
                        Value.list(
                                Stream.of(grant.actions().split(" ")).map(text).toList(), place),
                "Resource", text.apply(grant.resource())));
        if (!grant.viaService().isEmpty()) {
            Value keys = Value.mapping(Map.of("kms:ViaService", text.apply(grant.viaService())), place);
            members.put("Condition", Value.mapping(Map.of("StringLike", keys), place));
        }
        return Value.mapping(members, place);
    }
}
