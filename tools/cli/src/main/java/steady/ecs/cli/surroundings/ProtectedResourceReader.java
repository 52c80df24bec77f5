package steady.ecs.cli.surroundings;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.ProtectedResource;

/** Reads the secrets, parameters, keys, repositories, buckets and log groups, each with its own policy. */
final class ProtectedResourceReader {
    private static final String SECRET = "AWS::SecretsManager::Secret";
    private static final String SECRET_POLICY = "AWS::SecretsManager::ResourcePolicy";
    private static final String BUCKET = "AWS::S3::Bucket";
    private static final String BUCKET_POLICY = "AWS::S3::BucketPolicy";
    private static final String KEY = "AWS::KMS::Key";
    private static final String LOG_GROUP = "AWS::Logs::LogGroup";
    private static final Members<Value> NO_POLICY = Members.of(List.of());

    private final DeclaredResources resources;

    ProtectedResourceReader(DeclaredResources resources) {
        this.resources = resources;
    }

    List<ProtectedResource> all() {
        return Stream.of(
                        secrets(),
                        masterUserSecrets(),
                        buckets(),
                        resources.ofType(KEY).stream().map(key -> read(key, keyPolicy(key))),
                        named("AWS::ECR::Repository", "RepositoryName")
                                .map(repository -> read(repository, ownPolicy(repository, "RepositoryPolicyText"))),
                        // CloudFormation cannot make a SecureString, so these have no key.
                        named("AWS::SSM::Parameter", "Name").map(parameter -> read(parameter, NO_POLICY)),
                        named(LOG_GROUP, "LogGroupName").map(group -> read(group, NO_POLICY)),
                        bucketsMadeElsewhere(),
                        secretsMadeElsewhere())
                .flatMap(Function.identity())
                .toList();
    }

    Answer hasLogsPolicy() {
        Stream<DeclaredResource> groups = resources.ofType(LOG_GROUP).stream()
                .filter(group ->
                        !group.properties().get("ResourcePolicyDocument").isAbsent());
        return Answer.any(
                Stream.concat(resources.ofType("AWS::Logs::ResourcePolicy").stream(), groups)
                        .toList(),
                policy -> Answer.unknown("what the resource policy of " + policy + " allows"));
    }

    private Stream<ProtectedResource> secrets() {
        Referrers policies = resources.referrers(SECRET, SECRET_POLICY, "SecretId");
        return named(SECRET, "Name")
                .map(secret -> new ProtectedResource(
                        secret.place(),
                        secret.ref(),
                        accountOf(secret),
                        policies.of(secret).map(policy -> policy.properties().get("ResourcePolicy")),
                        keyNamed(secret.properties().get("KmsKeyId").text())));
    }

    /** The secrets that RDS makes for databases whose passwords it manages. */
    private Stream<ProtectedResource> masterUserSecrets() {
        return Stream.of("AWS::RDS::DBInstance", "AWS::RDS::DBCluster")
                .flatMap(type -> resources.ofType(type).stream())
                .filter(database -> database.properties()
                        .get("ManageMasterUserPassword")
                        .isTrue(false)
                        .isYes())
                .map(this::masterUserSecret);
    }

    private ProtectedResource masterUserSecret(DeclaredResource database) {
        Text arn = database.attribute("MasterUserSecret.SecretArn");
        Members<Value> policies = Members.of(resources.ofType(SECRET_POLICY))
                .filter(policy -> policy.exists()
                        .and(policy.properties().get("SecretId").text().equalTo(arn)))
                .map(policy -> policy.properties().get("ResourcePolicy"))
                .orOthers(resources.mayBeChangedUnseen(database, arn));
        Fact<Text> key = keyNamed(
                database.properties().get("MasterUserSecret", "KmsKeyId").text());
        return new ProtectedResource(database.place(), arn, accountOf(database), policies, key);
    }

    private Stream<ProtectedResource> buckets() {
        Referrers policies = resources.referrers(BUCKET, BUCKET_POLICY, "Bucket");
        return named(BUCKET, "BucketName")
                .map(bucket -> read(
                        bucket,
                        policies.of(bucket).map(policy -> policy.properties().get("PolicyDocument"))));
    }

    private Stream<ProtectedResource> bucketsMadeElsewhere() {
        return policiesOfOthers(BUCKET_POLICY, "Bucket", BUCKET).map(policy -> {
            String name = policy.properties().get("Bucket").text().encoded();
            return madeElsewhere(policy, Arns.of("s3", Text.EMPTY, Text.EMPTY, name), "PolicyDocument");
        });
    }

    private Stream<ProtectedResource> secretsMadeElsewhere() {
        return policiesOfOthers(SECRET_POLICY, "SecretId", SECRET)
                .filter(policy ->
                        Arns.hasSuffix(policy.properties().get("SecretId").text()))
                .map(policy -> madeElsewhere(
                        policy, policy.properties().get("SecretId").text(), "ResourcePolicy"));
    }

    private Stream<DeclaredResource> policiesOfOthers(String policyType, String property, String targetType) {
        return resources.ofType(policyType).stream()
                .filter(policy -> policy.exists().isYes())
                .filter(policy -> resources
                        .find(policy.properties().get(property).text(), targetType)
                        .known()
                        .isEmpty());
    }

    /** A secret or a bucket has one policy, so the one that a template sets is all that it has. */
    private static ProtectedResource madeElsewhere(DeclaredResource policy, Text arn, String property) {
        Members<Value> document = Members.of(List.of(policy.properties().get(property)));
        return new ProtectedResource(policy.place(), arn, accountOf(policy), document, Fact.outside("resource", arn));
    }

    /** The ARN of the customer managed key that an id, an ARN or an alias names. */
    private Fact<Text> keyNamed(Text reference) {
        if (reference.equals(Text.EMPTY) || reference.encoded().contains("alias/aws/")) {
            return new Fact.Absent<>();
        }
        Text key = resources
                .find(reference, "AWS::KMS::Alias")
                .known()
                .filter(alias -> alias.exists().isYes())
                .map(alias -> alias.properties().get("TargetKeyId").text())
                .orElse(reference);
        Fact<Text> declared = resources.find(key, KEY).map(known -> known.attribute("Arn"));
        return declared.known().isEmpty() && key.encoded().contains(":key/") ? new Fact.Known<>(key) : declared;
    }

    /** A key that is given no policy gets one that leaves everything to the policies of its account. */
    private Members<Value> keyPolicy(DeclaredResource key) {
        Value given = key.properties().get("KeyPolicy");
        return Members.of(List.of(given.isAbsent() ? defaultKeyPolicy(key) : given))
                .orOthers(resources.mayBeChangedUnseen(key));
    }

    private static Value defaultKeyPolicy(DeclaredResource key) {
        Place place = key.place();
        Map<String, Value> statement = Map.of(
                "Effect", Value.of(new Text("Allow"), place),
                "Action", Value.of(new Text("kms:*"), place),
                "Principal", Value.mapping(Map.of("AWS", Value.of(accountOf(key), place)), place));
        return Value.mapping(Map.of("Statement", Value.mapping(statement, place)), place);
    }

    private Members<Value> ownPolicy(DeclaredResource resource, String property) {
        return Members.of(List.of(resource.properties().get(property)))
                .orOthers(resources.mayBeChangedUnseen(resource));
    }

    private Stream<DeclaredResource> named(String type, String nameProperty) {
        return resources.ofType(type).stream().filter(resource -> resource.ownsItsName(nameProperty));
    }

    private static ProtectedResource read(DeclaredResource resource, Members<Value> policies) {
        Text arn = Arns.before(resource.attribute("Arn"), ":*");
        return new ProtectedResource(resource.place(), arn, accountOf(resource), policies, new Fact.Absent<>());
    }

    private static Text accountOf(DeclaredResource resource) {
        return new Text(resource.stack().inputs().account());
    }
}
