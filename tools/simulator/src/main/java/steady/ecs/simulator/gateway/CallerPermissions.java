package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.history.AccessRequest;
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
    private Predicate<AccessRequest> policy = request -> true;

    public void authorizeWith(Predicate<AccessRequest> allows) {
        policy = allows;
    }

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
        policy = request -> true;
    }

    void authorize(ApiRequest call) {
        JsonNode body = call.body();
        List<AccessRequest> requests = new AccessRequests(call).all();
        requests.forEach(this::require);
        if (Stream.concat(
                        Json.at(body, "tags.key").stream(), body.path("tagKeys").valueStream())
                .map(JsonNode::asText)
                .anyMatch(deniedTagKeys)) {
            AccessRequest tagging = requests.get(requests.size() - 1);
            throw new ApiException(
                    "AccessDeniedException",
                    "User: " + Arns.CALLER + " is not authorized to perform: " + tagging.action() + " on resource: "
                            + tagging.resource() + " with an explicit deny in a service control policy");
        }
        ecs.rolesPassed(call.operation(), body).forEach(role -> require(passing(role, body)));
    }

    /** A role that the call itself names is for ECS, and one that comes with its task definition is for the tasks. */
    private static AccessRequest passing(String role, JsonNode call) {
        boolean isForEcs = Stream.of("role", "roleArn")
                .flatMap(member -> call.findValuesAsText(member).stream())
                .anyMatch(named -> Arns.role(named).equals(role));
        String service = isForEcs ? "ecs.amazonaws.com" : "ecs-tasks.amazonaws.com";
        return new AccessRequest("iam:PassRole", role, Map.of("iam:PassedToService", service));
    }

    private void require(AccessRequest request) {
        if (!policy.test(request) || !matches(allowed, request.action()) || matches(denied, request.action())) {
            throw ApiException.accessDenied(request.action(), request.resource());
        }
    }

    private static boolean matches(List<String> patterns, String action) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.endsWith("*")
                        ? action.startsWith(pattern.substring(0, pattern.length() - 1))
                        : action.equals(pattern));
    }
}
