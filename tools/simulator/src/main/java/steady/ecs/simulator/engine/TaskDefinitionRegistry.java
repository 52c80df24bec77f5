package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.clientErrorIf;
import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** The registered task definitions, and the calls on them. */
@RequiredArgsConstructor
final class TaskDefinitionRegistry {
    private static final Pattern REFERENCE = Pattern.compile("([\\w-]{1,255})(?::(\\d{1,9}))?");
    private static final Pattern WITH_UNIT = Pattern.compile("(?i)(\\d*\\.?\\d+) *(vcpu|gb)");
    private static final JsonNode CONTAINER_DEFAULTS = Json.parse("""
            {"cpu": 0, "essential": true, "portMappings": [], "environment": [], "mountPoints": [], "volumesFrom": []}""");
    private static final JsonNode HEALTH_CHECK_DEFAULTS = Json.parse("""
            {"interval": 30, "timeout": 5, "retries": 3}""");

    private final AccountState state;
    private final Map<String, NavigableMap<Integer, TaskDefinition>> families = new HashMap<>();

    JsonNode register(ObjectNode request) {
        String family = Json.string(request, "family");
        clientErrorIf(!family.matches("[\\w-]{1,255}"), "Family contains invalid characters.");
        ObjectNode json = withDefaults(request.deepCopy().without("tags"));
        RegistrationRules.check(json);
        NavigableMap<Integer, TaskDefinition> revisions = revisions(family);
        TaskDefinition definition = number(json, revisions.isEmpty() ? 1 : revisions.lastKey() + 1, false);
        definition.tags.add(request.path("tags"));
        keep(definition);
        return Json.object("taskDefinition", definition.view()).set("tags", definition.tags.view());
    }

    JsonNode describe(ObjectNode request) {
        String reference = Json.string(request, "taskDefinition");
        Optional<TaskDefinition> found = find(reference).filter(definition -> !definition.assumed);
        if (found.isEmpty() && state.external.assumed) {
            throw ApiException.accessDenied("ecs:DescribeTaskDefinition", "*");
        }
        TaskDefinition definition = found.orElseThrow(() -> ApiException.client("Unable to describe task definition."));
        return EcsApi.keepIncluded(
                Json.object("taskDefinition", definition.view()).set("tags", definition.tags.view()), request);
    }

    JsonNode deregister(ObjectNode request) {
        String reference = Json.string(request, "taskDefinition");
        refuseIf(!Arns.name(reference).contains(":"), "Revision is missing");
        TaskDefinition definition =
                find(reference).orElseThrow(() -> ApiException.client("The specified task definition does not exist."));
        if (definition.isActive()) {
            definition.deregisteredAt = state.now();
        }
        return Json.object("taskDefinition", definition.view().without("deregisteredAt"));
    }

    /** Finds a revision by ARN or {@code family:revision}; a bare family means its latest ACTIVE one. */
    Optional<TaskDefinition> find(String reference) {
        Matcher parts = REFERENCE.matcher(Arns.name(reference));
        if (!parts.matches()) {
            return Optional.empty();
        }
        NavigableMap<Integer, TaskDefinition> revisions = revisions(parts.group(1));
        return parts.group(2) == null
                ? revisions.descendingMap().values().stream()
                        .filter(TaskDefinition::isActive)
                        .findFirst()
                : Optional.ofNullable(revisions.get(Integer.parseInt(parts.group(2))));
    }

    /** The definition that a service's settings or a RunTask request name, which must be ACTIVE. */
    TaskDefinition toLaunch(JsonNode settings) {
        String reference = Json.string(settings, "taskDefinition");
        TaskDefinition definition = find(reference)
                .or(() -> assume(reference, settings))
                .orElseThrow(() -> ApiException.client("TaskDefinition not found."));
        clientErrorIf(!definition.isActive(), "TaskDefinition is inactive");
        return definition;
    }

    private Optional<TaskDefinition> assume(String reference, JsonNode settings) {
        Matcher parts = REFERENCE.matcher(Arns.name(reference));
        if (!state.external.assumed
                || !parts.matches()
                || (parts.group(2) == null && !revisions(parts.group(1)).isEmpty())) {
            return Optional.empty();
        }
        ObjectNode json = Json.object()
                .put("family", parts.group(1))
                .put("cpu", "256")
                .put("memory", "512")
                .put("networkMode", settings.path("networkConfiguration").isEmpty() ? "bridge" : "awsvpc");
        json.putArray("containerDefinitions")
                .addObject()
                .put("name", settings.at("/loadBalancers/0/containerName").asText("app"))
                .put("image", "registry.example.com/" + parts.group(1).toLowerCase(Locale.ROOT) + ":latest");
        int revision = Integer.parseInt(Objects.requireNonNullElse(parts.group(2), "1"));
        return Optional.of(keep(number(withDefaults(json), revision, true)));
    }

    private NavigableMap<Integer, TaskDefinition> revisions(String family) {
        return families.computeIfAbsent(family, name -> new TreeMap<>());
    }

    private TaskDefinition keep(TaskDefinition definition) {
        revisions(definition.family).put(definition.json.path("revision").asInt(), definition);
        return definition;
    }

    private TaskDefinition number(ObjectNode json, int revision, boolean assumed) {
        String arn = Arns.ecs("task-definition", Json.string(json, "family") + ":" + revision);
        json.put("revision", revision).put("taskDefinitionArn", arn).put("registeredBy", Arns.role("deployer"));
        Stream.of("volumes", "placementConstraints").forEach(json::withArrayProperty);
        if (Json.string(json, "networkMode").equals("awsvpc")) {
            json.putArray("requiresAttributes").addObject().put("name", "ecs.capability.task-eni");
        }
        Json.putTime(json, "registeredAt", state.now());
        return new TaskDefinition(json, assumed);
    }

    private static ObjectNode withDefaults(ObjectNode json) {
        Stream.of("cpu", "memory")
                .filter(json::has)
                .forEach(size -> json.put(size, inUnits(json.get(size).asText())));
        Json.objectsAt(json, "containerDefinitions").forEach(container -> Json.defaults(container, CONTAINER_DEFAULTS));
        Json.objectsAt(json, "containerDefinitions.healthCheck")
                .forEach(check -> Json.defaults(check, HEALTH_CHECK_DEFAULTS));
        boolean bridged = json.path("networkMode").asText("bridge").equals("bridge");
        for (ObjectNode port : Json.objectsAt(json, "containerDefinitions.portMappings")) {
            int hostPort = bridged ? 0 : port.path("containerPort").asInt();
            Json.defaults(port, Json.object().put("protocol", "tcp").put("hostPort", hostPort));
        }
        ArrayNode compatibilities = json.putArray("compatibilities").add("EC2");
        if (!Json.string(json, "networkMode").equals("awsvpc")) {
            compatibilities.add("EXTERNAL");
        }
        if (FargateRules.obstacle(json).isEmpty()) {
            compatibilities.add("FARGATE");
        }
        return json;
    }

    /** Turns "1 vCPU" or "2GB" into CPU units or MiB. */
    private static String inUnits(String size) {
        Matcher parts = WITH_UNIT.matcher(size);
        return parts.matches() ? Long.toString(Math.round(Double.parseDouble(parts.group(1)) * 1024)) : size;
    }
}
