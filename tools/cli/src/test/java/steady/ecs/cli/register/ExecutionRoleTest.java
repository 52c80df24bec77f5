package steady.ecs.cli.register;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static steady.ecs.cli.register.TestRoles.CONFINED;
import static steady.ecs.cli.register.TestRoles.EVERY_GRANT;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.support.ResourceKind;

class ExecutionRoleTest {
    private static final String ROLE = "/Resources/ExecutionRole/Properties";

    private final ExecutionRole service = TestRoles.role(ResourceKind.SERVICE);
    private final ExecutionRole cluster = TestRoles.role(ResourceKind.CLUSTER);

    @ParameterizedTest
    @EnumSource(ResourceKind.class)
    void allowsExactlyWhatTheSchemaLists(ResourceKind kind) {
        ExecutionRole role = TestRoles.role(kind);
        List<String> listed = role.schema().get("handlers").findValues("permissions").stream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText)
                .toList();

        assertThat(byAction(role, EVERY_GRANT)).containsOnlyKeys(listed);
        assertThat(byAction(role, CONFINED)).containsOnlyKeys(listed);
    }

    @ParameterizedTest
    @CsvSource({"RUN_TASK, ecs:RunTask", "LOG_READING, logs:GetLogEvents"})
    void onlyItsGrantGivesAnAction(Grant grant, String action) {
        assertThat(lostWithout(grant)).containsExactly(action);
        assertThat(byAction(service, RoleLimits.DEFAULTS)).doesNotContainKey(action);
    }

    @Test
    void withoutLiveChecksLacksOnlyReadsThatNothingElseNeeds() {
        assertThat(lostWithout(Grant.LIVE_CHECKS))
                .allMatch(action -> action.matches("\\w+:(Describe|List|Get)\\w+"))
                .contains("ec2:DescribeRouteTables", "iam:GetRole", "cloudformation:ListStackResources")
                .doesNotContain("secretsmanager:GetSecretValue");
        assertThat(byAction(service, RoleLimits.DEFAULTS.withGrants(Set.of())).keySet())
                .allMatch(
                        action -> action.matches("ec[sr]:.*|iam:(PassRole|CreateService.*)|cloudformation:Describe.*"));
    }

    @Test
    void theClustersRoleIsTheSameWithoutAnyGrant() {
        assertThat(cluster.template(EVERY_GRANT.withGrants(Set.of()))).isEqualTo(cluster.template(EVERY_GRANT));
    }

    @Test
    void readsOnlyTheRolesAndPoliciesOfItsOwnAccountAndAwsOwnPolicies() {
        JsonNode statement = byAction(service, RoleLimits.DEFAULTS).get("iam:GetRolePolicy");

        assertThat(statement.get("Resource").findValuesAsText("Fn::Sub"))
                .map(arn -> arn.replace("arn:${AWS::Partition}:iam::", ""))
                .containsExactly("${AWS::AccountId}:role/*", "${AWS::AccountId}:policy/*", "aws:policy/*");
    }

    @Test
    void passesRolesOnlyToEcsAndOnlyFromThePath() {
        JsonNode statement = byAction(service, CONFINED).get("iam:PassRole");

        assertThat(statement.at("/Resource/Fn::Sub").asText()).endsWith("${AWS::AccountId}:role/ecs/*");
        assertThat(statement.at("/Condition/StringEquals/iam:PassedToService"))
                .map(JsonNode::asText)
                .containsExactly("ecs.amazonaws.com", "ecs-tasks.amazonaws.com");
    }

    @Test
    void createsOnlyTheLinkedRoleOfEcs() {
        JsonNode statement = byAction(cluster, RoleLimits.DEFAULTS).get("iam:CreateServiceLinkedRole");

        assertThat(statement.at("/Resource/Fn::Sub").asText()).endsWith(":role/aws-service-role/ecs.amazonaws.com/*");
        assertThat(statement.at("/Condition/StringEquals/iam:AWSServiceName"))
                .map(JsonNode::asText)
                .containsExactly("ecs.amazonaws.com");
    }

    @Test
    void canBeAssumedOnlyForItsOwnTypeAndAccount() {
        JsonNode trust = service.template(RoleLimits.DEFAULTS).at(ROLE + "/AssumeRolePolicyDocument/Statement/0");

        assertThat(trust.at("/Condition/StringLike/aws:SourceArn/Fn::Sub").asText())
                .endsWith("${AWS::AccountId}:type/resource/Steady-ECS-Service/*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cloudformation:DescribeStacks", "cloudformation:DescribeStackEvents"})
    void describesOnlyTheStacksOfItsOwnAccountAndRegion(String action) {
        assertThat(byAction(service, RoleLimits.DEFAULTS)
                        .get(action)
                        .at("/Resource/Fn::Sub")
                        .asText())
                .endsWith(":cloudformation:${AWS::Region}:${AWS::AccountId}:stack/*");
    }

    @Test
    void aServicesShortArnCannotPassForOneInAClusterWithThePrefix() {
        assertThat(byAction(service, CONFINED)
                        .get("ecs:DeleteService")
                        .get("Resource")
                        .findValuesAsText("Fn::Sub"))
                .containsExactly("arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:service/shop-*/*");
    }

    @Test
    void withoutAPrefixEcsActionsHaveNoResourceOrConditionThatAwsCouldReadDifferently() {
        byAction(service, EVERY_GRANT).forEach((action, statement) -> {
            if (action.startsWith("ecs:")) {
                assertThat(statement.get("Resource").asText()).isEqualTo("*");
                assertThat(statement.has("Condition")).isFalse();
            }
        });
    }

    @Test
    void takesABoundaryByArnOrByItsNameInTheAccount() {
        String boundary = ROLE + "/PermissionsBoundary";

        assertThat(cluster.template(RoleLimits.DEFAULTS).at(boundary).isMissingNode())
                .isTrue();
        assertThat(cluster.template(CONFINED).at(boundary).asText()).isEqualTo(TestRoles.BOUNDARY);
        assertThat(cluster.template(CONFINED.withPermissionsBoundary("limit"))
                        .at(boundary + "/Fn::Sub")
                        .asText())
                .isEqualTo("arn:${AWS::Partition}:iam::${AWS::AccountId}:policy/limit");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"iam:AttachRolePolicy", "cloudformation:UpdateStack", "ecs:ExecuteCommand", "ec2:RunInstances"})
    void neverGrantsANewActionUnconditionally(String action) {
        service.schema()
                .withObject("/handlers/create")
                .withArrayProperty("permissions")
                .add(action);

        assertThatThrownBy(() -> service.template(EVERY_GRANT)).hasMessageContaining(action);
    }

    private Set<String> lostWithout(Grant grant) {
        Set<String> lost = new HashSet<>(byAction(service, EVERY_GRANT).keySet());
        lost.removeAll(byAction(service, EVERY_GRANT.withGrants(EnumSet.complementOf(EnumSet.of(grant))))
                .keySet());
        return lost;
    }

    /** Each allowed action, with the one statement that allows it. */
    private static Map<String, JsonNode> byAction(ExecutionRole role, RoleLimits limits) {
        Map<String, JsonNode> statements = new HashMap<>();
        for (JsonNode statement : TestRoles.statementsOf(role.template(limits))) {
            for (JsonNode action : statement.get("Action")) {
                assertThat(statements.put(action.asText(), statement)).isNull();
            }
        }
        return statements;
    }
}
