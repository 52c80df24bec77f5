package steady.ecs.cli.register;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.simulator.support.Json;

/**
 * The role that a type's handlers run as. Its actions are the schema's permission lists, as in the role that {@code cfn}
 * generates, but those that reach beyond ECS are narrowed: every stack in the account shares this role.
 *
 * @param passRolePath the IAM path under which lie the roles that may be passed to ECS
 * @param readsLogs whether failure messages may quote containers' logs
 */
record ExecutionRole(String passRolePath, boolean readsLogs) {
    static final String PASS_ROLE = "iam:PassRole";
    static final String READ_LOGS = "logs:GetLogEvents";
    static final List<String> READ_STACKS =
            List.of("cloudformation:DescribeStackEvents", "cloudformation:DescribeStacks");

    private static final String CREATE_LINKED_ROLE = "iam:CreateServiceLinkedRole";
    private static final String ECS = "ecs.amazonaws.com";
    private static final String ROLES = "arn:${AWS::Partition}:iam::${AWS::AccountId}:role";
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
                .set("PolicyDocument", policy(statements(actions(schema))));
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
        if (!readsLogs) {
            actions.remove(READ_LOGS);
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
