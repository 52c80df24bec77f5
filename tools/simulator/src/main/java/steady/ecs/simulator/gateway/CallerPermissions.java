package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.wire.ApiRequest;

/** The caller's IAM permissions, including the two that ECS checks besides the action: tagging and PassRole. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class CallerPermissions {
    private final EcsApi ecs;
    private final List<String> denied = new ArrayList<>();
    private List<String> allowed = List.of("*");
    private Predicate<String> deniedTagKeys = key -> false;

    public void deny(Collection<String> actions) {
        denied.addAll(actions);
    }

    public void allowOnly(Collection<String> actions) {
        allowed = List.copyOf(actions);
    }

    public void denyTagKeys(Predicate<String> keys) {
        deniedTagKeys = deniedTagKeys.or(keys);
    }

    public void allowEverything() {
        denied.clear();
        allowed = List.of("*");
        deniedTagKeys = key -> false;
    }

    void authorize(ApiRequest request) {
        JsonNode body = request.body();
        String action = request.service() + ":" + request.operation();
        String resource = resource(body);
        require(action, resource);
        if (!body.path("tags").isEmpty()) {
            require("ecs:TagResource", resource);
        }
        if (Stream.concat(
                        Json.at(body, "tags.key").stream(), body.path("tagKeys").valueStream())
                .map(JsonNode::asText)
                .anyMatch(deniedTagKeys)) {
            throw new ApiException(
                    "AccessDeniedException",
                    "User: " + Arns.CALLER + " is not authorized to perform: "
                            + (body.has("tagKeys") ? action : "ecs:TagResource") + " on resource: " + resource
                            + " with an explicit deny in a service control policy");
        }
        ecs.rolesPassed(request.operation(), body).forEach(role -> require("iam:PassRole", role));
    }

    private void require(String action, String resource) {
        if (!matches(allowed, action) || matches(denied, action)) {
            throw ApiException.accessDenied(action, resource);
        }
    }

    private static boolean matches(List<String> patterns, String action) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.endsWith("*")
                        ? action.startsWith(pattern.substring(0, pattern.length() - 1))
                        : action.equals(pattern));
    }

    private static String resource(JsonNode request) {
        Optional<String> cluster = Json.text(request, "cluster")
                .or(() -> Json.text(request, "clusterName"))
                .map(Arns::name);
        return Json.text(request, "resourceArn")
                .or(() -> Json.text(request, "service")
                        .or(() -> Json.text(request, "serviceName"))
                        .map(service -> Arns.ecs("service", cluster.orElse("default"), Arns.name(service))))
                .or(() -> cluster.map(name -> Arns.ecs("cluster", name)))
                .orElse("*");
    }
}
