package steady.ecs.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import steady.ecs.core.check.result.CheckResult.Severity;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.check.rules.Checks;

class ReportsTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final CheckRule RULE = () -> new CheckRule.Entry(
            "no-way-out",
            CheckRule.Effect.TASKS_FAIL,
            "Tasks need a route. Any will do.",
            "https://example.com/routes");
    private static final Location ROUTES = new Location("net.yaml", 8, "Routes", Optional.of("App/Vpc/Routes"));
    private static final Location SERVICE = new Location("app.yaml", 3, "Service", Optional.empty());
    private static final Findings SAMPLE = new Findings(
            List.of(
                    new Finding(RULE, Severity.WARNING, SERVICE, "It may not start.", ""),
                    new Finding(
                            RULE,
                            Severity.ERROR,
                            ROUTES,
                            "No route. ".repeat(10).strip(),
                            "Add one.")),
            List.of(
                    new OpenCheck("a-rule", SERVICE, List.of("parameter A", "parameter B")),
                    new OpenCheck("b-rule", SERVICE, List.of("parameter B"))),
            1,
            2,
            List.of());

    private static final String HOSTILE = "\u001b[2J\u009b\u202e\r\n::error::x ##[error]y 5%0A {0} [link](1) \\";

    @Test
    void textGivesEachFindingWithItsFixAndThenASummary() {
        assertThat(print(new TextReport(false), SAMPLE)).isEqualTo("""
                app.yaml:3: warning no-way-out: It may not start.
                net.yaml:8: error no-way-out: No route. No route. No route. No route. No route. No route. No route. No route.
                  No route. No route.
                  Add one.
                  Construct: App/Vpc/Routes
                1 error, 1 warning, 1 silenced. 2 checks need values that these templates lack; --verbose lists them.
                Needed: parameter B; parameter A.
                """);
    }

    @Test
    void verboseListsEachOpenCheck() {
        assertThat(print(new TextReport(true), SAMPLE))
                .contains("app.yaml:3: unknown a-rule: Service needs parameter A; parameter B.\n")
                .doesNotContain("--verbose");
        assertThat(print(new GitHubReport(true), SAMPLE))
                .contains("::notice file=app.yaml,line=3,title=b-rule::Service needs parameter B.\n");
    }

    @Test
    void jsonHasTheDocumentedMembers() throws IOException {
        JsonNode json = JSON.readTree(print(new JsonReport(), SAMPLE));

        assertThat(json.at("/findings/0")).isEqualTo(JSON.readTree("""
                {"rule": "no-way-out", "severity": "warning", "file": "app.yaml", "line": 3, "resource": "Service",
                 "message": "It may not start.", "fix": ""}"""));
        assertThat(json.at("/findings/1/construct").asText()).isEqualTo("App/Vpc/Routes");
        assertThat(json.at("/unknown/1")).isEqualTo(JSON.readTree("""
                {"rule": "b-rule", "file": "app.yaml", "line": 3, "resource": "Service", "needs": ["parameter B"]}"""));
        assertThat(json.get("silenced").intValue()).isEqualTo(1);
    }

    @Test
    void annotationsGiveTheLineTheFixAndTheConstruct() {
        assertThat(print(new GitHubReport(false), SAMPLE))
                .startsWith(
                        "::warning file=app.yaml,line=3,title=no-way-out::It may not start.\n::error file=net.yaml,")
                .contains("No route.%0AAdd one.%0AConstruct: App/Vpc/Routes\n1 error, 1 warning");
    }

    @Test
    void sarifFitsItsSchemaWithEveryRuleAndWithNone() throws IOException {
        List<Finding> all = Checks.rules().stream()
                .map(rule -> new Finding(rule, Severity.ERROR, ROUTES, "A problem.", "A fix."))
                .toList();
        try (InputStream text = getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
            var schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                    .getSchema(JSON.readTree(text));

            for (Findings findings : List.of(SAMPLE, only(all), only(List.of()), hostile(0))) {
                assertThat(schema.validate(sarif(findings))).isEmpty();
            }
            assertThat(schema.validate(JSON.readTree("{\"version\": \"2.1.0\", \"runs\": [{}]}")))
                    .isNotEmpty();
        }
    }

    @Test
    void sarifDescribesTheRuleAndThePlace() throws IOException {
        JsonNode run = sarif(SAMPLE).at("/runs/0");

        assertThat(run.at("/tool/driver/rules")).hasSize(1);
        assertThat(Stream.of(
                                "/tool/driver/rules/0/shortDescription/text",
                                "/tool/driver/rules/0/helpUri",
                                "/results/1/level",
                                "/results/1/locations/0/physicalLocation/region/startLine",
                                "/results/1/locations/0/logicalLocations/0/fullyQualifiedName")
                        .map(pointer -> run.at(pointer).asText()))
                .containsExactly("Tasks need a route.", "https://example.com/routes", "error", "8", "App/Vpc/Routes");
    }

    @ParameterizedTest
    @CsvSource({
        "./infra/app.yaml,infra/app.yaml",
        "c: d#e?%+.yaml,c%3A%20d%23e%3F%25%2B.yaml",
        "HERE/a/b.yaml,a/b.yaml",
        "/else where/b.yaml,file:///else%20where/b.yaml",
        "(stdin),stdin"
    })
    void sarifNamesAFileByAUri(String file, URI expected) throws IOException {
        Location location =
                new Location(file.replace("HERE", Path.of("").toAbsolutePath() + ""), 1, "R", Optional.empty());

        JsonNode sarif = sarif(only(List.of(new Finding(RULE, Severity.ERROR, location, "A problem.", ""))));

        assertThat(sarif.findValue("uri").asText()).isEqualTo(expected.toString());
    }

    @Test
    void noTextOfATemplateStartsACommandWhereverTheLineBreaks() {
        for (int padding = 0; padding < 120; padding++) {
            for (Report report : List.of(new TextReport(true), new JsonReport(), new SarifReport("1"))) {
                assertThat(print(report, hostile(padding)))
                        .doesNotContainPattern("(?m)^\\s*::|##\\[|[\\p{Cc}\\p{Cf}&&[^\n]]");
            }
        }
    }

    @Test
    void eachFormatKeepsATemplatesTextAsText() throws IOException {
        Findings findings = hostile(0);

        assertThat(JSON.readTree(print(new JsonReport(), findings))
                        .at("/findings/0/fix")
                        .asText())
                .isEqualTo(HOSTILE);
        assertThat(sarif(findings).at("/runs/0/results/0/message/text").asText())
                .contains("{{0}} \\[link\\](1) \\\\");
        assertThat(print(new GitHubReport(false), findings))
                .hasLineCount(2)
                .startsWith("::error file=%3A%3Aa%2Cb%0A.yaml,line=1,")
                .contains("\\u001B[2J\\u009B\\u202E%0D%0A::error::x ##\\[error]y 5%250A");
    }

    private static Findings hostile(int padding) {
        Location location = new Location("::a,b\n.yaml", 1, "R", Optional.of(HOSTILE));
        String message = "x".repeat(padding) + " ::warning::z " + HOSTILE;
        return only(List.of(new Finding(RULE, Severity.ERROR, location, message, HOSTILE)));
    }

    private static Findings only(List<Finding> findings) {
        return new Findings(findings, List.of(), 0, 1, List.of());
    }

    private static JsonNode sarif(Findings findings) throws IOException {
        return JSON.readTree(print(new SarifReport("1"), findings));
    }

    private static String print(Report report, Findings findings) {
        StringWriter out = new StringWriter();
        report.print(findings, new PrintWriter(out));
        return out.toString();
    }
}
