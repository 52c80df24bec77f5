package steady.ecs.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import steady.ecs.cli.Program;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.cli.template.Template;
import steady.ecs.cli.template.TestTemplates;

/** What a plan refuses, and that check-schema.awk judges properties as the command does. */
class PlanChecksTest {
    private static final String SERVICE = """
            Parameters: {P: {Type: String, Default: nonsense}, L: {Type: CommaDelimitedList}}
            Resources:
              Web:
                Type: AWS::ECS::Service
                Properties: %s
            """;
    private static final String METRIC = "{MetricNames: [CPUUtilization], ResolutionSeconds: 20}";

    @TempDir
    private Path folder;

    private static Map<String, byte[]> plan(String template) {
        Direction direction = template.contains("Steady::") ? Direction.TO_NATIVE : Direction.TO_STEADY;
        return MigrationPlanTest.plan(TestTemplates.of(template), direction, Map.of());
    }

    /** What the script's check prints, given Steady's own schema. */
    private String awk(String properties) throws Exception {
        Template template = TestTemplates.of(SERVICE.formatted(properties));
        String rows = new PossibleValues(template.section("Parameters"))
                .of(template.section("Resources").section("Web").section("Properties")).stream()
                        .map(value -> "Web\tT\t" + value + "\n")
                        .collect(joining());
        Program.Result result = Program.of(
                        "awk",
                        "-v",
                        "type=T",
                        "-f",
                        Files.writeString(folder.resolve("awk"), PlanScript.resource("check-schema.awk")),
                        "part=resources",
                        Files.writeString(folder.resolve("resources"), "Web\n"),
                        "part=schema",
                        Installation.locate().schemaFile(ResourceKind.SERVICE),
                        "part=properties",
                        Files.writeString(folder.resolve("rows"), rows))
                .run();
        assertThat(result.exitCode()).as(result.output()).isZero();
        return result.output();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{Desiredcount: 1} | Desiredcount",
                "{DesiredCount: two} | Web.DesiredCount",
                "{EnableExecuteCommand: maybe} | Web.EnableExecuteCommand",
                "{LaunchType: !If [A, EC2, !If [B, FARGATE, fargate]]} | Web.LaunchType must be one of",
                "!If [A, {}, {Future: !Ref P}] | Future",
                "{DeploymentConfiguration: {Future: !GetAtt A.B}} | Future",
                "{DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: true}}} | needs the property Rollback",
                "{LoadBalancers: {ContainerPort: 80}} | Web.LoadBalancers",
                "{CapacityProviderStrategy: [{Weight: 1}, {Weight: 1001}]} | Web.CapacityProviderStrategy[1].Weight",
                "{Monitoring: {MetricConfigurations: [" + METRIC + ", " + METRIC + ", " + METRIC
                        + "]}} | MetricConfigurations"
            })
    void refusesWhatAnImportWouldRefuseInAnyBranch(String properties, String cause) throws Exception {
        for (Direction direction : Direction.values()) {
            assertThatThrownBy(() -> plan(Migration.before(direction, SERVICE.formatted(properties))))
                    .hasMessageStartingWith("t.yaml:5: Web")
                    .hasMessageContainingAll(cause, "an import as " + direction.to(ResourceKind.SERVICE));
        }
        assertThat(awk(properties)).contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{LaunchType: !Ref P, DesiredCount: !FindInMap [A, B, C], EnableExecuteCommand: 'True'}",
                "{DesiredCount: '{{resolve:ssm:count}}', Future: !Ref AWS::NoValue}",
                "{NetworkConfiguration: {AwsvpcConfiguration: {Subnets: !Ref L}}, LoadBalancers: !Ref AWS::NoValue}",
                "{DeploymentConfiguration: {DeploymentCircuitBreaker: {Enable: yes, Rollback: !If [A, no, !Ref AWS::NoValue]}}}",
                "{Monitoring: {MetricConfigurations: [" + METRIC + ", !If [A, " + METRIC
                        + ", !Ref AWS::NoValue], !If [B, " + METRIC + ", !Ref AWS::NoValue]]}}",
                "{Monitoring: {MetricConfigurations: [{MetricNames: [!Sub a, !Sub b], ResolutionSeconds: !Ref P}]}}",
                "{Tags: [{Key: 'a\"b\\', Value: \"é\\t{[,:\\n\"}]}",
                "{Fn::Transform: {Name: AWS::Include, Parameters: {Location: 's3://b/k'}}}"
            })
    void passesWhatOnlyCloudFormationCanTell(String properties) throws Exception {
        assertThat(plan(SERVICE.formatted(properties))).containsKey("migrate.sh");
        assertThat(awk(properties)).isEmpty();
    }

    private static String beside(String resource) {
        return "Transform: AWS::Serverless-2016-10-31\nResources:\n  C: {Type: AWS::ECS::Cluster}\n  R: "
                + resource.replace("\\n", "\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{Type: AWS::Serverless::Function, Properties: {CodeUri: src/}} | R.CodeUri is local (src/)",
                "{Type: AWS::Serverless::Function, Properties: {Handler: a}} | R has no CodeUri",
                "{Type: AWS::Serverless::Function}\\nGlobals: {Function: {CodeUri: .}} | R.CodeUri is local",
                "{Type: AWS::Serverless::Function, Properties: {ImageUri: 'app:latest'}} | R.ImageUri is local",
                "{Type: AWS::Serverless::GraphQLApi, Properties: {Resolvers: {Query: {get: {CodeUri: a.js}}}}} | a.js",
                "{Type: AWS::Lambda::Function, Properties: {Code: !If [A, {ZipFile: a}, build]}} | R.Code is local",
                "{Type: AWS::Glue::Job, Properties: {Command: {ScriptLocation: job.py}}} | job.py",
                "{Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.yaml}} | R.TemplateURL is local",
                "{Type: A::B::C, Properties: {Body: !Transform {Name: AWS::Include, Parameters: {Location: a.yaml}}}} | AWS::Include",
                "{Type: A::B::C}\\nMetadata: {AWS::ServerlessRepo::Application: {ReadmeUrl: README.md}} | ReadmeUrl"
            })
    void refusesAnUnpackagedTemplateAndSaysHowToGetThePackagedOne(String resource, String cause) {
        assertThatThrownBy(() -> plan(beside(resource))).hasMessageContainingAll(cause, "sam package", "get-template");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{Type: AWS::Serverless::Function, Properties: {CodeUri: 's3://b/k'}}\\nGlobals: {Function: {CodeUri: .}}",
                "{Type: AWS::Serverless::Function, Properties: {CodeUri: {Bucket: b, Key: k}}}",
                "{Type: AWS::Serverless::Function, Properties: {InlineCode: pass}}",
                "{Type: AWS::Serverless::Function, Properties: {ImageUri: '123456789012.dkr.ecr.eu-west-1.amazonaws.com/a:1'}}",
                "{Type: AWS::Serverless::Application, Properties: {Location: {ApplicationId: a}}}",
                "{Type: AWS::Lambda::Function, Properties: {Code: {ZipFile: pass}}, Metadata: {'aws:asset:path': a}}",
                "{Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: !Sub '${Base}/child.yaml'}}"
            })
    void acceptsAPackagedTemplate(String resource) {
        assertThat(plan(beside(resource))).containsKey("migrate.sh");
    }

    @Test
    void aPropertysNameNeverReachesTheShell() {
        String script = new String(
                plan(beside("{Type: Custom::A, Properties: {'$(id)': !Ref C, Plain: !Ref C}}"))
                        .get("migrate.sh"),
                UTF_8);

        assertThat(script).contains("\nrewritten_properties=(R.Plain)\n").doesNotContain("$(id)");
    }
}
