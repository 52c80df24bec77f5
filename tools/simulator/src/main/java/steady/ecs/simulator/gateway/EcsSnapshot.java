package steady.ecs.simulator.gateway;

import static steady.ecs.simulator.engine.AccountState.clusterName;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.engine.EcsMessages;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.Pages;

/** Every cluster, service and task as ECS described it at one moment, and the reads that this can answer. */
final class EcsSnapshot {
    private static final JsonNode EVERYTHING = Json.textArray(EcsApi.ON_REQUEST.keySet());
    private static final JsonNode TAGS = Json.textArray(List.of("TAGS"));

    private final NavigableMap<String, ObjectNode> clusters = new TreeMap<>();
    private final Map<String, NavigableMap<String, ObjectNode>> services = new HashMap<>();
    private final Map<String, NavigableMap<String, ObjectNode>> tasks = new HashMap<>();

    /** @param earlier names the deleted clusters and services, which ECS still describes but no longer lists */
    EcsSnapshot(EcsApi ecs, Optional<EcsSnapshot> earlier, boolean withTasks) {
        Set<String> names = listAll(ecs, "ListClusters", Json.object(), "clusterArns");
        earlier.ifPresent(before -> names.addAll(before.clusters.keySet()));
        clusters.putAll(describeAll(ecs, "DescribeClusters", Json.object("include", EVERYTHING), "clusters", names));
        clusters.forEach((name, cluster) -> {
            if (!hasStatus(cluster, "INACTIVE")) {
                Set<String> known = earlier.map(before -> before.services.get(name))
                        .map(Map::keySet)
                        .orElse(Set.of());
                services.put(name, servicesIn(ecs, name, known));
                Map<String, ObjectNode> earlierTasks =
                        earlier.map(before -> before.tasks.get(name)).orElseGet(TreeMap::new);
                tasks.put(name, withTasks ? tasksIn(ecs, name, earlierTasks) : new TreeMap<>());
            }
        });
    }

    JsonNode answer(String operation, JsonNode request) {
        return switch (operation) {
            case "DescribeClusters" -> describe(request, "clusters", Arns.ecs("cluster"), clusters);
            case "DescribeServices" ->
                describe(request, "services", Arns.ecs("service", clusterName(request)), in(services, request));
            case "DescribeTasks" ->
                describe(request, "tasks", Arns.ecs("task", clusterName(request)), in(tasks, request));
            case "ListClusters" -> list(request, 100, "cluster", clusters, cluster -> !hasStatus(cluster, "INACTIVE"));
            case "ListServices" ->
                list(request, 10, "service", in(services, request), service -> isListed(service, request));
            case "ListTasks" -> listTasks(request);
            default -> tagsOf(Json.string(request, "resourceArn"));
        };
    }

    private JsonNode listTasks(JsonNode request) {
        Optional<String> service = Json.text(request, "serviceName").map(Arns::name);
        if (service.isPresent() && !in(services, request).containsKey(service.get())) {
            throw EcsMessages.serviceNotFound();
        }
        String wanted = request.path("desiredStatus").asText("RUNNING");
        return list(
                request,
                100,
                "task",
                in(tasks, request),
                task -> Json.string(task, "desiredStatus").equals(wanted)
                        && passes(
                                request,
                                "serviceName",
                                Json.string(task, "group").replaceFirst("^service:", ""))
                        && passes(request, "startedBy", Json.string(task, "startedBy"))
                        && passes(request, "launchType", Json.string(task, "launchType"))
                        && passes(request, "containerInstance", Json.string(task, "containerInstanceArn"))
                        && passes(request, "family", familyOf(task)));
    }

    private JsonNode tagsOf(String arn) {
        List<String> path = Arns.path(arn);
        Map<String, ObjectNode> candidates =
                path.get(0).equals("cluster") ? clusters : services.getOrDefault(path.get(1), new TreeMap<>());
        return Optional.ofNullable(candidates.get(Arns.name(arn)))
                .map(resource -> Json.copy(resource, Json.object(), "tags"))
                .orElseThrow(() -> ApiException.invalid("The specified resource could not be found."));
    }

    private static boolean isListed(JsonNode service, JsonNode request) {
        return hasStatus(service, "ACTIVE")
                && passes(request, "launchType", Json.string(service, "launchType"))
                && passes(request, "schedulingStrategy", Json.string(service, "schedulingStrategy"));
    }

    private static boolean passes(JsonNode request, String filter, String value) {
        return !request.has(filter) || Arns.name(Json.string(request, filter)).equals(Arns.name(value));
    }

    private static String familyOf(JsonNode task) {
        return Arns.name(Json.string(task, "taskDefinitionArn")).replaceFirst(":.*", "");
    }

    private static boolean hasStatus(JsonNode resource, String status) {
        return Json.string(resource, "status").equals(status);
    }

    private static NavigableMap<String, ObjectNode> in(
            Map<String, NavigableMap<String, ObjectNode>> byCluster, JsonNode request) {
        return Optional.ofNullable(byCluster.get(clusterName(request))).orElseThrow(EcsMessages::clusterNotFound);
    }

    private static JsonNode describe(JsonNode request, String field, String arnPrefix, Map<String, ObjectNode> all) {
        return EcsApi.describeEach(
                Json.texts(request.path(field)),
                field.equals("services") ? 10 : 100,
                field,
                arnPrefix,
                asked -> Optional.ofNullable(all.get(Arns.name(asked)))
                        .map(resource -> EcsApi.keepIncluded(resource.deepCopy(), request)));
    }

    private static JsonNode list(
            JsonNode request, int size, String kind, NavigableMap<String, ObjectNode> all, Predicate<ObjectNode> kept) {
        return Pages.page(request, size, all, kept, kind + "Arns", resource -> resource.get(kind + "Arn"));
    }

    private static NavigableMap<String, ObjectNode> servicesIn(EcsApi ecs, String cluster, Set<String> known) {
        ObjectNode request = Json.object().put("cluster", cluster);
        Set<String> names = listAll(ecs, "ListServices", request, "serviceArns");
        names.addAll(known);
        return describeAll(ecs, "DescribeServices", request.set("include", TAGS), "services", names);
    }

    /** A stopped task no longer changes, so its earlier description is shared. A crash loop has hundreds of them. */
    private static NavigableMap<String, ObjectNode> tasksIn(
            EcsApi ecs, String cluster, Map<String, ObjectNode> earlier) {
        ObjectNode request = Json.object().put("cluster", cluster);
        Set<String> ids = listAll(ecs, "ListTasks", request, "taskArns");
        ids.addAll(listAll(ecs, "ListTasks", request.deepCopy().put("desiredStatus", "STOPPED"), "taskArns"));
        NavigableMap<String, ObjectNode> found = new TreeMap<>(earlier);
        found.keySet().retainAll(ids);
        found.values().removeIf(task -> !Json.string(task, "lastStatus").equals("STOPPED"));
        ids.removeAll(found.keySet());
        found.putAll(describeAll(ecs, "DescribeTasks", request.set("include", TAGS), "tasks", ids));
        return found;
    }

    private static Set<String> listAll(EcsApi ecs, String operation, ObjectNode filters, String field) {
        Set<String> names = new TreeSet<>();
        ObjectNode request = filters.deepCopy();
        JsonNode page;
        do {
            page = ecs.call(operation, request);
            page.path(field).forEach(arn -> names.add(Arns.name(arn.asText())));
            Json.copy(page, request, "nextToken");
        } while (page.has("nextToken"));
        return names;
    }

    private static NavigableMap<String, ObjectNode> describeAll(
            EcsApi ecs, String operation, ObjectNode request, String field, Collection<String> names) {
        NavigableMap<String, ObjectNode> found = new TreeMap<>();
        String arnField = field.replaceFirst("s$", "Arn");
        List<String> all = new ArrayList<>(names);
        for (int from = 0; from < all.size(); from += 10) {
            request.set(field, Json.textArray(all.subList(from, Math.min(all.size(), from + 10))));
            Json.objectsAt(ecs.call(operation, request), field)
                    .forEach(resource -> found.put(Arns.name(Json.string(resource, arnField)), resource.deepCopy()));
        }
        return found;
    }
}
