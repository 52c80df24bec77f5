package steady.ecs.cli.register;

import static org.assertj.core.api.Assertions.assertThat;
import static steady.ecs.cli.register.TestRoles.CONFINED;
import static steady.ecs.cli.support.ResourceKind.CLUSTER;
import static steady.ecs.cli.support.ResourceKind.SERVICE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.ResourceKind;

/** The packaged command and the real {@code cfn}, where the types are registered already. */
class RegisterAgainIT {
    private static final String OWN_ROLE = "arn:aws:iam::123456789012:role/own";

    @TempDir
    Path folder;

    @AutoClose
    private final RegistryStandIn aws = new RegistryStandIn();

    RegisterAgainIT() throws IOException {}

    @Test
    void keepsTheLimitsAndGrantsAndSaysWhatAnOptionChanges() throws Exception {
        registered(1);

        assertThat(succeed("--no-default", "--no-log-reading"))
                .containsSubsequence("cluster-role-stack", "It keeps its present limits", "service-role-stack")
                .contains("This is a change, for all versions at once: at present it may read logs.")
                .doesNotContain("warning");
        assertThat(TestRoles.limitsIn(aws.template(Registry.roleStack(SERVICE))))
                .isEqualTo(CONFINED.withGrants(Set.of(Grant.RUN_TASK, Grant.LIVE_CHECKS)));
        assertThat(aws.template(Registry.roleStack(CLUSTER))).contains("cluster/shop-*", TestRoles.BOUNDARY);
        assertThat(aws.calls("UpdateStack")).extracting("StackName").contains(Registry.roleStack(CLUSTER));
    }

    @Test
    @Tag("thorough")
    void keepsARoleOfTheUsers() throws Exception {
        Stream.of(ResourceKind.values()).forEach(kind -> aws.register(kind.typeName(), OWN_ROLE));

        assertThat(succeed()).contains("running as " + OWN_ROLE);
        assertThat(aws.calls("RegisterType")).extracting("ExecutionRoleArn").containsExactly(OWN_ROLE, OWN_ROLE);
    }

    @Test
    @Tag("thorough")
    void aDryRunKeepsTheLimitsOfTheLastOneInItsFolder() throws Exception {
        succeed("--dry-run", "--pass-role-path", "/ecs/");
        succeed("--dry-run", "--no-default");

        assertThat(folder.resolve("steady-packages/steady-ecs-service-role.json"))
                .content()
                .contains("role/ecs/*");
        assertThat(folder.resolve("steady-packages/install.yaml")).content().contains("Default: \"/ecs/\"");
        assertThat(aws.calls()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GetTemplate", "DescribeType", "DescribeStacks"})
    void changesNothingIfItCannotReadThePresentRoles(String action) throws Exception {
        registered(1);
        aws.deny(action);

        Program.Result result = register("--keep-versions", "0").run();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.output()).contains("not authorized to perform " + action, "--replace-role");
        assertThat(aws.calls()).allMatch(call -> call.get("Action").matches("Get.*|Describe.*"));
    }

    @Test
    void readsTheRegionAndProfileThatCfnWillUse() throws Exception {
        aws.deny("DescribeType");
        Path config = Files.writeString(folder.resolve("config"), """
                [profile work]
                region = ap-south-1
                aws_access_key_id = work-key
                aws_secret_access_key = work-secret
                """);

        register()
                .env("AWS_REGION", "us-west-2")
                .env("AWS_DEFAULT_REGION", "eu-west-1")
                .run();
        register()
                .env("AWS_CONFIG_FILE", config)
                .env("AWS_DEFAULT_PROFILE", "work")
                .inShell("unset AWS_DEFAULT_REGION AWS_ACCESS_KEY_ID; \"$@\"")
                .run();

        assertThat(aws.calls())
                .map(call -> call.get("Authorization").replaceAll(".*Credential=([^/]+)/\\d+/([^/]+)/.*", "$1 $2"))
                .containsExactly("testing eu-west-1", "work-key ap-south-1");
    }

    @Test
    void warnsWhenAllPrivateTypesTogetherNearTheLimit() throws Exception {
        registered(12);
        IntStream.range(0, 14).forEach(version -> aws.register("Other::Private::Type", OWN_ROLE));
        aws.deny("CreateStack");

        assertThat(register().run().output())
                .contains("warning: This makes 40 versions", "allows 50", "--keep-versions");
        assertThat(aws.calls("DeregisterType")).isEmpty();
    }

    @Test
    void deregistersOnlyItsOwnOldVersionsAndNeverTheDefault() throws Exception {
        registered(25);
        IntStream.range(0, 3).forEach(version -> aws.register("Other::Private::Type", OWN_ROLE));

        assertThat(succeed("--keep-versions", "2"))
                .contains("Deregistered version 00000002 of Steady::ECS::Service")
                .doesNotContain("warning");
        assertThat(aws.versions(CLUSTER.typeName())).containsExactly(1, 24, 25, 26);
        assertThat(aws.versions(SERVICE.typeName())).containsExactly(1, 24, 25, 26);
        assertThat(aws.versions("Other::Private::Type")).hasSize(3);
    }

    @Test
    @Tag("thorough")
    void registersAlthoughItMayNotCountTheVersions() throws Exception {
        registered(1);
        aws.deny("ListTypeVersions");

        assertThat(succeed()).contains("warning: The versions cannot be counted", "Registered Steady::ECS::Service");
    }

    /** Version 1 is the default. */
    private void registered(int versions) {
        for (ResourceKind kind : ResourceKind.values()) {
            String stack = Registry.roleStack(kind);
            aws.putStack(stack, TestRoles.role(kind).template(CONFINED).toPrettyString());
            IntStream.range(0, versions)
                    .forEach(version -> aws.register(kind.typeName(), RegistryStandIn.roleOf(stack)));
        }
    }

    private String succeed(String... options) throws Exception {
        Program.Result result = register(options).run();
        assertThat(result.exitCode()).as(result.output()).isZero();
        return result.output();
    }

    private Program register(String... options) throws IOException {
        return Program.steady(
                        Stream.concat(Stream.of("register"), Stream.of(options)).toArray())
                .in(folder)
                .env("AWS_ENDPOINT_URL", aws.endpoint());
    }
}
