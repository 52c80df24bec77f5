package steady.ecs.cli.register;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static steady.ecs.cli.register.TestRoles.CONFINED;
import static steady.ecs.cli.support.ResourceKind.CLUSTER;
import static steady.ecs.cli.support.ResourceKind.SERVICE;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.syntax.Source;

/** What a run keeps of the present roles. */
class ChosenRoleTest implements PresentRoles {
    private static final String OWN_ROLE = "arn:aws:iam::123456789012:role/own";

    private final Map<ResourceKind, Object> templates = new EnumMap<>(ResourceKind.class);
    private Optional<String> otherRole = Optional.empty();

    @Override
    public Optional<Source> roleTemplate(ResourceKind kind) {
        return Optional.ofNullable(templates.get(kind)).map(TestRoles::source);
    }

    @Override
    public Optional<String> otherRole(ResourceKind kind) {
        return otherRole;
    }

    @Test
    void aFirstRunHasTheDefaults() {
        assertThat(choose("").limits()).isEqualTo(RoleLimits.DEFAULTS);
    }

    @Test
    void aRunWithoutOptionsKeepsEveryLimitAndGrant() {
        for (RoleLimits limits : TestRoles.combinations()) {
            present(SERVICE, limits);

            assertThat(choose("").limits()).isEqualTo(limits);
        }
    }

    static Stream<Arguments> changes() {
        return Stream.of(
                Arguments.of("--cluster-prefix s", CONFINED.withClusterPrefix("s")),
                Arguments.of("--any-cluster", CONFINED.withClusterPrefix("")),
                Arguments.of("--permissions-boundary other", CONFINED.withPermissionsBoundary("other")),
                Arguments.of("--no-permissions-boundary", CONFINED.withPermissionsBoundary("")),
                Arguments.of("--pass-role-path /", CONFINED.withPassRolePath("/")),
                Arguments.of("--no-run-task --no-log-reading", CONFINED.withGrants(Set.of(Grant.LIVE_CHECKS))),
                Arguments.of("--allow-run-task=false --no-live-checks", CONFINED.withGrants(Set.of(Grant.LOG_READING))),
                Arguments.of("--replace-role --cluster-prefix a", RoleLimits.DEFAULTS.withClusterPrefix("a")));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void anOptionChangesOnlyWhatItNames(String options, RoleLimits expected) {
        present(SERVICE, CONFINED);

        assertThat(choose(options).limits()).isEqualTo(expected);
    }

    @Test
    void aRunThatStoppedAfterTheClusterLeavesItsPrefixAndBoundaryToTheService() {
        present(CLUSTER, CONFINED);

        assertThat(choose("").limits())
                .isEqualTo(RoleLimits.DEFAULTS.withClusterPrefix("shop-").withPermissionsBoundary(TestRoles.BOUNDARY));
    }

    @Test
    void keepsTheLimitsOfARoleThatTheFirstReleaseWrote() {
        templates.put(SERVICE, """
                {"Resources": {"ExecutionRole": {"Properties": {"Policies": [{"PolicyDocument": {"Statement": [
                  {"Effect": "Allow", "Action": ["ecs:DescribeClusters", "logs:GetLogEvents"], "Resource": "*"},
                  {"Effect": "Allow", "Action": "iam:PassRole",
                   "Resource": {"Fn::Sub": "arn:${AWS::Partition}:iam::${AWS::AccountId}:role/ecs/*"},
                   "Condition": {"StringEquals": {"iam:PassedToService": ["ecs.amazonaws.com"]}}}]}}]}}}}""");

        assertThat(choose("").limits()).isEqualTo(new RoleLimits("", "", "/ecs/", Set.of(Grant.LOG_READING)));
        assertThat(choose("--allow-live-checks").limits().grants()).contains(Grant.LIVE_CHECKS);
    }

    @Test
    void readsTheRoleOfPlainCfnSubmit() {
        templates.put(SERVICE, """
                Resources:
                  ExecutionRole:
                    Properties:
                      PermissionsBoundary: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:policy/limit
                      Policies:
                        - PolicyDocument:
                            Statement:
                              - {Effect: Allow, Action: ["ecs:DescribeClusters", "iam:PassRole", "ecs:RunTask"], Resource: "*"}
                """);

        assertThat(choose("").limits()).isEqualTo(new RoleLimits("", "limit", "/", Set.of(Grant.RUN_TASK)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                ":role/ecs/* | :role/ecs/web",
                ":cluster/shop-* | :cluster/shop",
                "\"Allow\",\"Action\":[\"ecs:RunTask\"] | \"Deny\",\"Action\":[\"ecs:RunTask\"]",
                "\"iam:PassedToService\" | \"aws:SourceIp\"",
                "\"" + TestRoles.BOUNDARY + "\" | {\"Fn::ImportValue\":\"boundary\"}"
            })
    void refusesToWidenARoleThatSomeoneHasNarrowedByHand(String written, String edited) {
        templates.put(
                SERVICE, TestRoles.role(SERVICE).template(CONFINED).toString().replace(written, edited));

        assertThatThrownBy(() -> choose(""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("--replace-role");
        assertThat(choose("--replace-role").limits()).isEqualTo(RoleLimits.DEFAULTS);
    }

    @Test
    void keepsTheUsersOwnRoleUntilAnOptionAsksForSteadys() {
        otherRole = Optional.of(OWN_ROLE);

        assertThat(choose("").ownRole()).contains(OWN_ROLE);
        assertThat(choose("--replace-role").ownRole()).isEmpty();
        assertThat(choose("--pass-role-path /ecs/").ownRole()).isEmpty();
        assertThat(choose("--pass-role-path /ecs/").replacedRole()).contains(OWN_ROLE);
    }

    @Test
    void leavesATypeThatAStackInstalledToThatStack() {
        otherRole = Optional.of("arn:aws:iam::123456789012:role/steady-install/steady-ServiceRole-1A2B");

        assertThatThrownBy(() -> choose("--allow-run-task")).hasMessageContaining("Update that stack");
        assertThat(choose("--replace-role").ownRole()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--pass-role-path= | must start and end with '/'",
                "--pass-role-path ecs | must start and end with '/'",
                "--pass-role-path /ecs | must start and end with '/'",
                "--pass-role-path /a*/ | must start and end with '/'",
                "--pass-role-path /${AWS::Region}/ | must start and end with '/'",
                "--cluster-prefix= | --any-cluster removes",
                "--cluster-prefix shop-* | must be 1 to 200 letters",
                "--cluster-prefix a/b | must be 1 to 200 letters",
                "--permissions-boundary= | a managed policy's name",
                "--permissions-boundary " + OWN_ROLE + " | a managed policy's name",
                "--cluster-prefix a --any-cluster | not both",
                "--permissions-boundary a --no-permissions-boundary | not both",
                "--allow-run-task --no-run-task | not both",
                "--cluster-prefix a --role-arn " + OWN_ROLE + " | it creates none"
            })
    void refusesBadOptions(String options, String message) {
        assertThatThrownBy(() -> choose(options))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private void present(ResourceKind kind, RoleLimits limits) {
        templates.put(kind, TestRoles.role(kind).template(limits));
    }

    private ChosenRole choose(String arguments) {
        RoleOptions options = CommandLine.populateCommand(
                new RoleOptions(), arguments.isEmpty() ? new String[0] : arguments.split(" "));
        options.check();
        return ChosenRole.of(SERVICE, options, this);
    }
}
