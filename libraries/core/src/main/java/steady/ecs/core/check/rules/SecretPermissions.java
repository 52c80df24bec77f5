package steady.ecs.core.check.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.iam.Arns;
import steady.ecs.core.check.iam.Iam;
import steady.ecs.core.check.iam.ProtectedResource;
import steady.ecs.core.check.iam.Request;
import steady.ecs.core.check.surroundings.Need;
import steady.ecs.core.check.surroundings.Surroundings;

/** The requests that fetch one secret or parameter, and decrypt it. */
record SecretPermissions(Surroundings surroundings, Need need) {
    private static final String GET_SECRET = "secretsmanager:GetSecretValue";
    private static final String GET_PARAMETERS = "ssm:GetParameters";
    private static final String SECRET_REFERENCE = "aws/reference/secretsmanager/";

    List<Permission> all() {
        if (need.applies().isUnknown()) {
            return List.of(Permission.unknown(RoleRule.SECRET_DENIED, need, need.applies()));
        }
        Text reference = need.subject().text();
        if (need.kind() == Need.Kind.PARAMETER) {
            return ofParameter(reference);
        }
        return Arns.region(reference).isEmpty()
                ? ofSecretNamed(reference.encoded(), surroundings.region())
                : ofSecret(need.secretArn(), true);
    }

    private List<Permission> ofSecretNamed(String name, Text region) {
        return ofSecret(Arns.of("secretsmanager", region, surroundings.account(), "secret:" + name), false);
    }

    private List<Permission> ofSecret(Text arn, boolean mayBeComplete) {
        Iam iam = surroundings.iam();
        Optional<ProtectedResource> secret =
                iam.resource(arn).known().filter(any -> mayBeComplete).or(() -> iam.secretByPartialArn(arn));
        List<Text> arns = secret.map(known -> List.of(known.arn())).orElseGet(() -> completions(arn, mayBeComplete));
        Permission read = Permission.of(RoleRule.SECRET_DENIED, need, requests(GET_SECRET, arns))
                .orMistakenFor(
                        GET_SECRET,
                        Arns.withoutSuffix(arns.get(0)),
                        "A policy gives the secret's bare name, but its ARN ends in a hyphen and six more characters.");
        return Stream.concat(Stream.of(read), decryption(secret, arn, "secretsmanager", "SecretARN"))
                .toList();
    }

    /** A wildcard certainly matches a suffix of random characters, and a written suffix may match an unknown one. */
    private static List<Text> completions(Text arn, boolean mayBeComplete) {
        if (mayBeComplete && Arns.hasSuffix(arn)) {
            return List.of(arn);
        }
        Stream<Text> suffixed = Stream.of(
                        Text.randomCharacters("suffix", "?", 6),
                        Text.unknownWord("suffix", "??????", List.of("the complete ARN of " + arn)))
                .map(suffix -> new Text(arn.encoded() + "-" + suffix.encoded()));
        boolean mayEndInSuffix = mayBeComplete
                && Arns.name(arn).hasArbitraryPart()
                && !Arns.name(arn).matches(new Text("*-??????")).isNo();
        return Stream.concat(suffixed, mayEndInSuffix ? Stream.of(arn) : Stream.empty())
                .toList();
    }

    private List<Permission> ofParameter(Text reference) {
        Text region = Arns.region(reference).orElse(surroundings.region());
        Text account = Arns.account(reference).orElse(surroundings.account());
        boolean isArn = reference.encoded().startsWith("arn:");
        String path = isArn ? reference.encoded().split(":", 6)[5].replaceFirst("^parameter", "") : reference.encoded();
        String name = path.replaceFirst("^/+", "").split(":", 2)[0];
        Text arn = Arns.of("ssm", region, account, "parameter/" + name);
        List<Text> arns = new ArrayList<>(List.of(arn));
        if (isArn) {
            arns.add(reference);
        }
        if (name.startsWith("aws/")) {
            arns.add(Arns.of("ssm", region, Text.EMPTY, "parameter/" + name));
        }
        Permission read = Permission.of(RoleRule.SECRET_DENIED, need, requests(GET_PARAMETERS, arns))
                .orMistakenFor("ssm:GetParameter", arn, "A policy allows ssm:GetParameter, but ECS uses the plural.")
                .orMistakenFor(
                        GET_PARAMETERS,
                        Arns.of("ssm", region, account, "parameter//" + name),
                        "A policy has two slashes after \"parameter\", where the ARN has one.");
        Stream<Permission> others = name.startsWith(SECRET_REFERENCE)
                ? ofSecretNamed(name.substring(SECRET_REFERENCE.length()), region).stream()
                : decryption(surroundings.iam().resource(arn).known(), arn, "ssm", "PARAMETER_ARN");
        return Stream.concat(Stream.of(read), others).toList();
    }

    /** The service that holds the value calls KMS in the role's name, and gives the value's ARN as the context. */
    private Stream<Permission> decryption(
            Optional<ProtectedResource> holder, Text arn, String service, String encryptionContext) {
        Fact<Text> key = holder.map(ProtectedResource::key)
                .orElseGet(() -> new Fact.Unknown<>("the KMS key, if any, of " + arn));
        if (key.known().isEmpty()) {
            return key.exists().isNo()
                    ? Stream.empty()
                    : Stream.of(Permission.unknown(RoleRule.KMS_DENIED, need, key.exists()));
        }
        Text keyArn = key.known().orElseThrow();
        Text region = Arns.region(arn).orElse(surroundings.region());
        Map<String, Text> context = Map.of(
                "kms:ViaService",
                new Text(service + "." + region.encoded() + ".amazonaws.com"),
                "kms:EncryptionContext:" + encryptionContext,
                holder.orElseThrow().arn());
        String anyAlias = "alias/" + Text.unknown("alias", "", List.of()).encoded();
        return Stream.of(Permission.of(RoleRule.KMS_DENIED, need, new Request("kms:Decrypt", keyArn, context))
                .orMistakenFor(
                        "kms:Decrypt",
                        Arns.of("kms", region, surroundings.account(), anyAlias),
                        "A policy gives an alias's ARN, which grants nothing on the key."));
    }

    private static Request[] requests(String action, List<Text> resources) {
        return resources.stream().map(resource -> new Request(action, resource)).toArray(Request[]::new);
    }
}
