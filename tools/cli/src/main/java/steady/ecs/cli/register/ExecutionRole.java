package steady.ecs.cli.register;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.support.Json;

/**
 * The role that a type's handlers run as, for both install.yaml and {@code steady register}. Its actions are the schema's
 * permission lists, as in the role that {@code cfn} generates, but each is narrowed: every stack in the account shares it.
 */
public record ExecutionRole(ResourceKind kind, JsonNode schema) {
    /** {@code cfn}'s own rule: 70 seconds for each minute that a handler may run, within IAM's limits. */
    private static final int SESSION_SECONDS_PER_MINUTE = 70;

    private static final int MIN_SESSION_SECONDS = 3600;
    private static final int MAX_SESSION_SECONDS = 43_200;
    private static final int DEFAULT_TIMEOUT_MINUTES = 120;

    /** The template that {@code cfn submit} deploys in place of its own {@code resource-role.yaml}. */
    public ObjectNode template(RoleLimits limits) {
        ObjectNode template = Json.object()
                .put("AWSTemplateFormatVersion", "2010-09-09")
                .put(
                        "Description",
                        "The role that CloudFormation assumes to run the handlers of " + kind.typeName() + ".");
        template.withObject("/Resources/ExecutionRole")
                .put("Type", "AWS::IAM::Role")
                .set("Properties", limits.applyTo(properties()));
        template.withObject("/Outputs/ExecutionRoleArn/Value").put("Fn::GetAtt", "ExecutionRole.Arn");
        return template;
    }

    /** The role's properties in install.yaml, whose parameters give its limits. */
    ObjectNode properties() {
        ObjectNode role = Json.object().put("MaxSessionDuration", sessionSeconds());
        role.set("PermissionsBoundary", Policies.permissionsBoundary());
        role.set("AssumeRolePolicyDocument", Policies.document(Stream.of(trust())));
        Stream<JsonNode> optional = Arrays.stream(Grant.values())
                .flatMap(grant -> statements(Optional.of(grant))
                        .map(statement -> Policies.ifElse(grant.condition(), statement, Policies.NO_VALUE)));
        role.putArray("Policies")
                .addObject()
                .put("PolicyName", "ResourceTypePolicy")
                .set("PolicyDocument", Policies.document(Stream.concat(statements(Optional.empty()), optional)));
        return role;
    }

    /** The schema's actions that come with this grant, or with none. */
    List<String> actionsOf(Optional<Grant> grant) {
        SortedSet<String> listed = schema.path("handlers")
                .valueStream()
                .flatMap(handler -> handler.path("permissions").valueStream())
                .map(JsonNode::asText)
                .collect(toCollection(TreeSet::new));
        return listed.stream()
                .filter(action -> Grant.of(kind, action).equals(grant))
                .toList();
    }

    private Stream<JsonNode> statements(Optional<Grant> grant) {
        return actionsOf(grant).stream()
                .collect(groupingBy(ActionScope::of, TreeMap::new, toList()))
                .entrySet()
                .stream()
                .map(scope -> scope.getKey().allow(scope.getValue()));
    }

    /** Only CloudFormation may assume the role, and only for this type in this account. */
    private JsonNode trust() {
        String versions = "type/resource/" + kind.typeName().replace("::", "-") + "/*";
        ObjectNode statement = Json.object().put("Effect", "Allow").put("Action", "sts:AssumeRole");
        statement.putObject("Principal").put("Service", "resources.cloudformation.amazonaws.com");
        statement.withObject("/Condition/StringEquals/aws:SourceAccount").put("Ref", "AWS::AccountId");
        statement
                .withObject("/Condition/StringLike")
                .set("aws:SourceArn", Policies.sub(Policies.regionalArn("cloudformation", versions)));
        return statement;
    }

    private int sessionSeconds() {
        int minutes = schema.path("handlers")
                .valueStream()
                .mapToInt(handler -> handler.path("timeoutInMinutes").asInt(DEFAULT_TIMEOUT_MINUTES))
                .max()
                .orElse(DEFAULT_TIMEOUT_MINUTES);
        return Math.min(MAX_SESSION_SECONDS, Math.max(MIN_SESSION_SECONDS, minutes * SESSION_SECONDS_PER_MINUTE));
    }
}
