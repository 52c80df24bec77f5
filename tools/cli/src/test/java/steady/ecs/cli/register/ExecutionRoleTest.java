package steady.ecs.cli.register;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

class ExecutionRoleTest {
    private static final String ROLE = "/Resources/ExecutionRole/Properties";

    private final JsonNode service = Installation.locate().schema(ResourceKind.SERVICE);

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void allowsExactlyWhatTheSchemaLists(ResourceKind kind) {
        JsonNode schema = Installation.locate().schema(kind);
        List<String> listed = schema.get("handlers").findValues("permissions").stream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText)
                .toList();

        assertThat(byAction(new ExecutionRole("/", true, true, true), schema)).containsOnlyKeys(listed);
    }

    @Test
    void onlyTheOptionGivesRunTask() {
        assertThat(byAction(new ExecutionRole("/", true, false, true), service).keySet())
                .doesNotContain("ecs:RunTask")
                .hasSize(ExecutionRole.actions(service).size() - 1);
    }

    @Test
    void readsLogsOnlyOnRequest() {
        assertThat(byAction(new ExecutionRole("/", true, true, true), service)).containsKey("logs:GetLogEvents");
        assertThat(byAction(new ExecutionRole("/", false, true, true), service).keySet())
                .noneMatch(action -> action.startsWith("logs:"));
    }

    @Test
    void withoutLiveChecksLacksOnlyReadsThatNothingElseNeeds() {
        Set<String> leftOut = new HashSet<>(
                byAction(new ExecutionRole("/", false, true, true), service).keySet());
        Set<String> kept =
                byAction(new ExecutionRole("/", false, true, false), service).keySet();
        leftOut.removeAll(kept);

        assertThat(leftOut)
                .containsExactlyInAnyOrderElementsOf(ExecutionRole.forLiveChecks(service))
                .allMatch(action -> action.matches("\\w+:(Describe|List|Get)\\w+"))
                .contains("ec2:DescribeRouteTables", "iam:GetRole", "cloudformation:ListStackResources")
                .doesNotContain("secretsmanager:GetSecretValue");
        assertThat(kept)
                .allMatch(
                        action -> action.matches("ec[sr]:.*|iam:(PassRole|CreateService.*)|cloudformation:Describe.*"));
    }

    @Test
    void theClustersRoleIsTheSameWithoutLiveChecks() {
        JsonNode cluster = Installation.locate().schema(ResourceKind.CLUSTER);

        assertThat(new ExecutionRole("/", false, true, false).template(cluster))
                .isEqualTo(new ExecutionRole("/", false, true, true).template(cluster));
    }

    @Test
    void readsOnlyTheRolesAndPoliciesOfItsOwnAccountAndAwsOwnPolicies() {
        JsonNode statement =
                byAction(new ExecutionRole("/", false, true, true), service).get("iam:GetRolePolicy");

        assertThat(statement.get("Resource").findValuesAsText("Fn::Sub"))
                .map(arn -> arn.replace("arn:${AWS::Partition}:iam::", ""))
                .containsExactly("${AWS::AccountId}:role/*", "${AWS::AccountId}:policy/*", "aws:policy/*");
    }

    @Test
    void passesRolesOnlyToEcsAndOnlyFromThePath() {
        JsonNode statement =
                byAction(new ExecutionRole("/ecs/", false, true, true), service).get("iam:PassRole");

        assertThat(statement.at("/Resource/Fn::Sub").asText()).endsWith("${AWS::AccountId}:role/ecs/*");
        assertThat(statement.at("/Condition/StringEquals/iam:PassedToService"))
                .map(JsonNode::asText)
                .containsExactly("ecs.amazonaws.com", "ecs-tasks.amazonaws.com");
    }

    @Test
    void createsOnlyTheLinkedRoleOfEcs() {
        JsonNode cluster = Installation.locate().schema(ResourceKind.CLUSTER);
        JsonNode statement =
                byAction(new ExecutionRole("/", false, true, true), cluster).get("iam:CreateServiceLinkedRole");

        assertThat(statement.at("/Resource/Fn::Sub").asText()).endsWith(":role/aws-service-role/ecs.amazonaws.com/*");
        assertThat(statement.at("/Condition/StringEquals/iam:AWSServiceName"))
                .map(JsonNode::asText)
                .containsExactly("ecs.amazonaws.com");
    }

    @Test
    void canBeAssumedOnlyForItsOwnTypeAndAccount() {
        JsonNode trust = new ExecutionRole("/", false, true, true)
                .template(service)
                .at(ROLE + "/AssumeRolePolicyDocument/Statement/0");

        assertThat(trust.at("/Condition/StringLike/aws:SourceArn/Fn::Sub").asText())
                .endsWith("${AWS::AccountId}:type/resource/Steady-ECS-Service/*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cloudformation:DescribeStacks", "cloudformation:DescribeStackEvents"})
    void describesOnlyTheStacksOfItsOwnAccountAndRegion(String action) {
        service.withObject("/handlers/delete").withArrayProperty("permissions").add(action);

        JsonNode statement =
                byAction(new ExecutionRole("/", false, true, true), service).get(action);

        assertThat(statement.at("/Resource/Fn::Sub").asText())
                .endsWith(":cloudformation:${AWS::Region}:${AWS::AccountId}:stack/*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"iam:AttachRolePolicy", "cloudformation:UpdateStack"})
    void neverGrantsANewActionOnRolesOrStacksUnconditionally(String action) {
        service.withObject("/handlers/create").withArrayProperty("permissions").add(action);

        assertThatThrownBy(() -> new ExecutionRole("/", false, true, true).template(service))
                .hasMessageContaining(action);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ecs", "/ecs", "ecs/", "/a*/", "/${AWS::Region}/"})
    void refusesWhatIsNotAPlainPath(String path) {
        assertThatThrownBy(() -> new ExecutionRole(path, false, true, true)).isInstanceOf(BadInputException.class);
    }

    /** Each allowed action, with the one statement that allows it. */
    private static Map<String, JsonNode> byAction(ExecutionRole role, JsonNode schema) {
        Map<String, JsonNode> statements = new HashMap<>();
        for (JsonNode statement : role.template(schema).at(ROLE + "/Policies/0/PolicyDocument/Statement")) {
            JsonNode actions = statement.get("Action");
            for (JsonNode action : actions.isArray() ? actions : List.of(actions)) {
                assertThat(statements.put(action.asText(), statement)).isNull();
            }
        }
        return statements;
    }
}
