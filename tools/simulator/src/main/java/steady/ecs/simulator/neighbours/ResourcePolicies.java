package steady.ecs.simulator.neighbours;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** The reads of Secrets Manager, KMS and ECR that show who may use a secret, a key or a repository. No secret has a value. */
@RequiredArgsConstructor
public final class ResourcePolicies {
    /** What a key gets if its template gives it no policy. */
    private static final String DEFAULT_KEY_POLICY = """
            {"Statement": [{"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::%s:root"}, "Action": "kms:*", "Resource": "*"}]}""";

    private final OtherResources resources;

    public JsonNode call(String operation, JsonNode request) {
        return switch (operation) {
            case "DescribeSecret" -> Json.copy(secret(request).properties(), view(secret(request)), "KmsKeyId");
            case "GetResourcePolicy" -> secretPolicy(secret(request));
            case "DescribeKey" ->
                Json.object(
                        "KeyMetadata",
                        Json.object().put("KeyId", key(request).id()).put("Arn", arnOfKey(key(request))));
            case "GetKeyPolicy" -> Json.object().put("Policy", keyPolicy(key(request)));
            case "ListGrants" -> Json.object("Grants", Json.array(Stream.empty()));
            case "GetRepositoryPolicy" -> repositoryPolicy(Json.string(request, "repositoryName"));
            default ->
                throw new ApiException("UnknownOperationException", "The simulator has no operation " + operation);
        };
    }

    /** A secret's id is its ARN, and the six characters at its end may be left out. */
    private OtherResource secret(JsonNode request) {
        String asked = Json.string(request, "SecretId");
        return resources
                .ofType("SecretsManager::Secret")
                .filter(secret -> secret.id().matches(Pattern.quote(asked) + "(-.{6})?"))
                .findFirst()
                .orElseThrow(() -> new ApiException(
                        "ResourceNotFoundException", "Secrets Manager can't find the specified secret."));
    }

    private static ObjectNode view(OtherResource secret) {
        return Json.object().put("ARN", secret.id()).put("Name", secret.id().replaceAll("^.*:secret:|-.{6}$", ""));
    }

    private JsonNode secretPolicy(OtherResource secret) {
        ObjectNode view = view(secret);
        resources
                .naming(secret.id(), "SecretsManager::ResourcePolicy", "SecretId")
                .forEach(policy -> view.put(
                        "ResourcePolicy",
                        OtherResources.document(policy.properties().path("ResourcePolicy"))));
        return view;
    }

    private OtherResource key(JsonNode request) {
        String asked = Json.string(request, "KeyId");
        String id = resources
                .find("KMS::Alias", asked.replaceFirst("^arn:.*:alias/", "alias/"))
                .map(alias -> alias.text("TargetKeyId"))
                .orElse(asked);
        return resources
                .find("KMS::Key", Arns.name(id))
                .orElseThrow(() -> new ApiException("NotFoundException", "Key '" + asked + "' does not exist"));
    }

    private static String arnOfKey(OtherResource key) {
        return key.arnOr(Arns.of("kms", "key/" + key.id()));
    }

    private static String keyPolicy(OtherResource key) {
        return Optional.ofNullable(key.properties().get("KeyPolicy"))
                .map(OtherResources::document)
                .orElse(DEFAULT_KEY_POLICY.formatted(arnOfKey(key).split(":", -1)[4]));
    }

    /** A repository that is not declared is taken to have no policy. */
    private JsonNode repositoryPolicy(String name) {
        return resources
                .find("ECR::Repository", name)
                .map(repository -> repository.properties().get("RepositoryPolicyText"))
                .map(policy -> Json.object().put("policyText", OtherResources.document(policy)))
                .orElseThrow(() -> new ApiException(
                        "RepositoryPolicyNotFoundException",
                        "Repository policy does not exist for the repository with name '" + name + "'"));
    }
}
