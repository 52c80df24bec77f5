package steady.ecs.cli.register;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.support.Json;

/**
 * The role that a type's handlers run as. Its actions are the schema's permission lists, as in the role that {@code cfn}
 * generates, but those that reach beyond ECS are narrowed: every stack in the account shares this role.
 *
 * @param passRolePath the IAM path under which lie the roles that may be passed to ECS
 * @param readsLogs whether failure messages may quote containers' logs
 * @param runsTasks whether it may run a PreDeployTask, and so any command as any role that it may pass
 * @param runsLiveChecks whether it has the reads that only the live checks and the look at the rest of a stack need
 */
record ExecutionRole(String passRolePath, boolean readsLogs, boolean runsTasks, boolean runsLiveChecks) {
    static final String PASS_ROLE = "iam:PassRole";
    static final String READ_LOGS = "logs:GetLogEvents";
    static final String RUN_TASK = "ecs:RunTask";
    static final List<String> READ_STACKS = List.of(
            "cloudformation:DescribeStackEvents", "cloudformation:DescribeStacks", "cloudformation:ListStackResources");

    private static final Pattern FOR_LIVE_CHECKS =
            Pattern.compile("(ec2|elasticloadbalancing|kms|secretsmanager):.*|iam:(Get|List).*"
                    + "|ecr:GetRepositoryPolicy|ecs:\\w+ContainerInstances|cloudformation:ListStackResources");
    private static final String CREATE_LINKED_ROLE = "iam:CreateServiceLinkedRole";
    private static final String ECS = "ecs.amazonaws.com";
    private static final String IAM = "arn:${AWS::Partition}:iam::";
    private static final String ROLES = IAM + "${AWS::AccountId}:role";
    private static final String CLOUDFORMATION =
            "arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:";

    /** IAM allows more characters in a path, but these leave out its wildcards and Fn::Sub's variables. */
    private static final Pattern PATH = Pattern.compile("/|/[\\w+=,.@/-]{1,510}/");

    /** {@code cfn}'s own rule: 70 seconds for each minute that a handler may run, within IAM's limits. */
    private static final int SESSION_SECONDS_PER_MINUTE = 70;

    private static final int MIN_SESSION_SECONDS = 3600;
    private static final int MAX_SESSION_SECONDS = 43_200;
    private static final int DEFAULT_TIMEOUT_MINUTES = 120;

    ExecutionRole {
        if (!PATH.matcher(passRolePath).matches()) {
            throw new BadInputException("--pass-role-path must start and end with '/' and hold only letters, digits"
                    + " and _+=,.@-, such as /ecs/, but is '" + passRolePath + "'.");
        }
    }

    /** Every action that the schema lists for any handler. */
    static SortedSet<String> actions(JsonNode schema) {
        SortedSet<String> actions = new TreeSet<>();
        schema.path("handlers")
                .forEach(handler -> handler.path("permissions").forEach(action -> actions.add(action.asText())));
        return actions;
    }

    /** Those of the schema's actions that this role has. */
    SortedSet<String> granted(JsonNode schema) {
        SortedSet<String> actions = actions(schema);
        actions.removeIf(action -> (action.equals(READ_LOGS) && !readsLogs) || (action.equals(RUN_TASK) && !runsTasks));
        if (!runsLiveChecks) {
            actions.removeAll(forLiveChecks(schema));
        }
        return actions;
    }

    /** The cluster's handlers list container instances for their own sake, and run no live check. */
    static List<String> forLiveChecks(JsonNode schema) {
        return schema.path("typeName").asText().equals(ResourceKind.SERVICE.typeName())
                ? actions(schema).stream()
                        .filter(FOR_LIVE_CHECKS.asMatchPredicate())
                        .toList()
                : List.of();
    }

    /** The template that {@code cfn submit} deploys in place of its own {@code resource-role.yaml}. */
    ObjectNode template(JsonNode schema) {
        String typeName = schema.get("typeName").asText();
        ObjectNode template = Json.object()
                .put("AWSTemplateFormatVersion", "2010-09-09")
                .put("Description", "The role that CloudFormation assumes to run the handlers of " + typeName + ".");
        ObjectNode role = template.putObject("Resources")
                .putObject("ExecutionRole")
                .put("Type", "AWS::IAM::Role")
                .putObject("Properties")
                .put("MaxSessionDuration", sessionSeconds(schema));
        role.set("AssumeRolePolicyDocument", policy(List.of(trust(typeName))));
        role.putArray("Policies")
                .addObject()
                .put("PolicyName", "ResourceTypePolicy")
                .set("PolicyDocument", policy(statements(granted(schema))));
        template.withObject("/Outputs/ExecutionRoleArn/Value").put("Fn::GetAtt", "ExecutionRole.Arn");
        return template;
    }

    private List<ObjectNode> statements(Set<String> actions) {
        List<ObjectNode> statements = new ArrayList<>();
        if (actions.remove(PASS_ROLE)) {
            statements.add(allowOnRoles(
                    PASS_ROLE, passRolePath, "iam:PassedToService", List.of(ECS, "ecs-tasks.amazonaws.com")));
        }
        if (actions.remove(CREATE_LINKED_ROLE)) {
            statements.add(allowOnRoles(
                    CREATE_LINKED_ROLE, "/aws-service-role/" + ECS + "/", "iam:AWSServiceName", List.of(ECS)));
        }
        List<String> stackReads = READ_STACKS.stream().filter(actions::contains).toList();
        if (actions.removeAll(stackReads)) {
            ObjectNode statement = allow(stackReads);
            statement.putObject("Resource").put("Fn::Sub", CLOUDFORMATION + "stack/*");
            statements.add(statement);
        }
        List<String> roleReads = actions.stream()
                .filter(action -> action.matches("iam:(Get|List).*"))
                .toList();
        if (actions.removeAll(roleReads)) {
            ObjectNode statement = allow(roleReads);
            Stream.of(ROLES + "/*", IAM + "${AWS::AccountId}:policy/*", IAM + "aws:policy/*")
                    .forEach(arn ->
                            statement.withArrayProperty("Resource").addObject().put("Fn::Sub", arn));
            statements.add(statement);
        }
        if (actions.stream().anyMatch(action -> action.matches("(iam|cloudformation):.*"))) {
            throw new IllegalStateException(
                    "An IAM or CloudFormation action in " + actions + " has no rule that narrows it");
        }
        statements.add(0, allow(actions).put("Resource", "*"));
        return statements;
    }

    private static ObjectNode allowOnRoles(String action, String path, String conditionKey, List<String> services) {
        ObjectNode statement = allow(action);
        statement.putObject("Resource").put("Fn::Sub", ROLES + path + "*");
        statement.withObject("/Condition/StringEquals").set(conditionKey, Json.MAPPER.valueToTree(services));
        return statement;
    }

    /** Only CloudFormation may assume the role, and only for this type in this account. */
    private static ObjectNode trust(String typeName) {
        ObjectNode statement = allow("sts:AssumeRole");
        statement.putObject("Principal").put("Service", "resources.cloudformation.amazonaws.com");
        statement.withObject("/Condition/StringEquals/aws:SourceAccount").put("Ref", "AWS::AccountId");
        statement
                .withObject("/Condition/StringLike/aws:SourceArn")
                .put("Fn::Sub", CLOUDFORMATION + "type/resource/" + typeName.replace("::", "-") + "/*");
        return statement;
    }

    private static ObjectNode allow(Object actions) {
        return Json.object().put("Effect", "Allow").set("Action", Json.MAPPER.valueToTree(actions));
    }

    private static ObjectNode policy(List<ObjectNode> statements) {
        ObjectNode policy = Json.object().put("Version", "2012-10-17");
        policy.putArray("Statement").addAll(statements);
        return policy;
    }

    private static int sessionSeconds(JsonNode schema) {
        int minutes = schema.path("handlers")
                .valueStream()
                .mapToInt(handler -> handler.path("timeoutInMinutes").asInt(DEFAULT_TIMEOUT_MINUTES))
                .max()
                .orElse(DEFAULT_TIMEOUT_MINUTES);
        return Math.min(MAX_SESSION_SECONDS, Math.max(MIN_SESSION_SECONDS, minutes * SESSION_SECONDS_PER_MINUTE));
    }
}
