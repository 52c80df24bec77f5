package steady.ecs.simulator;

import static steady.ecs.simulator.SimulatorTestBase.NETWORK;
import static steady.ecs.simulator.SimulatorTestBase.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import steady.ecs.simulator.engine.EcsApi;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.Json;

/** Brings an account to the state that a recorded reply shows, and makes the same call. */
final class LikeState {
    private static final List<String> SERVICE_SETTINGS = List.of(
            "serviceName",
            "desiredCount",
            "taskDefinition",
            "launchType",
            "capacityProviderStrategy",
            "loadBalancers",
            "serviceRegistries",
            "networkConfiguration",
            "placementStrategy",
            "deploymentController");
    private static final List<String> READ_ONLY_IN_DEFINITIONS = List.of(
            "taskDefinitionArn",
            "revision",
            "status",
            "requiresAttributes",
            "compatibilities",
            "registeredAt",
            "registeredBy",
            "volumes",
            "placementConstraints");

    private final Account account;

    LikeState(Account account) {
        this.account = account;
    }

    JsonNode replyLike(String operation, JsonNode recorded) {
        if (operation.equals("DescribeClusters")) {
            return clusters(recorded);
        }
        call("CreateCluster", "");
        return switch (operation) {
            case "DescribeServices", "UpdateService", "DeleteService" -> services(operation, recorded);
            case "DescribeTasks", "StopTask" -> tasks(operation, recorded);
            case "DescribeTaskDefinition", "DeregisterTaskDefinition" -> definition(operation, recorded);
            case "DescribeContainerInstances" ->
                call(operation, "containerInstances: " + Json.textArray(account.addInstances("default", 1)));
            case "ListServices", "ListTasks" -> list(operation);
            default -> throw new IllegalArgumentException("No like state for a recording of " + operation);
        };
    }

    private JsonNode clusters(JsonNode recorded) {
        List<String> names = new ArrayList<>();
        for (JsonNode cluster : recorded.path("clusters")) {
            ObjectNode request = Json.copy(
                    cluster,
                    Json.object(),
                    "clusterName",
                    "settings",
                    "configuration",
                    "capacityProviders",
                    "serviceConnectDefaults");
            account.call("CreateCluster", request.set("tags", usersTags(cluster)));
            names.add(Json.string(cluster, "clusterName"));
        }
        account.advance(Duration.ofMinutes(5));
        return call(
                "DescribeClusters", "clusters: " + Json.textArray(names) + ", " + include(recorded.path("clusters")));
    }

    private JsonNode services(String operation, JsonNode recorded) {
        account.assumeExternalResources();
        List<JsonNode> services = oneOrMany(recorded, "service");
        services.forEach(this::createService);
        account.advance(Duration.ofMinutes(5));
        JsonNode first = services.get(0);
        String named = "service: " + first.get("serviceName");
        JsonNode reply = Json.string(first, "status").equals("DRAINING")
                ? call("DeleteService", named + ", force: true")
                : call(
                        "UpdateService",
                        named + ", forceNewDeployment: "
                                + (first.path("deployments").size() > 1));
        JsonNode names = Json.array(services.stream().map(service -> service.get("serviceName")));
        return operation.equals("DescribeServices")
                ? call(operation, "services: " + names + ", " + include(services))
                : reply;
    }

    private void createService(JsonNode service) {
        ObjectNode request = Json.copy(service, Json.object(), SERVICE_SETTINGS);
        account.call("CreateService", request.set("tags", usersTags(service)));
    }

    private JsonNode tasks(String operation, JsonNode recorded) {
        List<JsonNode> tasks = oneOrMany(recorded, "task");
        List<String> arns = tasks.stream().map(this::runTask).toList();
        return operation.equals("StopTask")
                ? call(operation, "task: '" + arns.get(0) + "'")
                : call(operation, "tasks: " + Json.textArray(arns) + ", " + include(tasks));
    }

    /** Runs a task until it has the recorded one's status. */
    private String runTask(JsonNode task) {
        JsonNode container = task.at("/containers/0");
        ObjectNode declared =
                Json.copy(container, Json.object(), "name", "memoryReservation").put("image", "httpd");
        call(
                "RegisterTaskDefinition",
                "family: 'web', networkMode: 'awsvpc', cpu: '256', memory: '512', containerDefinitions: [" + declared
                        + "]");
        Json.text(container, "reason")
                .ifPresent(reason -> account.behave(
                        "web", launch -> TaskOutcome.failsToStart(reason, TaskOutcome.Shown.ON_CONTAINER)));
        ObjectNode request = Json.copy(task, (ObjectNode) json("taskDefinition: 'web', " + NETWORK), "startedBy");
        if (task.has("capacityProviderName")) {
            account.assumeExternalResources();
            request.withArray("capacityProviderStrategy")
                    .addObject()
                    .set("capacityProvider", task.get("capacityProviderName"));
        } else {
            Json.copy(task, request, "launchType");
        }
        String arn = account.call("RunTask", request.set("tags", usersTags(task)))
                .at("/tasks/0/taskArn")
                .asText();
        for (int second = 0; second < 600 && !statusOf(arn).equals(Json.string(task, "lastStatus")); second++) {
            account.advance(Duration.ofSeconds(1));
        }
        return arn;
    }

    private String statusOf(String task) {
        return call("DescribeTasks", "tasks: ['" + task + "']")
                .at("/tasks/0/lastStatus")
                .asText();
    }

    private JsonNode definition(String operation, JsonNode recorded) {
        ObjectNode request =
                recorded.get("taskDefinition").<ObjectNode>deepCopy().remove(READ_ONLY_IN_DEFINITIONS);
        JsonNode arn = account.call("RegisterTaskDefinition", request).at("/taskDefinition/taskDefinitionArn");
        return call(operation, "taskDefinition: " + arn + ", " + include(List.of(recorded)));
    }

    private JsonNode list(String operation) {
        account.assumeExternalResources();
        createService(json("serviceName: 'web', desiredCount: 1, taskDefinition: 'web:1'"));
        account.advance(Duration.ofMinutes(1));
        return call(operation, "");
    }

    private JsonNode call(String operation, String members) {
        return account.call(operation, json(members));
    }

    private static List<JsonNode> oneOrMany(JsonNode recorded, String field) {
        return Json.at(recorded, recorded.has(field) ? field : field + "s");
    }

    private static JsonNode usersTags(JsonNode resource) {
        return Json.array(resource.path("tags")
                .valueStream()
                .filter(tag -> !Json.string(tag, "key").startsWith("aws:")));
    }

    /** Asks for the optional members that the recording has. */
    private static String include(Iterable<JsonNode> resources) {
        Set<String> included = new TreeSet<>();
        resources.forEach(resource -> EcsApi.ON_REQUEST.forEach((name, members) -> {
            if (members.stream().anyMatch(resource::has)) {
                included.add(name);
            }
        }));
        return "include: " + Json.textArray(included);
    }
}
