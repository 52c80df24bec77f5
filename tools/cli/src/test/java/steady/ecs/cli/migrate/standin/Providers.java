package steady.ecs.cli.migrate.standin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import steady.ecs.cli.lambda.ShippedHandlers;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Credentials;
import steady.ecs.simulator.cloudformation.Reply;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.support.ApiException;

/**
 * The resource types of an account. Clusters and services are real in the embedded ECS, where every service runs one
 * task definition, and Steady's are read by the shipped handlers. A resource of any other type is only an id.
 */
public final class Providers {
    private static final Map<String, List<String>> CREATE_ONLY = Map.of(
            "AWS::ApplicationAutoScaling::ScalableTarget",
                    List.of("ResourceId", "ScalableDimension", "ServiceNamespace"),
            "AWS::ApplicationAutoScaling::ScalingPolicy", List.of("PolicyName", "ScalingTargetId", "ResourceId"),
            "AWS::ECS::TaskDefinition", List.of("ContainerDefinitions", "Cpu", "Family", "Memory"),
            "AWS::SSM::Parameter", List.of("Name"));

    private final Account account;
    private final ShippedHandlers handlers;
    private final Map<String, ObjectNode> schemas = new HashMap<>();
    private int made;

    Providers(Account account, ShippedHandlers handlers) {
        this.account = account;
        this.handlers = handlers;
        for (ResourceKind kind : ResourceKind.values()) {
            ObjectNode schema = (ObjectNode) handlers.type(kind).schema();
            schemas.put(kind.typeName(), schema.deepCopy());
            schemas.put(kind.nativeName(), nativeSchema(kind, schema.deepCopy()));
        }
        account.call("RegisterTaskDefinition", """
                {"family": "web", "networkMode": "awsvpc", "requiresCompatibilities": ["FARGATE"], "cpu": "256",
                 "memory": "512", "containerDefinitions": [{"name": "web", "image": "nginx"}]}""");
    }

    private static ObjectNode nativeSchema(ResourceKind kind, ObjectNode schema) {
        schema.withObjectProperty("properties").remove(List.of("Convergence", "OnDelete", "PreDeployTask"));
        if (kind == ResourceKind.SERVICE) {
            schema.withArrayProperty("primaryIdentifier").add("/properties/Cluster");
        }
        return schema.put("typeName", kind.nativeName());
    }

    /** The registered schemas by type, which a test may change. */
    public Map<String, ObjectNode> schemas() {
        return schemas;
    }

    ObjectNode schema(String type) {
        if (!schemas.containsKey(type)) {
            throw new ApiException("TypeNotFoundException", "The type '" + type + "' cannot be found.");
        }
        return schemas.get(type);
    }

    List<String> propertiesListedAs(String list, String type) {
        return schema(type)
                .path(list)
                .valueStream()
                .map(pointer -> pointer.asText().replace("/properties/", ""))
                .toList();
    }

    boolean isCreateOnly(String type, String property) {
        return (schemas.containsKey(type)
                        ? propertiesListedAs("createOnlyProperties", type)
                        : CREATE_ONLY.getOrDefault(type, List.of()))
                .contains(property);
    }

    Map<String, String> create(String type, String logicalId, JsonNode properties) {
        String name = logicalId + "-" + ++made;
        ObjectNode request = Values.object();
        if (type.startsWith("Steady::")) {
            request.putArray("tags").addObject().put("key", "steady:request").put("value", name);
        }
        if (type.endsWith("::ECS::Cluster")) {
            request.put("clusterName", properties.path("ClusterName").asText(name));
            return valuesOfCluster(account.call("CreateCluster", request).get("cluster"));
        }
        if (!type.endsWith("::ECS::Service")) {
            return Map.of("", name);
        }
        request.put("cluster", clusterOf(properties))
                .put("serviceName", properties.path("ServiceName").asText(name))
                .put("taskDefinition", "web:1")
                .put("launchType", "FARGATE")
                .put("desiredCount", properties.path("DesiredCount").asInt(1));
        request.withArray("/networkConfiguration/awsvpcConfiguration/subnets").add("subnet-0123456789abcdef0");
        JsonNode service = account.call("CreateService", request).get("service");
        account.advance(Duration.ofMinutes(10));
        return valuesOfService(service);
    }

    /** Any update of a service replaces its tasks. */
    void update(DeployedResource resource) {
        if (resource.type().endsWith("::ECS::Service")) {
            account.call("UpdateService", naming(resource).put("forceNewDeployment", true));
            account.advance(Duration.ofHours(1));
        }
    }

    void delete(DeployedResource resource) {
        if (resource.type().endsWith("::ECS::Service")) {
            account.call("DeleteService", naming(resource).put("force", true));
            account.advance(Duration.ofHours(1));
        } else if (resource.type().endsWith("::ECS::Cluster")) {
            account.call("DeleteCluster", Values.object().put("cluster", resource.physicalId()));
        }
    }

    /** The values of the resource that an import names, if it exists. */
    Optional<Map<String, String>> read(String type, JsonNode identifier) {
        Optional<ResourceKind> steady = ResourceKind.ofTypeName(type);
        if (steady.isPresent()) {
            return readWithHandler(steady.get(), identifier);
        }
        ObjectNode request = Values.object();
        if (type.equals("AWS::ECS::Cluster")) {
            request.putArray("clusters").add(identifier.get("ClusterName"));
            return active(account.call("DescribeClusters", request).path("clusters"))
                    .map(Providers::valuesOfCluster);
        }
        request.put("cluster", clusterOf(identifier)).putArray("services").add(identifier.get("ServiceArn"));
        try {
            return active(account.call("DescribeServices", request).path("services"))
                    .map(Providers::valuesOfService);
        } catch (ApiException noSuchCluster) {
            return Optional.empty();
        }
    }

    private Optional<Map<String, String>> readWithHandler(ResourceKind kind, JsonNode identifier) {
        Request read = Request.read(kind.typeName(), identifier).withCredentials(Credentials.of(account.accessKeyId()));
        Reply reply = handlers.type(kind).invoke(read);
        if (!reply.isSuccess()) {
            return Optional.empty();
        }
        Map<String, String> values =
                new HashMap<>(Map.of("", reply.model().get(kind.identifier()).asText()));
        kind.attributes()
                .forEach(name -> values.put(name, reply.model().get(name).asText()));
        return Optional.of(values);
    }

    private static Optional<JsonNode> active(JsonNode found) {
        return found.valueStream()
                .filter(each -> each.path("status").asText().equals("ACTIVE"))
                .findFirst();
    }

    private static String clusterOf(JsonNode properties) {
        String cluster = properties.path("Cluster").asText();
        return cluster.isEmpty() ? "default" : cluster;
    }

    private static ObjectNode naming(DeployedResource service) {
        return Values.object().put("cluster", clusterOf(service.properties())).put("service", service.physicalId());
    }

    private static Map<String, String> valuesOfCluster(JsonNode cluster) {
        return Map.of(
                "",
                cluster.get("clusterName").asText(),
                "Arn",
                cluster.get("clusterArn").asText());
    }

    private static Map<String, String> valuesOfService(JsonNode service) {
        String arn = service.get("serviceArn").asText();
        return Map.of(
                "", arn, "ServiceArn", arn, "Name", service.get("serviceName").asText());
    }
}
