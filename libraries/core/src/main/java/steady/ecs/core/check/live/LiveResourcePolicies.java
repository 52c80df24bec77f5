package steady.ecs.core.check.live;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.ecr.model.GetRepositoryPolicyRequest;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DescribeKeyRequest;
import software.amazon.awssdk.services.kms.model.GetKeyPolicyRequest;
import software.amazon.awssdk.services.kms.model.KeyMetadata;
import software.amazon.awssdk.services.kms.model.ListGrantsRequest;
import software.amazon.awssdk.services.kms.model.ListGrantsResponse;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.secretsmanager.model.DescribeSecretRequest;
import software.amazon.awssdk.services.secretsmanager.model.GetResourcePolicyRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.ProtectedResource;
import steady.ecs.core.check.surroundings.Need;
import steady.ecs.core.check.surroundings.Needs;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.diagnosis.Cause;

/**
 * Reads the policies of the repositories, secrets and keys that a task needs, since each can grant what its role's own
 * do not. No secret's value is read. A resource that cannot be read is unknown.
 */
record LiveResourcePolicies(AwsCalls aws, Surroundings service, Text roleArn) {
    /** Bounds the calls for a task definition with very many secrets or images. */
    private static final int MOST_RESOURCES = 10;

    private static final Members<Value> UNREAD = Members.unknown(List.of("the resource's policy"));

    /** Those that could grant or refuse what was denied. */
    List<ProtectedResource> behind(Cause cause) {
        return switch (cause) {
            case IMAGE_DENIED -> readEach(Need.Kind.ECR_IMAGE, arn -> List.of(repository(arn)));
            case SECRET_DENIED -> readEach(Need.Kind.SECRET, arn -> List.of(secretWithPolicy(arn)));
            case KMS_DENIED -> readEach(Need.Kind.SECRET, this::secretAndKey);
            default -> List.of();
        };
    }

    private List<ProtectedResource> readEach(Need.Kind kind, Function<Text, List<ProtectedResource>> read) {
        Map<Text, ProtectedResource> byArn = new LinkedHashMap<>();
        Needs.of(service).stream()
                .filter(need -> need.kind() == kind)
                .map(need -> kind == Need.Kind.SECRET ? need.secretArn() : need.repositoryArn())
                .distinct()
                .limit(MOST_RESOURCES)
                .flatMap(arn -> aws.optional(() -> read.apply(arn)).orElse(List.of()).stream())
                .forEach(resource -> byArn.put(resource.arn(), resource));
        return List.copyOf(byArn.values());
    }

    private ProtectedResource repository(Text arn) {
        String name = arn.toString().split(":repository/", 2)[1];
        EcrClient ecr = aws.client(EcrClient.class, EcrClient::builder, regionOf(arn));
        var request = GetRepositoryPolicyRequest.builder()
                .registryId(accountOf(arn).toString())
                .repositoryName(name)
                .build();
        Place place = Place.inAws("repository " + name);
        String policy = null;
        try {
            policy = aws.readFromAny(request, ecr::getRepositoryPolicy).policyText();
        } catch (AwsError error) {
            if (!error.is("RepositoryPolicyNotFoundException")) {
                throw error;
            }
        }
        return new ProtectedResource(place, arn, accountOf(arn), policies(policy, place), new Fact.Absent<>());
    }

    private ProtectedResource secretWithPolicy(Text reference) {
        var request = GetResourcePolicyRequest.builder()
                .secretId(reference.toString())
                .build();
        var secret = aws.readFromAny(request, secretsManager(reference)::getResourcePolicy);
        Place place = Place.inAws("secret " + secret.name());
        Text arn = new Text(secret.arn());
        return new ProtectedResource(
                place,
                arn,
                accountOf(arn),
                policies(secret.resourcePolicy(), place),
                new Fact.Unknown<>("the key of " + place));
    }

    private List<ProtectedResource> secretAndKey(Text reference) {
        var request =
                DescribeSecretRequest.builder().secretId(reference.toString()).build();
        var secret = aws.readFromAny(request, secretsManager(reference)::describeSecret);
        Text arn = new Text(secret.arn());
        Optional<ProtectedResource> key = Optional.ofNullable(secret.kmsKeyId())
                .filter(id -> !id.contains("alias/aws/"))
                .map(id -> key(id, regionOf(arn)));
        Fact<Text> keyArn =
                key.<Fact<Text>>map(known -> new Fact.Known<>(known.arn())).orElse(new Fact.Absent<>());
        return Stream.concat(
                        Stream.of(new ProtectedResource(
                                Place.inAws("secret " + secret.name()), arn, accountOf(arn), UNREAD, keyArn)),
                        key.stream())
                .toList();
    }

    /** A grant can allow what the key's policy does not, and its constraints are not evaluated. */
    private ProtectedResource key(String idOrAlias, String region) {
        KmsClient kms = aws.client(KmsClient.class, KmsClient::builder, region);
        KeyMetadata key = aws.readFromAny(
                        DescribeKeyRequest.builder().keyId(idOrAlias).build(), kms::describeKey)
                .keyMetadata();
        var request = GetKeyPolicyRequest.builder()
                .keyId(key.arn())
                .policyName("default")
                .build();
        Place place = Place.inAws("key " + key.keyId());
        Members<Value> policy =
                policies(aws.readFromAny(request, kms::getKeyPolicy).policy(), place);
        boolean hasGrant = aws
                .readAllPages(
                        marker -> ListGrantsRequest.builder()
                                .keyId(key.arn())
                                .marker(marker)
                                .build(),
                        kms::listGrants,
                        ListGrantsResponse::grants,
                        ListGrantsResponse::nextMarker)
                .stream()
                .map(grant -> String.valueOf(grant.granteePrincipal()))
                .anyMatch(grantee -> grantee.equals(roleArn.toString()) || grantee.endsWith(":root"));
        Text arn = new Text(key.arn());
        return new ProtectedResource(
                place,
                arn,
                accountOf(arn),
                policy.orOthers(hasGrant ? Answer.unknown("the grants of " + place) : Answer.NO),
                new Fact.Absent<>());
    }

    private static Members<Value> policies(String json, Place place) {
        return Members.of(List.of(SdkValues.ofJson(json, place)));
    }

    private SecretsManagerClient secretsManager(Text arn) {
        return aws.client(SecretsManagerClient.class, SecretsManagerClient::builder, regionOf(arn));
    }

    /** Null for the caller's own. */
    private static String regionOf(Text arn) {
        return Arns.region(arn).map(Text::toString).orElse(null);
    }

    private Text accountOf(Text arn) {
        return Arns.account(arn).orElse(service.account());
    }
}
