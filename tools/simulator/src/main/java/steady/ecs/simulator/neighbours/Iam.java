package steady.ecs.simulator.neighbours;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.OtherResource;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** IAM's reads of a role and its policies. AWS's own managed policies can be attached, but not read. */
@RequiredArgsConstructor
public final class Iam {
    private static final String MANAGED_POLICY = "IAM::ManagedPolicy";

    private final OtherResources resources;

    public JsonNode call(String operation, JsonNode request) {
        return switch (operation) {
            case "GetRole" -> Json.object("Role", view(role(request)));
            case "ListRolePolicies" ->
                page(request, "PolicyNames", inlinePolicies(role(request)).map(policy -> policy.path("PolicyName")));
            case "GetRolePolicy" -> inlinePolicy(role(request), Json.string(request, "PolicyName"));
            case "ListAttachedRolePolicies" -> page(request, "AttachedPolicies", attachedPolicies(role(request)));
            case "GetPolicy" ->
                Json.object(
                        "Policy",
                        Json.object().put("Arn", managedPolicy(request).id()).put("DefaultVersionId", "v1"));
            case "GetPolicyVersion" ->
                Json.object(
                        "PolicyVersion",
                        Json.object()
                                .put(
                                        "Document",
                                        encoded(managedPolicy(request)
                                                .properties()
                                                .path("PolicyDocument"))));
            default -> throw new ApiException("InvalidAction", "The embedded IAM has no operation " + operation);
        };
    }

    private static JsonNode view(OtherResource role) {
        ObjectNode view = Json.object()
                .put("RoleName", role.id())
                .put("Arn", role.arnOr(Arns.role(role.id())))
                .put("AssumeRolePolicyDocument", encoded(role.properties().path("AssumeRolePolicyDocument")));
        Json.text(role.properties(), "PermissionsBoundary")
                .ifPresent(arn -> view.putObject("PermissionsBoundary").put("PermissionsBoundaryArn", arn));
        return view;
    }

    private Stream<JsonNode> inlinePolicies(OtherResource role) {
        Stream<OtherResource> separate = Stream.concat(
                resources.naming(role.id(), "IAM::Policy", "Roles"),
                resources.naming(role.id(), "IAM::RolePolicy", "RoleName"));
        return Stream.concat(role.properties().path("Policies").valueStream(), separate.map(OtherResource::properties));
    }

    private JsonNode inlinePolicy(OtherResource role, String name) {
        return inlinePolicies(role)
                .filter(policy -> Json.string(policy, "PolicyName").equals(name))
                .map(policy -> Json.object()
                        .put("PolicyName", name)
                        .put("PolicyDocument", encoded(policy.path("PolicyDocument"))))
                .findFirst()
                .orElseThrow(() -> noSuchEntity("The role policy with name " + name + " cannot be found."));
    }

    private Stream<JsonNode> attachedPolicies(OtherResource role) {
        return Stream.concat(
                        role.texts("ManagedPolicyArns").stream(),
                        resources.naming(role.id(), MANAGED_POLICY, "Roles").map(OtherResource::id))
                .map(arn -> Json.object().put("PolicyArn", arn).put("PolicyName", Arns.name(arn)));
    }

    private OtherResource role(JsonNode request) {
        String name = Json.string(request, "RoleName");
        return resources
                .find("IAM::Role", name)
                .orElseThrow(() -> noSuchEntity("The role with name " + name + " cannot be found."));
    }

    private OtherResource managedPolicy(JsonNode request) {
        String arn = Json.string(request, "PolicyArn");
        return resources.find(MANAGED_POLICY, arn).orElseThrow(() -> noSuchEntity("Policy " + arn + " was not found."));
    }

    private JsonNode page(JsonNode request, String field, Stream<JsonNode> items) {
        ObjectNode page = resources.page(items, Json.string(request, "Marker"), field, "Marker");
        return page.put("IsTruncated", page.has("Marker"));
    }

    private static String encoded(JsonNode policy) {
        return URLEncoder.encode(OtherResources.document(policy), UTF_8).replace("+", "%20");
    }

    private static ApiException noSuchEntity(String message) {
        return new ApiException(404, "NoSuchEntity", message);
    }
}
