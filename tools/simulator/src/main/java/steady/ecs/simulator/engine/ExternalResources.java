package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** What lies outside ECS and bears on it: alarms, hook functions, load balancers and account settings. */
public final class ExternalResources {
    /** What a Lambda hook answers. */
    public enum HookReply {
        SUCCEEDED,
        FAILED,
        IN_PROGRESS
    }

    private final AccountState state;
    private final Set<String> alarms = new HashSet<>();
    private final Map<String, HookReply> hooks = new HashMap<>();
    private boolean assumed;
    private boolean shortServiceArns;
    private boolean attachmentFails;
    private String containerInsights = "disabled";
    private Duration deregistrationDelay = Duration.ofMinutes(5);

    ExternalResources(AccountState state) {
        this.state = state;
    }

    public void assume() {
        assumed = true;
        state.ecr.assume();
    }

    public void setAlarm(String name, boolean inAlarm) {
        if (inAlarm) {
            alarms.add(name);
        } else {
            alarms.remove(name);
        }
        state.services().forEach(state.scheduler::wake);
    }

    public void setHook(String targetArn, HookReply reply) {
        hooks.put(targetArn, reply);
        state.services().forEach(state.scheduler::wake);
    }

    public void setDeregistrationDelay(Duration delay) {
        deregistrationDelay = delay;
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

    boolean assumed() {
        return assumed;
    }

    boolean inAlarm(String name) {
        return alarms.contains(name);
    }

    HookReply hookReply(String targetArn) {
        return hooks.getOrDefault(targetArn, HookReply.SUCCEEDED);
    }

    Duration deregistrationDelay() {
        return deregistrationDelay;
    }

    String serviceArn(Cluster cluster, String name) {
        return shortServiceArns ? Arns.ecs("service", name) : Arns.ecs("service", cluster.name, name);
    }

    String containerInsights() {
        return containerInsights;
    }

    String nextAttachmentOutcome() {
        String outcome = attachmentFails ? "UPDATE_FAILED" : "UPDATE_COMPLETE";
        attachmentFails = false;
        return outcome;
    }

    JsonNode listAccountSettings(ObjectNode request) {
        Map<String, String> settings = new TreeMap<>(Map.of(
                "containerInsights",
                containerInsights,
                "serviceLongArnFormat",
                shortServiceArns ? "disabled" : "enabled"));
        // These are the account's defaults, which show only among the effective settings.
        return Json.object(
                "settings",
                Json.array(settings.entrySet().stream()
                        .filter(setting -> request.path("effectiveSettings").asBoolean())
                        .filter(setting ->
                                request.path("name").asText(setting.getKey()).equals(setting.getKey()))
                        .map(setting -> Json.object()
                                .put("name", setting.getKey())
                                .put("value", setting.getValue())
                                .put("principalArn", "arn:aws:iam::" + Arns.ACCOUNT + ":root")
                                .put("type", "user"))));
    }
}
