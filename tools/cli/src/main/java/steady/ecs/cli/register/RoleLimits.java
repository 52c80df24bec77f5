package steady.ecs.cli.register;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import lombok.With;
import org.apache.commons.text.StringSubstitutor;
import steady.ecs.simulator.support.Json;

/**
 * How far an execution role reaches. install.yaml takes these as parameters, and {@code steady register} as options.
 *
 * @param clusterPrefix how the names of the clusters that it may use begin, or empty for any cluster
 * @param permissionsBoundary the ARN or the name of a managed policy, or empty for none
 * @param passRolePath the IAM path under which lie the roles that it may pass to ECS
 */
@With
public record RoleLimits(String clusterPrefix, String permissionsBoundary, String passRolePath, Set<Grant> grants) {
    public static final RoleLimits DEFAULTS = new RoleLimits("", "", "/", Set.of(Grant.LIVE_CHECKS));

    /** install.yaml's parameters for these limits. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new HashMap<>(Map.of(
                "ClusterPrefix", clusterPrefix,
                "PermissionsBoundary", permissionsBoundary,
                "PassRolePath", passRolePath));
        for (Grant grant : Grant.values()) {
            parameters.put(grant.parameter(), String.valueOf(grants.contains(grant)));
        }
        return parameters;
    }

    /** A part of install.yaml with these limits in place of its parameters and conditions. */
    JsonNode applyTo(JsonNode part) {
        if (part.has("Fn::If")) {
            JsonNode choice = part.get("Fn::If");
            return applyTo(choice.get(holds(choice.get(0).asText()) ? 1 : 2));
        } else if (part.has("Fn::Sub")) {
            String text = StringSubstitutor.replace(part.get("Fn::Sub").asText(), parameters());
            return text.contains("${") ? Policies.sub(text) : Json.MAPPER.valueToTree(text);
        } else if (part.equals(Policies.NO_VALUE)) {
            return MissingNode.getInstance();
        } else if (part.isArray()) {
            return Json.array(part.valueStream().map(this::applyTo).filter(item -> !item.isMissingNode()));
        } else if (part.isObject()) {
            ObjectNode object = Json.object();
            part.forEachEntry((name, value) -> object.set(name, applyTo(value)));
            return object.removeIf(JsonNode::isMissingNode);
        }
        return part;
    }

    private boolean holds(String condition) {
        return switch (condition) {
            case Policies.HAS_CLUSTER_PREFIX -> !clusterPrefix.isEmpty();
            case Policies.HAS_BOUNDARY -> !permissionsBoundary.isEmpty();
            case Policies.BOUNDARY_IS_ARN -> permissionsBoundary.startsWith("arn:");
            default -> grants.stream().map(Grant::condition).anyMatch(condition::equals);
        };
    }
}
