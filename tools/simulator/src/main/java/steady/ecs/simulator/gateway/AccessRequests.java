package steady.ecs.simulator.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import steady.ecs.simulator.history.AccessRequest;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.wire.ApiRequest;

/** What IAM is asked about a call. The resources and condition keys are those of AWS's service authorization reference. */
record AccessRequests(ApiRequest call) {
    /** One for each resource that the call names, and as many for tagging if it carries tags. */
    List<AccessRequest> all() {
        String action = call.service() + ":" + call.operation();
        List<String> named = resources().toList();
        List<String> resources = named.isEmpty() ? List.of("*") : named;
        List<AccessRequest> requests = new ArrayList<>();
        resources.forEach(resource -> requests.add(new AccessRequest(action, resource, contextOf(resource))));
        if (!call.body().path("tags").isEmpty() && !action.equals("ecs:TagResource")) {
            (action.equals("ecs:RunTask") ? List.of(Arns.ecs("task", cluster(), "*")) : resources)
                    .forEach(tagged -> requests.add(new AccessRequest("ecs:TagResource", tagged)));
        }
        return requests;
    }

    private Stream<String> resources() {
        return switch (call.service()) {
            case "ecs" -> ecsResources();
            case "cloudformation" -> values("StackName").map(id -> Arns.isArn(id) ? id : Arns.stack(id, 0));
            case "iam" -> Stream.concat(values("RoleName").map(Arns::role), values("PolicyArn"));
            default -> Stream.empty();
        };
    }

    private Stream<String> ecsResources() {
        return switch (call.operation()) {
            case "DescribeClusters" -> values("clusters").map(name -> Arns.ecs("cluster", Arns.name(name)));
            case "CreateCluster",
                    "UpdateCluster",
                    "UpdateClusterSettings",
                    "DeleteCluster",
                    "PutClusterCapacityProviders",
                    "ListContainerInstances",
                    "DeregisterContainerInstance" -> Stream.of(Arns.ecs("cluster", cluster()));
            case "CreateService", "UpdateService", "DeleteService", "DescribeServices", "ListServiceDeployments" ->
                inCluster("service", "service", "services", "serviceName");
            case "DescribeServiceDeployments", "StopServiceDeployment", "DescribeServiceRevisions" ->
                values("serviceDeploymentArn", "serviceDeploymentArns", "serviceRevisionArns")
                        .flatMap(arn -> Stream.of(arn.replaceFirst(":service-\\w+(/.*)/[^/]*$", ":service$1"), arn));
            case "DescribeTasks", "StopTask" -> inCluster("task", "task", "tasks");
            case "DescribeContainerInstances", "UpdateContainerInstancesState" ->
                inCluster("container-instance", "containerInstances");
            case "RunTask" ->
                values("taskDefinition").map(definition -> Arns.ecs("task-definition", Arns.name(definition)));
            default -> values("resourceArn");
        };
    }

    /** An action on a cluster itself has no ecs:cluster key, nor has one on tags. */
    private Map<String, String> contextOf(String resource) {
        if (!call.service().equals("ecs") || call.body().has("resourceArn")) {
            return Map.of();
        }
        List<String> path = Arns.path(resource);
        if (path.size() > 2) {
            return Map.of("ecs:cluster", Arns.ecs("cluster", path.get(1)));
        }
        return call.operation().matches("ListServices|ListTasks|RunTask")
                ? Map.of("ecs:cluster", Arns.ecs("cluster", cluster()))
                : Map.of();
    }

    private Stream<String> inCluster(String type, String... members) {
        return values(members).map(id -> Arns.isArn(id) ? id : Arns.ecs(type, cluster(), id));
    }

    private String cluster() {
        return values("cluster", "clusterName").findFirst().map(Arns::name).orElse("default");
    }

    private Stream<String> values(String... members) {
        return Stream.of(members)
                .map(call.body()::path)
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText);
    }
}
