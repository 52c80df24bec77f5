package steady.ecs.core.check.iam;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.check.iam.Documents.UNKNOWN;
import static steady.ecs.core.check.iam.Documents.allow;
import static steady.ecs.core.check.iam.Documents.deny;
import static steady.ecs.core.check.iam.Documents.policy;
import static steady.ecs.core.check.iam.Documents.value;
import static steady.ecs.core.check.iam.Documents.word;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

class PoliciesTest {
    private static final Text LAYER = new Text("arn:aws:s3:::layers/one");

    @ParameterizedTest
    @CsvSource({
        "Action, S3:getobject, Resource, *, yes",
        "Action, s3:Get?bject, Resource, arn:aws-cn:s3:::layers/*, yes",
        "Action, s3:PutObject, Resource, *, no",
        "Action, *, Resource, arn:aws:s3:::Layers/*, no",
        "NotAction, iam:*, NotResource, arn:aws:s3:::other/*, yes",
        "NotAction, s3:*, Resource, *, no",
        "Action, *, NotResource, arn:aws:s3:::layers/*, no",
        "Action, *, Resource, arn:aws:s3:::layers/${aws:username}, unknown",
        "Action, *, Resource, arn:aws:s3:::other/${aws:username}, no"
    })
    void actionsMatchInAnyCaseAndResourcesExactly(
            String actionKey, String action, String resourceKey, String resource, String expected) {
        assertThat(endpointAllows(allow("Principal", "*", actionKey, action, resourceKey, resource)))
                .isEqualTo(expected);
    }

    @Test
    void anEndpointWithoutAPolicyAllowsEverything() {
        assertThat(Policies.endpointAllows(Value.absent(Place.inAws("Endpoint")), "s3:GetObject", LAYER))
                .isEqualTo(Answer.YES);
    }

    @Test
    void anEndpointDoesNotKnowItsCaller() {
        Object everyone = allow("Principal", Map.of("AWS", "*"), "Action", "*");
        Object account = Map.of("AWS", "111122223333");

        assertThat(endpointAllows(allow("Principal", account, "Action", "*"))).isEqualTo("unknown");
        assertThat(endpointAllows(everyone, deny("Principal", account, "Action", "*")))
                .isEqualTo("unknown");
        assertThat(endpointAllows(everyone, deny("Principal", "*", "Action", "s3:*")))
                .isEqualTo("no");
    }

    @Test
    void whatCannotBeReadMayAllowAnything() {
        assertThat(endpointAllows(UNKNOWN)).isEqualTo("unknown");
        assertThat(endpointAllows(allow("Principal", "*", "Action", "*", "Condition", UNKNOWN)))
                .isEqualTo("unknown");
        assertThat(Policies.endpointAllows(value("{}", "Endpoint"), "s3:GetObject", LAYER)
                        .needs())
                .containsExactly("the policy of Endpoint as a mapping");
    }

    @ParameterizedTest
    @CsvSource({
        "StringEquals, TEAM, shop, yes",
        "StringEquals, team, Shop, no",
        "StringEquals, team, s*, no",
        "StringEqualsIgnoreCase, team, Shop, yes",
        "StringNotEquals, team, shop, no",
        "StringLike, team, s*, yes",
        "StringNotLike, team, x*, yes",
        "ArnEquals, team, s*, yes",
        "Bool, secure, TRUE, yes",
        "BoolIfExists, secure, false, no",
        "StringEquals, missing, shop, no",
        "StringNotEquals, missing, shop, yes",
        "StringEqualsIfExists, missing, shop, yes",
        "ForAllValues:StringEquals, missing, shop, yes",
        "ForAnyValue:StringNotEquals, missing, shop, no",
        "Null, missing, true, yes",
        "Null, team, true, no",
        "Null, team, false, yes",
        "Null, open, true, unknown",
        "StringEquals, unlisted, shop, unknown",
        "NumericLessThan, team, 3, unknown"
    })
    void aConditionIsDecidedOnlyForKnownKeysAndOperators(String operator, String key, String wanted, String expected) {
        Map<String, Text> context =
                Map.of("team", new Text("shop"), "secure", new Text("true"), "missing", Text.EMPTY, "open", UNKNOWN);
        Value conditions = value(Map.of(operator, Map.of(key, wanted)), "Policy");

        assertThat(word(Conditions.hold(conditions, new Request("s3:GetObject", LAYER, context))))
                .isEqualTo(expected);
    }

    @Test
    void anAnonymousClientIsAdmittedOnlyAsEveryone() {
        Request request = new Request("s3:GetObject", LAYER);
        Object everyone = allow("Principal", "*", "Action", "*");
        Value forAnAccount = policy("Files", allow("Principal", Map.of("AWS", "111122223333"), "Action", "*"));
        Value denying = policy("Files", everyone, deny("Principal", "*", "Action", "*"));

        assertThat(Policies.decideAnonymous(policy("Files", everyone), request))
                .isEqualTo(Decision.notRefused(Answer.YES));
        assertThat(Policies.decideAnonymous(forAnAccount, request))
                .isEqualTo(Decision.refused(Decision.Reason.NOT_IN_RESOURCE_POLICY, Place.inAws("Files")));
        assertThat(Policies.decideAnonymous(denying, request))
                .isEqualTo(Decision.refused(Decision.Reason.DENIED, Place.inAws("Files")));
    }

    @ParameterizedTest
    @CsvSource({
        "aws:policy/service-role/AmazonECSTaskExecutionRolePolicy, ecr:BatchGetImage, yes",
        "aws:policy/service-role/AmazonECSTaskExecutionRolePolicy, logs:CreateLogGroup, no",
        "aws:policy/service-role/AmazonEC2ContainerServiceforEC2Role, ecs:SubmitTaskStateChange, yes",
        "aws:policy/service-role/AmazonEC2ContainerServiceRole, ecs:Poll, no",
        "aws:policy/SecretsManagerReadWrite, kms:Decrypt, no",
        "aws:policy/AWSSecretsManagerClientReadOnlyAccess, kms:Decrypt, unknown",
        "aws:policy/ReadOnlyAccess, ecr:BatchGetImage, unknown",
        "111122223333:policy/AdministratorAccess, ecr:BatchGetImage, unknown"
    })
    void onlyListedPoliciesOfAwsAreKnown(String name, String action, String expected) {
        Fact<Value> document = ManagedPolicies.documentOf(value("arn:aws-cn:iam::" + name, "Role"));
        Request request = new Request(action, new Text("*"));

        assertThat(word(document.matches(known -> new Policies(known).allow(request, Principals.IMPLIED))))
                .isEqualTo(expected);
    }

    private static String endpointAllows(Object... statements) {
        return word(Policies.endpointAllows(policy("Endpoint", statements), "s3:GetObject", LAYER));
    }
}
