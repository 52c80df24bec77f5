package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.clientErrorIf;
import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Json;

/** RunTask: its checks, and its ways of saying that a task could not be launched. */
@RequiredArgsConstructor
final class RunTaskCall {
    private static final int OVERRIDES_LIMIT = 8192;

    private static final int MOST_PROVISIONING = 500;

    private static final Pattern ERROR_IN_EVENT = Pattern.compile("failed to launch a task with \\(error (.*)\\)\\.");

    /** RunTask's reason for each obstacle that a service's event gives in words. */
    private static final Map<String, String> REASONS = Map.of(
            Instance.NO_MEMORY,
            "RESOURCE:MEMORY",
            Instance.NO_CPU,
            "RESOURCE:CPU",
            Instance.PORT_IN_USE,
            "RESOURCE:PORTS",
            "RESOURCE:ENI",
            "RESOURCE:ENI",
            "is missing an attribute",
            "ATTRIBUTE");

    private final AccountState state;

    JsonNode run(ObjectNode request) {
        Cluster cluster = state.clusterOf(request);
        checkMembers(request);
        return cluster.runTokens.replay(request, state.now()).orElseGet(() -> launch(cluster, request));
    }

    private static void checkMembers(JsonNode request) {
        // No source shows the wording of the first three.
        refuseIf(
                !request.path("clientToken").asText("-").matches("[!-~]{1,64}"),
                "clientToken can have at most 64 printable ASCII characters.");
        refuseIf(
                !Json.string(request, "startedBy").matches("[\\w/-]{0,128}"),
                "startedBy can have at most 128 letters, numbers, hyphens, slashes and underscores.");
        refuseIf(
                Json.string(request, "propagateTags").equals("SERVICE")
                        || Json.textsAt(
                                        request,
                                        "volumeConfigurations.managedEBSVolume.tagSpecifications.propagateTags")
                                .contains("SERVICE"),
                "propagateTags cannot be SERVICE for a standalone task.");
        refuseIf(
                request.path("overrides").toString().length() > OVERRIDES_LIMIT,
                "Container Overrides length must be at most " + OVERRIDES_LIMIT);
    }

    private JsonNode launch(Cluster cluster, ObjectNode request) {
        ServiceSettings settings = new ServiceSettingsResolver(state).created(cluster, request);
        TaskDefinition definition = state.definitions.toLaunch(settings.json());
        Overrides overrides = new Overrides(request.path("overrides"));
        TaskDefinitionRules.check(settings, definition);
        overrides.checkAgainst(definition);
        new ServiceRules(state).checkStandaloneTask(settings);
        new Tags().add(request.path("tags"));
        clientErrorIf(cluster.waiting.size() >= MOST_PROVISIONING, "Tasks provisioning capacity limit exceeded.");
        List<Task> tasks = new ArrayList<>();
        ArrayNode failures = Json.array(Stream.empty());
        Map<String, Integer> byProvider = new HashMap<>();
        for (int turn = 0; turn < request.path("count").asInt(1); turn++) {
            LaunchRequest launch = new LaunchRequest(
                    cluster,
                    definition,
                    settings,
                    CapacityProviders.pick(settings.providerStrategy(), byProvider),
                    Optional.empty(),
                    Json.string(request, "startedBy"),
                    request.path("group").asText("family:" + definition.family),
                    overrides);
            launch.provider().ifPresent(name -> byProvider.merge(name, 1, Integer::sum));
            TaskLauncher.Attempt attempt = state.launcher.attempt(launch, Instances.zone(turn));
            attempt.task()
                    .ifPresentOrElse(
                            tasks::add, () -> failures.addObject().put("reason", reasonFor(attempt.event(), launch)));
        }
        tasks.forEach(task -> task.tags.add(request.path("tags")));
        cluster.runTokens.remember(request, tasks, failures, state.now());
        return Json.object("tasks", Json.array(tasks.stream().map(TaskViews::task)))
                .set("failures", failures);
    }

    /** The entry in {@code failures} for what a service would get as this event. Some obstacles are errors instead. */
    private static String reasonFor(String event, LaunchRequest launch) {
        refuseIf(
                event.contains("No Container Instances"),
                launch.provider()
                        .map(name -> "The specified capacity provider '" + name + "' contains no container instances.")
                        .orElse("No Container Instances were found in your cluster."));
        Matcher error = ERROR_IN_EVENT.matcher(event);
        if (error.find()) {
            throw ApiException.client(error.group(1));
        }
        return REASONS.entrySet().stream()
                .filter(reason -> event.contains(reason.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(event.replaceFirst(".*?Reason: ", ""));
    }
}
