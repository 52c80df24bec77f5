package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.Json;

/** ECS's operations by name, and the conventions that they share. */
public final class EcsApi {
    /** The members that a Describe call returns only when its {@code include} asks for them. */
    public static final Map<String, List<String>> ON_REQUEST = Map.of(
            "TAGS", List.of("tags"),
            "SETTINGS", List.of("settings"),
            "CONFIGURATIONS", List.of("configuration"),
            "ATTACHMENTS", List.of("attachmentsStatus"));

    private static final List<String> ROLE_PATHS = List.of(
            "role",
            "loadBalancers.advancedConfiguration.roleArn",
            "deploymentConfiguration.lifecycleHooks.roleArn",
            "volumeConfigurations.managedEBSVolume.roleArn",
            "vpcLatticeConfigurations.roleArn",
            "serviceConnectConfiguration.services.tls.roleArn");

    private final AccountState state;
    private final TagCalls tags;
    private final Map<String, Function<ObjectNode, JsonNode>> operations = new HashMap<>();

    EcsApi(AccountState state) {
        this.state = state;
        this.tags = new TagCalls(state);
        addClusterCalls();
        addServiceCalls();
        addTaskCalls();
        operations.put("TagResource", tags::tag);
        operations.put("UntagResource", tags::untag);
        operations.put("ListTagsForResource", tags::list);
    }

    /** Runs an operation. It may keep the request, and its reply may share parts with ECS's state. */
    public JsonNode call(String operation, JsonNode request) {
        if (!operations.containsKey(operation)) {
            throw new ApiException("UnknownOperationException", "The embedded ECS has no operation " + operation);
        }
        if (!(request instanceof ObjectNode object)) {
            throw new ApiException("SerializationException", "The request is not an object.");
        }
        Json.dropNulls(object);
        RequestConstraints.check(operation, object);
        return operations.get(operation).apply(object);
    }

    public void putSystemTag(String arn, String key, String value) {
        tags.of(arn).putUnchecked(key, value);
    }

    /** The roles for which a call needs {@code iam:PassRole}. */
    public List<String> rolesPassed(String operation, JsonNode request) {
        if (!operation.equals("CreateService") && !operation.equals("UpdateService") && !operation.equals("RunTask")) {
            return List.of();
        }
        Stream<JsonNode> ofTasks = Json.text(request, "taskDefinition").flatMap(state.definitions::find).stream()
                .flatMap(definition -> Stream.of("taskRoleArn", "executionRoleArn")
                        .flatMap(field -> Json.at(definition.json, field).stream()));
        return Stream.concat(ofTasks, ROLE_PATHS.stream().flatMap(path -> Json.at(request, path).stream()))
                .map(role -> Arns.role(role.asText()))
                .toList();
    }

    /** Removes the optional members that the request's {@code include} does not ask for. */
    public static ObjectNode keepIncluded(ObjectNode view, JsonNode request) {
        List<String> included = Json.texts(request.path("include"));
        ON_REQUEST.forEach((name, fields) -> {
            if (!included.contains(name)) {
                view.remove(fields);
            }
        });
        // Tasks and instances have attachments too, and always show them.
        if (view.has("clusterName") && !included.contains("ATTACHMENTS")) {
            view.remove("attachments");
        }
        return view;
    }

    /** Answers a Describe call. What is found goes under {@code field}; the rest is MISSING, listed by its ARN. */
    public static JsonNode describeEach(
            List<String> asked,
            int limit,
            String field,
            String arnPrefix,
            Function<String, Optional<ObjectNode>> find) {
        refuseIf(asked.isEmpty(), field + " cannot be empty.");
        refuseIf(asked.size() > limit, field + " can have at most " + limit + " items.");
        ObjectNode reply = Json.object();
        ArrayNode found = reply.putArray(field);
        ArrayNode failures = reply.putArray("failures");
        for (String name : new LinkedHashSet<>(asked)) {
            String arn = Arns.isArn(name) ? name : arnPrefix + "/" + name;
            find.apply(name)
                    .ifPresentOrElse(
                            found::add,
                            () -> failures.addObject().put("arn", arn).put("reason", "MISSING"));
        }
        return reply;
    }

    private void addClusterCalls() {
        ClusterCalls clusters = new ClusterCalls(state);
        operations.put("CreateCluster", clusters::create);
        operations.put("DescribeClusters", clusters::describe);
        operations.put("UpdateCluster", clusters::update);
        operations.put("UpdateClusterSettings", request -> clusters.update(request.retain("cluster", "settings")));
        operations.put("PutClusterCapacityProviders", clusters::putProviders);
        operations.put("DeleteCluster", clusters::delete);
        operations.put("ListClusters", clusters::list);
        operations.put("CreateCapacityProvider", state.providers::create);
        operations.put("DescribeCapacityProviders", state.providers::describe);
        operations.put("DeleteCapacityProvider", state.providers::delete);
        operations.put("ListAccountSettings", state.external::listAccountSettings);
    }

    private void addServiceCalls() {
        ServiceCalls services = new ServiceCalls(state);
        operations.put("CreateService", services::create);
        operations.put("UpdateService", services::update);
        operations.put("DeleteService", services::delete);
        operations.put("DescribeServices", services::describe);
        operations.put("ListServices", services::list);
        TaskSetCalls taskSets = new TaskSetCalls(state);
        operations.put("CreateTaskSet", taskSets::create);
        operations.put("UpdateServicePrimaryTaskSet", taskSets::makePrimary);
        operations.put("DeleteTaskSet", taskSets::delete);
        ServiceDeploymentCalls rollouts = new ServiceDeploymentCalls(state);
        operations.put("ListServiceDeployments", rollouts::list);
        operations.put("DescribeServiceDeployments", rollouts::describe);
        operations.put("DescribeServiceRevisions", rollouts::describeRevisions);
        operations.put("StopServiceDeployment", rollouts::stop);
        operations.put("ContinueServiceDeployment", rollouts::resume);
    }

    private void addTaskCalls() {
        operations.put("RegisterTaskDefinition", state.definitions::register);
        operations.put("DescribeTaskDefinition", state.definitions::describe);
        operations.put("DeregisterTaskDefinition", state.definitions::deregister);
        TaskCalls tasks = new TaskCalls(state);
        operations.put("RunTask", new RunTaskCall(state)::run);
        operations.put("StopTask", tasks::stop);
        operations.put("ListTasks", tasks::list);
        operations.put("DescribeTasks", tasks::describe);
        operations.put("GetTaskProtection", state.protection::get);
        operations.put("UpdateTaskProtection", state.protection::update);
        InstanceCalls instances = new InstanceCalls(state);
        operations.put("ListContainerInstances", instances::list);
        operations.put("DescribeContainerInstances", instances::describe);
        operations.put("UpdateContainerInstancesState", instances::updateState);
        operations.put("DeregisterContainerInstance", instances::deregister);
    }
}
