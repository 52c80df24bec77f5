package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.scenario.CircuitBreakerModel;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** What a caller has said of the things that affect ECS: alarms, hook functions, account settings, and what is assumed to exist. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class ExternalResources {

    private final AccountState state;
    private final Set<String> alarms = new HashSet<>();
    private final Map<String, LifecycleHook.Status> hooks = new HashMap<>();
    boolean assumed;
    private boolean shortServiceArns;
    private boolean attachmentFails;
    String containerInsights = "disabled";
    CircuitBreakerModel circuitBreaker = CircuitBreakerModel.COUNTS_EXITS;

    public void assume() {
        assumed = true;
        state.ecr.assume();
    }

    public void assumeNoOtherProviders(String cluster) {
        state.findCluster(cluster).ifPresent(found -> found.hasOnlyKnownProviders = true);
    }

    public void setAlarm(String name, boolean inAlarm) {
        if (inAlarm) {
            alarms.add(name);
        } else {
            alarms.remove(name);
        }
        state.services().forEach(state.scheduler::wake);
    }

    public void setHook(String targetArn, LifecycleHook.Status reply) {
        hooks.put(targetArn, reply);
        state.services().forEach(state.scheduler::wake);
    }

    public void setCircuitBreakerModel(CircuitBreakerModel model) {
        circuitBreaker = model;
    }

    public void useShortServiceArns(boolean shortArns) {
        shortServiceArns = shortArns;
    }

    public void setContainerInsights(String value) {
        containerInsights = ClusterSettings.insightsValue(value);
    }

    public void failNextAttachment() {
        attachmentFails = true;
    }

    boolean inAlarm(String name) {
        return alarms.contains(name);
    }

    LifecycleHook.Status hookReply(String targetArn) {
        return hooks.getOrDefault(targetArn, LifecycleHook.Status.SUCCEEDED);
    }

    String serviceArn(Cluster cluster, String name) {
        return shortServiceArns ? Arns.ecs("service", name) : Arns.ecs("service", cluster.name, name);
    }

    /** Whether the attachment that begins now is to fail. */
    boolean takeAttachmentFailure() {
        boolean fails = attachmentFails;
        attachmentFails = false;
        return fails;
    }

    JsonNode listAccountSettings(ObjectNode request) {
        String longArns = shortServiceArns ? "disabled" : "enabled";
        // These are the account's defaults, which show only among the effective settings.
        Stream<JsonNode> listed = Stream.of("containerInsights", "serviceLongArnFormat")
                .filter(name -> request.path("effectiveSettings").asBoolean())
                .filter(name -> request.path("name").asText(name).equals(name))
                .map(name -> Json.object()
                        .put("name", name)
                        .put("value", name.equals("containerInsights") ? containerInsights : longArns)
                        .put("principalArn", "arn:aws:iam::" + Arns.ACCOUNT + ":root")
                        .put("type", "user"));
        return Json.object("settings", Json.array(listed));
    }
}
