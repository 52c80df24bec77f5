package steady.ecs.cli.register;

import static steady.ecs.cli.register.Policies.HAS_CLUSTER_PREFIX;
import static steady.ecs.cli.register.Policies.NO_VALUE;
import static steady.ecs.cli.register.Policies.iamArn;
import static steady.ecs.cli.register.Policies.ifElse;
import static steady.ecs.cli.register.Policies.regionalArn;
import static steady.ecs.cli.register.Policies.sub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Json;

/** On which resources, and under which condition, an execution role allows each action. */
@RequiredArgsConstructor
enum ActionScope {
    /** Reads of things that belong to no cluster. The first row that matches counts. */
    ANY_RESOURCE(
            "ecs:(DescribeTaskDefinition|DescribeCapacityProviders|ListClusters|ListAccountSettings)"
                    + "|(ec2|ecr|elasticloadbalancing|kms|logs|secretsmanager):(Describe|Get|List).*",
            () -> Json.object().put("Resource", "*")),
    CLUSTERS(
            "ecs:((Create|Update|Delete)Cluster|DescribeClusters|PutClusterCapacityProviders"
                    + "|ListContainerInstances|DeregisterContainerInstance)",
            () -> inClusters("cluster")),
    SERVICES(
            "ecs:((Create|Update|Delete)Service|DescribeServices|ListServiceDeployments)", () -> inClusters("service")),
    DEPLOYMENTS(
            "ecs:(DescribeServiceDeployments|StopServiceDeployment)",
            () -> inClusters("service", "service-deployment")),
    TASKS("ecs:(DescribeTasks|StopTask)", () -> inClusters("task")),
    INSTANCES("ecs:(DescribeContainerInstances|UpdateContainerInstancesState)", () -> inClusters("container-instance")),
    TAGS("ecs:(Tag|Untag)Resource", () -> inClusters("cluster", "service", "task")),
    /** The resource of these calls does not name their cluster. */
    BY_CLUSTER_KEY("ecs:(ListServices|ListTasks|RunTask)", ActionScope::whereClusterMatches),
    PASS_ROLE(
            "iam:PassRole",
            () -> onRoles("${PassRolePath}", "iam:PassedToService", "ecs.amazonaws.com", "ecs-tasks.amazonaws.com")),
    LINKED_ROLE(
            "iam:CreateServiceLinkedRole",
            () -> onRoles("/aws-service-role/ecs.amazonaws.com/", "iam:AWSServiceName", "ecs.amazonaws.com")),
    STACKS(
            "cloudformation:(DescribeStacks|DescribeStackEvents|ListStackResources)",
            () -> Json.object("Resource", sub(regionalArn("cloudformation", "stack/*")))),
    ROLES_AND_POLICIES(
            "iam:(Get|List).*",
            () -> Json.object(
                    "Resource", subs(iamArn("role/*"), iamArn("policy/*"), "arn:${AWS::Partition}:iam::aws:policy/*")));

    private final String actions;

    /** The statement's Resource and Condition. */
    private final Supplier<ObjectNode> limits;

    /** An action that no row has is an error, so that a new write is never allowed on every resource by default. */
    static ActionScope of(String action) {
        return Arrays.stream(values())
                .filter(scope -> action.matches(scope.actions))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(action + " has no row in ActionScope"));
    }

    ObjectNode allow(Collection<String> allowed) {
        ObjectNode statement = Json.object().put("Effect", "Allow").set("Action", Json.textArray(allowed));
        return statement.setAll(limits.get());
    }

    private static ObjectNode inClusters(String... resourceTypes) {
        JsonNode arns =
                subs(Arrays.stream(resourceTypes).map(ActionScope::arnOf).toArray(String[]::new));
        return Json.object("Resource", ifElse(HAS_CLUSTER_PREFIX, arns, TextNode.valueOf("*")));
    }

    private static ObjectNode whereClusterMatches() {
        JsonNode condition = Json.object("ArnLike", Json.object("ecs:cluster", sub(arnOf("cluster"))));
        return Json.object().put("Resource", "*").set("Condition", ifElse(HAS_CLUSTER_PREFIX, condition, NO_VALUE));
    }

    /** Without the second slash, a service's short ARN in any cluster would match if its own name had the prefix. */
    private static String arnOf(String resourceType) {
        return regionalArn("ecs", resourceType + "/${ClusterPrefix}*" + (resourceType.equals("cluster") ? "" : "/*"));
    }

    private static ObjectNode onRoles(String path, String conditionKey, String... services) {
        JsonNode condition = Json.object("StringEquals", Json.object(conditionKey, Json.textArray(List.of(services))));
        return Json.object("Resource", sub(iamArn("role" + path + "*"))).set("Condition", condition);
    }

    private static JsonNode subs(String... texts) {
        return Json.array(Arrays.stream(texts).map(Policies::sub));
    }
}
