package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.cli.check.TemplateChecks.Checked;
import steady.ecs.cli.surroundings.DeclaredResource;
import steady.ecs.cli.surroundings.DeclaredStack;
import steady.ecs.cli.template.stacks.GivenValues;
import steady.ecs.cli.template.stacks.TemplatePaths;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.rules.NetworkRule;

/** Results are made up here, so that these tests hold whatever the rules say. */
class FindingsTest {
    private static final CheckRule RULE = NetworkRule.NO_ROUTE_TO_REGISTRY;
    private static final String TEMPLATE = """
            Parameters:
              Token: {Type: String, NoEcho: true, Default: "robot:hunter2-xyzzy@host"}
              Pin: {Type: String, NoEcho: "true", Default: 42}
            Resources:
              Routes: {Type: AWS::SNS::Topic, Metadata: %s}
              A: {Type: AWS::SNS::Topic, Metadata: %s}
              B: {Type: AWS::SNS::Topic}
            """;
    private static final String IGNORING = "{Steady: {Ignore: [no-route-to-registry]}}";

    @TempDir
    private Path folder;

    private Map<String, DeclaredStack> stacks;

    @Test
    void givesEachFindingOnceInTheOrderOfLines() throws IOException {
        evaluate("{}", "{}");
        CheckResult shared = failure("Routes", "No route.");

        Findings findings =
                findings(List.of(), checked("A", failure("B", "Later."), shared.asWarning()), checked("B", shared));

        assertThat(findings.findings())
                .map(each -> each.location().line() + " " + each.level() + " " + each.message())
                .containsExactly("5 error No route.", "7 error Later.");
    }

    @ParameterizedTest
    @CsvSource({"option,0,2", "resource to fix,0,2", "one service,1,1", "nowhere,2,0"})
    void silencesARuleWhereItIsIgnored(String where, int shown, int silenced) throws IOException {
        evaluate(where.equals("resource to fix") ? IGNORING : "{}", where.equals("one service") ? IGNORING : "{}");
        CheckResult open = new CheckResult.Unknown(RULE, resource("Routes").place(), List.of("a value"));

        Findings findings = findings(
                where.equals("option") ? List.of(RULE.code()) : List.of(),
                checked("A", failure("Routes", "A has no route.")),
                checked("B", failure("Routes", "B has no route."), open));

        assertThat(findings.findings()).hasSize(shown);
        assertThat(findings.silenced()).isEqualTo(silenced);
        assertThat(findings.unknown()).hasSize(Math.min(shown, 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {Steady: {Ignore: no-route-to-regsitry}} | :5: there is no rule named no-route-to-regsitry; did you mean no-route-to-registry?
            {Steady: {ignore: [a]}}                  | :5: Metadata.Steady takes only Ignore, not ignore
            {Steady: {Ignore: [[a]]}}                | :5: a rule's name must be text
            {Steady: [a]}                            | :5: Metadata.Steady must be a mapping
            """)
    void refusesMetadataThatWouldSilenceNothing(String metadata, String cause) throws IOException {
        evaluate(metadata, "{}");

        assertThatThrownBy(() -> findings(List.of())).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "xrobot:hunter2-xyzzy@hostx,x****x",
        "tag hunter2-xyzzy.,tag ****.",
        "XYZZY,****",
        "port 42 of 1420,port **** of 1420"
    })
    void masksANoEchoValueAndItsPieces(String message, String expected) throws IOException {
        evaluate("{}", "{}");

        assertThat(findings(List.of(), checked("A", failure("A", message))).findings())
                .map(Finding::message)
                .containsExactly(expected);
    }

    @Test
    void findsAConstructInTheResourceOrElseInTheManifest() throws IOException {
        Files.writeString(folder.resolve("child.json"), "Resources: {A: {Type: AWS::SNS::Topic}}");
        Files.writeString(folder.resolve("manifest.json"), """
                {"artifacts": {"App": {"type": "aws:cloudformation:stack", "properties": {"templateFile": "app.yaml"},
                  "additionalMetadataFile": "more.json",
                  "metadata": {"/App/In/A": [{"type": "aws:cdk:logicalId", "data": "A"}]}}}}""");
        Files.writeString(folder.resolve("more.json"), """
                {"/App/A": [{"type": "aws:cdk:logicalId", "data": "A"}],
                 "/App/In.NestedStack/In.NestedStackResource": [{"type": "aws:cdk:logicalId", "data": "In"}]}""");
        evaluate(TEMPLATE.formatted("{'aws:cdk:path': App/Own}", "{}")
                + "  In: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: child.json}}");

        assertThat(List.of(resource("Routes"), resource("A"), stacks.get("0/In").resource("A"), resource("B")))
                .map(new ConstructPaths()::of)
                .containsExactly(
                        Optional.of("App/Own"), Optional.of("App/A"), Optional.of("App/In/A"), Optional.empty());
    }

    private void evaluate(String routesMetadata, String serviceMetadata) throws IOException {
        evaluate(TEMPLATE.formatted(routesMetadata, serviceMetadata));
    }

    private void evaluate(String template) throws IOException {
        Path file = Files.writeString(folder.resolve("app.yaml"), template);
        stacks = TemplateChecks.run(
                        TemplatePaths.read(List.of(file)),
                        new GivenValues(Optional.empty(), Optional.empty(), Optional.empty(), Map.of(), Map.of()))
                .stacksByKey();
    }

    private DeclaredResource resource(String logicalId) {
        return stacks.get("0").resource(logicalId);
    }

    private CheckResult failure(String toFix, String problem) {
        return new CheckResult.Fail(RULE, resource(toFix).place(), problem, "Fix it.");
    }

    private Checked checked(String subject, CheckResult... results) {
        return new Checked(resource(subject), List.of(results));
    }

    private Findings findings(List<String> ignored, Checked... checked) {
        return Findings.of(new TemplateChecks(List.of(checked), stacks), new Silencing(ignored));
    }
}
