package steady.ecs.cli.register;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static steady.ecs.cli.register.TestRoles.CONFINED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.TestTemplates;
import steady.ecs.cli.template.eval.Resource;
import steady.ecs.cli.template.eval.StackDefinition;
import steady.ecs.cli.template.standin.StandIns;

/** install.yaml, as the evaluator of templates and cfn-lint read it. */
class InstallTemplateIT {
    private static final String OWN_ROLE = "arn:aws:iam::123456789012:role/own";
    private static final InstallTemplate INSTALL = new InstallTemplate(Installation.locate());

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void itsParametersGiveTheRolesThatRegistersOptionsGive(ResourceKind kind) throws IOException {
        String install = text(RoleLimits.DEFAULTS, Optional.empty());
        for (RoleLimits limits : TestRoles.combinations()) {
            assertThat(properties(stack(install, limits.parameters()), title(kind) + "Role")
                            .<JsonNode>without("Path"))
                    .as("%s", limits)
                    .isEqualTo(registersRole(kind, limits));
        }
    }

    @Test
    void theOptionsOfADryRunAreItsDefaults() throws IOException {
        StackDefinition stack = stack(text(CONFINED, Optional.empty()), Map.of());

        assertThat(properties(stack, "ServiceRole").<JsonNode>without("Path"))
                .isEqualTo(registersRole(ResourceKind.SERVICE, CONFINED));
        assertThat(properties(stack, "LogRole").path("PermissionsBoundary").asText())
                .isEqualTo(TestRoles.BOUNDARY);
    }

    @ParameterizedTest
    @EnumSource
    void registersEachTypeFromAKeyOfItsReleaseAndMakesItTheDefault(ResourceKind kind) throws IOException {
        StackDefinition stack = stack(text(RoleLimits.DEFAULTS, Optional.empty()), Map.of());
        JsonNode version = properties(stack, title(kind) + "Version");

        assertThat(version.get("TypeName").asText()).isEqualTo(kind.typeName());
        assertThat(version.get("SchemaHandlerPackage").asText())
                .isEqualTo("s3://packages/steady/" + INSTALL.release() + "/" + kind.fileName() + ".zip");
        assertThat(version.get("ExecutionRoleArn").asText()).containsIgnoringCase(title(kind) + "Role");
        assertThat("arn:aws:iam::123456789012:role"
                        + properties(stack, title(kind) + "Role").get("Path").asText())
                .matches(InstallTemplate::isItsRole);
        assertThat(version.at("/LoggingConfig/LogGroupName").asText()).isEqualTo(kind.logGroup());
        assertThat(properties(stack, title(kind) + "LogGroup")
                        .get("RetentionInDays")
                        .asInt())
                .isEqualTo(90);
        assertThat(properties(stack, title(kind) + "DefaultVersion")
                        .get("TypeVersionArn")
                        .asText())
                .containsIgnoringCase(title(kind) + "Version");
    }

    @Test
    void deletingOrUpdatingTheStackRemovesNothingThatATypeUses() throws IOException {
        assertThat(stack(text(CONFINED, Optional.empty()), Map.of()).resources())
                .hasSize(9)
                .allSatisfy(resource -> {
                    assertThat(resource.deletionPolicy()).startsWith("Retain");
                    assertThat(resource.updateReplacePolicy()).isEqualTo("Retain");
                });
    }

    @Test
    void withARoleOfTheUsersItCreatesNoExecutionRole() throws IOException {
        StackDefinition stack = stack(text(RoleLimits.DEFAULTS, Optional.of(OWN_ROLE)), Map.of());

        assertThat(stack.resources()).extracting(Resource::logicalId).doesNotContain("ClusterRole", "ServiceRole");
        assertThat(properties(stack, "ServiceVersion").get("ExecutionRoleArn").asText())
                .isEqualTo(OWN_ROLE);
    }

    @ParameterizedTest
    @CsvSource({"ClusterPrefix, *", "PassRolePath, ecs", "PermissionsBoundary, " + OWN_ROLE, "PackagePrefix, steady"})
    void refusesAParameterThatWouldSpoilAnArnOrAKey(String name, String value) throws IOException {
        String install = text(RoleLimits.DEFAULTS, Optional.empty());

        assertThatThrownBy(() -> stack(install, Map.of(name, value))).hasMessageContaining(name);
    }

    @Test
    void aChangedJarIsANewRelease() throws IOException {
        for (ResourceKind kind : ResourceKind.values()) {
            Path jar = Installation.locate().jar(kind);
            Path copy = folder.resolve(Program.ROOT.toAbsolutePath().relativize(jar));
            Files.createDirectories(copy.getParent());
            Files.copy(jar, copy);
        }
        Installation copied = new Installation(folder);
        assertThat(new InstallTemplate(copied).release()).isEqualTo(INSTALL.release());

        Files.writeString(copied.jar(ResourceKind.CLUSTER), "changed");
        assertThat(new InstallTemplate(copied).release()).isNotEqualTo(INSTALL.release());
    }

    @Test
    void passesCfnLintWithItsInformationalRulesAndNeedsNoBucketForItself() throws Exception {
        Path plain = Files.writeString(folder.resolve("plain.yaml"), text(RoleLimits.DEFAULTS, Optional.empty()));
        Path confined = Files.writeString(folder.resolve("confined.yaml"), text(CONFINED, Optional.empty()));

        Program.Result lint = Program.of(
                        Program.pythonTool("cfn", "cfn-lint"),
                        "--include-checks",
                        "I",
                        "--template",
                        TestTemplates.example("organization/share-types.yaml"),
                        plain,
                        confined)
                .run();

        assertThat(lint.exitCode()).as(lint.output()).isZero();
        assertThat(Files.size(confined)).isLessThan(51_200);
    }

    private static String text(RoleLimits defaults, Optional<String> ownRole) throws IOException {
        return INSTALL.text(new ChosenRole(ownRole, defaults, Optional.empty(), Optional.empty()));
    }

    private static JsonNode registersRole(ResourceKind kind, RoleLimits limits) {
        StackDefinition stack = stack(TestRoles.role(kind).template(limits).toString(), Map.of());
        return properties(stack, "ExecutionRole");
    }

    private static StackDefinition stack(String template, Map<String, String> parameters) {
        Map<String, String> all = new HashMap<>(parameters);
        all.put("PackageBucket", "packages");
        return new StackDefinition(TestTemplates.of(template), new StandIns(TestTemplates.inputs(all)));
    }

    private static ObjectNode properties(StackDefinition stack, String logicalId) {
        Resource resource = stack.resources().stream()
                .filter(declared -> declared.logicalId().equals(logicalId))
                .findFirst()
                .orElseThrow();
        return stack.properties(resource, reference -> Optional.empty());
    }

    private static String title(ResourceKind kind) {
        return kind.typeName().replaceFirst(".*::", "");
    }
}
