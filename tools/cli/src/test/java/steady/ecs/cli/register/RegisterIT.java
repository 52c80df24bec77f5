package steady.ecs.cli.register;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/** The packaged command and the real {@code cfn}, against a stand-in for AWS. */
class RegisterIT {
    private static final String OWN_ROLE = "arn:aws:iam::123456789012:role/own";

    @TempDir
    Path folder;

    private RegistryStandIn aws;

    @BeforeEach
    void startStandIn() throws IOException {
        aws = new RegistryStandIn();
    }

    @AfterEach
    void stopStandIn() {
        aws.close();
    }

    @Test
    void saysWhatItCreatesThenRegistersBothTypesWithTheTighterRoleAsDefault() throws Exception {
        Program.Result result =
                register("--region", "eu-west-1", "--pass-role-path", "/ecs/").run();

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output())
                .containsSubsequence("in eu-west-1", "a KMS key", "roles under /ecs/", "Registering", "Registered");
        assertThat(aws.calls("CreateStack"))
                .allSatisfy(call -> assertThat(result.output()).contains("the stack " + call.get("StackName")))
                .filteredOn(call -> call.get("StackName").equals("steady-ecs-service-role-stack"))
                .singleElement()
                .satisfies(call -> assertThat(call.get("TemplateBody")).contains("iam:PassedToService", "role/ecs/*"));
        assertThat(aws.calls("RegisterType"))
                .extracting("TypeName", "ExecutionRoleArn")
                .containsExactly(
                        tuple("Steady::ECS::Cluster", "arn:aws:iam::123456789012:role/steady-ecs-cluster-role-stack"),
                        tuple("Steady::ECS::Service", "arn:aws:iam::123456789012:role/steady-ecs-service-role-stack"));
        assertThat(aws.calls("SetTypeDefaultVersion"))
                .extracting("Arn")
                .map(arn -> arn.toString().replaceFirst(".*type/resource/", ""))
                .containsExactly("Steady-ECS-Cluster/00000001", "Steady-ECS-Service/00000001");
        assertThat(aws.calls()).allMatch(call -> call.get("Authorization").contains("/eu-west-1/"));
    }

    @Test
    @Tag("thorough")
    void usesTheUsersProfileAndRoleAndCanLeaveTheDefaultAlone() throws Exception {
        Path config = Files.writeString(folder.resolve("config"), """
                [profile work]
                region = ap-south-1
                aws_access_key_id = work-key
                aws_secret_access_key = work-secret
                """);

        Program.Result result = register("--profile", "work", "--role-arn", OWN_ROLE, "--no-default")
                .env("AWS_CONFIG_FILE", config)
                .run();

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(aws.calls("RegisterType")).extracting("ExecutionRoleArn").containsExactly(OWN_ROLE, OWN_ROLE);
        assertThat(aws.calls("CreateStack"))
                .noneMatch(call -> call.get("StackName").endsWith("-role-stack"));
        assertThat(aws.calls("SetTypeDefaultVersion")).isEmpty();
        assertThat(aws.calls()).allMatch(call -> call.get("Authorization").contains("Credential=work-key/"));
    }

    @Test
    void dryRunCallsNothingAndWritesPackagesAndRolesThatPassCfnLint() throws Exception {
        Program.Result result = register(
                        "--dry-run",
                        "--allow-log-reading",
                        "--cluster-prefix",
                        "shop-",
                        "--permissions-boundary",
                        "limit")
                .run();

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(aws.calls()).isEmpty();
        Path packages = folder.resolve("steady-packages");
        for (ResourceKind kind : ResourceKind.values()) {
            try (ZipFile zip =
                    new ZipFile(packages.resolve(kind.fileName() + ".zip").toFile())) {
                String jar = "target/" + Installation.locate().jar(kind).getFileName();
                assertThat(zip.stream().map(ZipEntry::getName))
                        .contains(".rpdk-config", "schema.json", jar)
                        .contains(
                                "inputs/inputs_1_create.json",
                                "inputs/inputs_3_update.json",
                                "inputs/dependencies.yml");
            }
        }
        assertThat(packages.resolve("install.yaml"))
                .content()
                .contains(
                        "/" + Files.readString(packages.resolve("release.txt")).strip() + "/");
        Program.Result lint = Program.of(
                        Program.pythonTool("cfn", "cfn-lint"),
                        "steady-ecs-cluster-role.json",
                        "steady-ecs-service-role.json",
                        "install.yaml")
                .in(packages)
                .run();
        assertThat(lint.exitCode()).as(lint.output()).isZero();
    }

    @Test
    @Tag("thorough")
    void aDryRunThatCannotWriteOneFileWritesNone() throws Exception {
        Path packages = folder.resolve("steady-packages");
        Files.createDirectories(packages.resolve("steady-ecs-service.zip"));

        Program.Result result = register("--dry-run").run();

        assertThat(result.exitCode()).as(result.output()).isEqualTo(2);
        assertThat(result.output()).contains("steady-ecs-service.zip: cannot be written: it is a folder");
        assertThat(packages.toFile().list()).containsExactly("steady-ecs-service.zip");
    }

    @Test
    @Tag("thorough")
    void stopsAtTheFirstFailureAndNamesItsCause() throws Exception {
        aws.deny("RegisterType");

        Program.Result result = register().run();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.output().lines().reduce("", (earlier, later) -> later))
                .contains("failed for Steady::ECS::Cluster", "not authorized to perform RegisterType");
        assertThat(aws.calls("RegisterType")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--region Ireland | is not a region",
                "--role-arn admin | is not a role's ARN",
                "--pass-role-path /*/ | must start and end with '/'",
                "--allow-log-reading --role-arn " + OWN_ROLE + " | it creates none",
                "--keep-versions -1 | must be 0 or more",
                "--output-dir out | only for --dry-run"
            })
    void refusesBadOptionsBeforeDoingAnything(String options, String message) throws Exception {
        Program.Result result = register(options.split(" ")).run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output()).contains(message).hasLineCount(1);
        assertThat(aws.calls()).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    private Program register(String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("register"));
        arguments.addAll(List.of(options));
        return Program.steady(arguments.toArray()).in(folder).env("AWS_ENDPOINT_URL", aws.endpoint());
    }
}
