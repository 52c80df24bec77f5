package steady.ecs.core.check.iam;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.core.check.iam.Documents.UNKNOWN;
import static steady.ecs.core.check.iam.Documents.allow;
import static steady.ecs.core.check.iam.Documents.deny;
import static steady.ecs.core.check.iam.Documents.policies;
import static steady.ecs.core.check.iam.Documents.policy;
import static steady.ecs.core.check.iam.Documents.word;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Fact;
import steady.ecs.core.check.fact.Members;
import steady.ecs.core.check.fact.Place;
import steady.ecs.core.check.fact.Text;
import steady.ecs.core.check.fact.Value;

class IamTest {
    private static final String ACCOUNT = "111122223333";
    private static final Text ROLE = new Text("arn:aws:iam::111122223333:role/app/runner");
    private static final String SECRET = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-a1B2c3";
    private static final String FOREIGN_SECRET = SECRET.replace(ACCOUNT, "444455556666");
    private static final String KEY = "arn:aws:kms:eu-west-1:111122223333:key/1";
    private static final String READ = "secretsmanager:GetSecretValue";
    private static final Object EVERYTHING = allow("Action", "*", "Resource", "*");

    private final List<ProtectedResource> resources = new ArrayList<>();
    private Members<Value> trust = policies("Role");
    private Members<Value> policies = policies("Policy");
    private Fact<Value> boundary = new Fact.Absent<>();
    private Answer hasLogsPolicy = Answer.NO;

    @ParameterizedTest
    @CsvSource({
        "secret, true, nobody, yes",
        "secret, false, nobody, NOT_GRANTED in Role",
        "secret, false, role, yes",
        "secret, false, everyone, yes",
        "secret, false, account, NOT_GRANTED in Role",
        "secret, false, session, unknown",
        "foreign, true, nobody, NOT_IN_RESOURCE_POLICY in Resource",
        "foreign, true, account, yes",
        "foreign, true, id, yes",
        "foreign, false, role, NOT_GRANTED in Role",
        "key, true, nobody, NOT_IN_RESOURCE_POLICY in Resource",
        "key, true, account, yes",
        "key, false, account, NOT_GRANTED in Role",
        "key, false, role, yes"
    })
    void theRolesPolicyAndTheResourcesCombine(String kind, boolean roleAllows, String named, String expected) {
        String arn =
                Map.of("secret", SECRET, "foreign", FOREIGN_SECRET, "key", KEY).get(kind);
        policies = roleAllows ? policies("Policy", EVERYTHING) : policies;
        addResource(arn, allow("Action", "*", "Principal", principal(named)));

        assertThat(decide(kind.equals("key") ? "kms:Decrypt" : READ, arn)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "Principal, role, DENIED in Resource",
        "Principal, account, DENIED in Resource",
        "Principal, nobody, yes",
        "NotPrincipal, nobody, DENIED in Resource",
        "NotPrincipal, role, unknown"
    })
    void aResourceDeniesWhomItNames(String element, String named, String expected) {
        policies = policies("Policy", EVERYTHING);
        addResource(SECRET, deny("Action", "*", element, principal(named)));

        assertThat(decide(READ, SECRET)).isEqualTo(expected);
    }

    @Test
    void notPrincipalAllowsEveryoneElse() {
        addResource(SECRET, allow("Action", "*", "NotPrincipal", principal("nobody")));

        assertThat(decide(READ, SECRET)).isEqualTo("yes");
    }

    @Test
    void aDenyWinsOnlyIfItIsCertainlyThere() {
        Members<Value> denying = policies("Guard", deny("Action", READ, "Resource", "*"));

        policies = policies("Policy", EVERYTHING).plus(denying);
        assertThat(decide(READ, SECRET)).isEqualTo("DENIED in Guard");

        policies = policies("Policy", EVERYTHING).plus(denying.filter(any -> Answer.unknown("a condition")));
        assertThat(decide(READ, SECRET)).isEqualTo("unknown");
    }

    @Test
    void aBoundaryLimitsAndGrantsNothing() {
        boundary = new Fact.Known<>(policy("Boundary", allow("Action", "ssm:*"), deny("Action", "ssm:Put*")));
        assertThat(decide("ssm:GetParameters", "*")).isEqualTo("NOT_GRANTED in Role");

        policies = policies("Policy", EVERYTHING);
        assertThat(decide("ssm:GetParameters", "*")).isEqualTo("yes");
        assertThat(decide("ssm:PutParameter", "*")).isEqualTo("DENIED in Boundary");
        assertThat(decide(READ, SECRET)).isEqualTo("OUTSIDE_BOUNDARY in Role");

        addResource(SECRET, allow("Action", "*", "Principal", "*"));
        assertThat(decide(READ, SECRET)).isEqualTo("unknown");
    }

    @Test
    void anUnseenResourceMayGrantWhatTheRoleLacks() {
        Decision decision = iam().decide(ROLE, new Request(READ, new Text(SECRET)));

        assertThat(decision.isAllowed().isUnknown()).isTrue();
        assertThat(decision.refusal()).contains(new Decision.Refusal(Decision.Reason.NOT_GRANTED, Place.inAws("Role")));
        assertThat(decide("kms:Decrypt", KEY)).isEqualTo("unknown");
        assertThat(decide("ecr:GetAuthorizationToken", "*")).isEqualTo("NOT_GRANTED in Role");
    }

    @Test
    void anotherAccountMustShareEvenAParameter() {
        policies = policies("Policy", EVERYTHING);

        assertThat(decide("ssm:GetParameters", "arn:aws:ssm:eu-west-1:444455556666:parameter/a"))
                .isEqualTo("unknown");
        assertThat(decide("ssm:GetParameters", "arn:aws:ssm:eu-west-1:" + UNKNOWN.encoded() + ":parameter/a"))
                .isEqualTo("unknown");
    }

    @Test
    void anObjectFallsUnderItsBucketsPolicy() {
        addResource("arn:aws:s3:::files", allow("Action", "s3:*", "Principal", principal("role")));

        assertThat(decide("s3:GetObject", "arn:aws-cn:s3:::files/a/b.env")).isEqualTo("yes");
    }

    @Test
    void aResourcePolicyOfLogsLeavesAMissingGrantOpen() {
        String stream = "arn:aws:logs:eu-west-1:111122223333:log-group:a:log-stream:b";
        assertThat(decide("logs:CreateLogStream", stream)).isEqualTo("NOT_GRANTED in Role");

        hasLogsPolicy = Answer.unknown("a policy");
        assertThat(decide("logs:CreateLogStream", stream)).isEqualTo("unknown");
    }

    @Test
    void aRoleThatIsNotDescribedIsRefusedOnlyByADeny() {
        Iam iam = new Iam(
                List.of(),
                Map.of(new Text("runner"), policies("Guard", EVERYTHING, deny("Action", "s3:*"))),
                List.of(),
                Answer.NO);

        assertThat(word(iam.allows(ROLE, READ, new Text(SECRET), Map.of()))).isEqualTo("unknown");
        assertThat(word(iam.allows(ROLE, "s3:GetObject", new Text("*"), Map.of())))
                .isEqualTo("no");
        assertThat(word(Iam.UNKNOWN.allows(UNKNOWN, READ, new Text(SECRET), Map.of())))
                .isEqualTo("unknown");
    }

    @Test
    void aRoleIsFoundByItsNameButNotInAnotherAccount() {
        assertThat(iam().placeOf(new Text("runner"))).contains(Place.inAws("Role"));
        assertThat(iam().placeOf(new Text("arn:aws:iam::444455556666:role/runner")))
                .isEmpty();
    }

    @Test
    void aRoleTrustsTheServicesThatItNames() {
        Object ownAccount = Map.of("StringEquals", Map.of("aws:SourceAccount", ACCOUNT));
        Object tasks = Map.of("Service", "ecs-tasks.amazonaws.com.cn");
        trust = policies("Role", allow("Action", "sts:AssumeRole", "Principal", tasks, "Condition", ownAccount));

        assertThat(word(iam().trusts(ROLE, "ecs-tasks.amazonaws.com"))).isEqualTo("yes");
        assertThat(word(iam().trusts(ROLE, "ec2.amazonaws.com"))).isEqualTo("no");
        assertThat(word(iam().trusts(UNKNOWN, "ec2.amazonaws.com"))).isEqualTo("unknown");
    }

    @Test
    void aGrantIsSeenBehindADeny() {
        policies = policies("Policy", EVERYTHING, deny("Action", "*"));

        assertThat(iam().grants(ROLE, new Request(READ, new Text(SECRET)))).isEqualTo(Answer.YES);
    }

    @Test
    void aSecretIsFoundWithoutItsSuffix() {
        addResource(SECRET);
        Text partial = new Text(SECRET.replace("-a1B2c3", ""));

        assertThat(iam().secretByPartialArn(partial)).contains(resources.get(0));
        assertThat(iam().secretByPartialArn(new Text(SECRET))).isEmpty();
        assertThat(Arns.hasSuffix(new Text(SECRET))).isTrue();
        assertThat(Arns.hasSuffix(partial)).isFalse();
    }

    private static Object principal(String named) {
        Map<String, String> names = Map.of(
                "nobody", "arn:aws:iam::111122223333:role/other",
                "role", ROLE.encoded(),
                "session", "arn:aws:sts::111122223333:assumed-role/runner/one",
                "account", "arn:aws:iam::111122223333:root",
                "id", ACCOUNT,
                "everyone", "*");
        return Map.of("AWS", names.get(named));
    }

    private void addResource(String arn, Object... statements) {
        Text account = Arns.account(new Text(arn)).orElse(new Text(ACCOUNT));
        resources.add(new ProtectedResource(
                Place.inAws("Resource"),
                new Text(arn),
                account,
                policies("Resource", statements),
                new Fact.Absent<>()));
    }

    private Iam iam() {
        Role role = new Role(Place.inAws("Role"), ROLE, trust, policies, boundary);
        return new Iam(List.of(role), Map.of(), resources, hasLogsPolicy);
    }

    private String decide(String action, String resource) {
        Decision decision = iam().decide(ROLE, new Request(action, new Text(resource)));
        return decision.refusal()
                .map(refusal -> refusal.reason() + " in " + refusal.place())
                .orElse(word(decision.isAllowed()));
    }
}
