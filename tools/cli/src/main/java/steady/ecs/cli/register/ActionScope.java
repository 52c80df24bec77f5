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
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.support.Json;

/** On which resources, and under which condition, an execution role allows each action. */
@RequiredArgsConstructor
enum ActionScope {
    /** Reads of things that belong to no cluster. */
    ANY_RESOURCE("ecs:(DescribeTaskDefinition|DescribeCapacityProviders|ListClusters|ListAccountSettings)"
            + "|(ec2|ecr|elasticloadbalancing|kms|logs|secretsmanager):(Describe|Get|List).*"),
    CLUSTERS("ecs:((Create|Update|Delete)Cluster|DescribeClusters|PutClusterCapacityProviders"
            + "|ListContainerInstances|DeregisterContainerInstance)"),
    SERVICES("ecs:((Create|Update|Delete)Service|DescribeServices|ListServiceDeployments)"),
    DEPLOYMENTS("ecs:(DescribeServiceDeployments|StopServiceDeployment)"),
    TASKS("ecs:(DescribeTasks|StopTask)"),
    INSTANCES("ecs:(DescribeContainerInstances|UpdateContainerInstancesState)"),
    TAGS("ecs:(Tag|Untag)Resource"),
    /** The resource of these calls does not name their cluster. */
    BY_CLUSTER_KEY("ecs:(ListServices|ListTasks|RunTask)"),
    PASS_ROLE("iam:PassRole"),
    LINKED_ROLE("iam:CreateServiceLinkedRole"),
    STACKS("cloudformation:(DescribeStacks|DescribeStackEvents|ListStackResources)"),
    ROLES_AND_POLICIES("iam:(Get|List).*");

    private static final String ECS = "ecs.amazonaws.com";

    private final String actions;

    /** An action that no row has is an error, so that a new write is never allowed on every resource by default. */
    static ActionScope of(String action) {
        return Arrays.stream(values())
                .filter(scope -> action.matches(scope.actions))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(action + " has no row in ActionScope"));
    }

    ObjectNode allow(Collection<String> allowed) {
        ObjectNode statement = Json.object().put("Effect", "Allow").set("Action", Json.textArray(allowed));
        return statement.setAll(resourceAndCondition());
    }

    private ObjectNode resourceAndCondition() {
        return switch (this) {
            case ANY_RESOURCE -> Json.object().put("Resource", "*");
            case CLUSTERS -> inClusters("cluster");
            case SERVICES -> inClusters("service");
            case DEPLOYMENTS -> inClusters("service", "service-deployment");
            case TASKS -> inClusters("task");
            case INSTANCES -> inClusters("container-instance");
            case TAGS -> inClusters("cluster", "service", "task");
            case BY_CLUSTER_KEY -> whereClusterMatches();
            case PASS_ROLE -> onRoles("${PassRolePath}", "iam:PassedToService", ECS, "ecs-tasks.amazonaws.com");
            case LINKED_ROLE -> onRoles("/aws-service-role/" + ECS + "/", "iam:AWSServiceName", ECS);
            case STACKS -> Json.object("Resource", sub(regionalArn("cloudformation", "stack/*")));
            case ROLES_AND_POLICIES ->
                Json.object(
                        "Resource",
                        subs(iamArn("role/*"), iamArn("policy/*"), "arn:${AWS::Partition}:iam::aws:policy/*"));
        };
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
