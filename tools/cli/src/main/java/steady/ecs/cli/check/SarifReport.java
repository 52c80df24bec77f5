package steady.ecs.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.JsonText;
import steady.ecs.cli.support.PlainText;
import steady.ecs.cli.template.syntax.Values;
import steady.ecs.core.check.result.CheckRule;

/** SARIF 2.1.0, for code scanning. */
@RequiredArgsConstructor
final class SarifReport implements Report {
    private static final String SCHEMA =
            "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

    private final String version;

    @Override
    public void print(Findings findings, PrintWriter out) {
        Map<String, CheckRule> rules = new LinkedHashMap<>();
        findings.findings().forEach(finding -> rules.putIfAbsent(finding.rule().code(), finding.rule()));
        List<String> codes = List.copyOf(rules.keySet());

        ObjectNode log = Values.object().put("$schema", SCHEMA).put("version", "2.1.0");
        ObjectNode run = log.putArray("runs").addObject();
        run.putObject("tool")
                .putObject("driver")
                .put("name", "steady")
                .put("version", version)
                .putArray("rules")
                .addAll(rules.values().stream().map(SarifReport::rule).toList());
        run.putArray("invocations")
                .addObject()
                .put("executionSuccessful", true)
                .putArray("toolExecutionNotifications")
                .addObject()
                .put("level", "note")
                .set("message", message(String.join(" ", Summary.of(findings, false))));
        ArrayNode results = run.putArray("results");
        for (Finding finding : findings.findings()) {
            results.add(result(finding, codes.indexOf(finding.rule().code())));
        }
        out.println(JsonText.of(log));
    }

    private static ObjectNode rule(CheckRule rule) {
        CheckRule.Entry entry = rule.entry();
        ObjectNode json = Values.object().put("id", entry.code());
        json.set("shortDescription", message(entry.requirement().split("(?<=\\.) (?=[A-Z])", 2)[0]));
        json.set("fullDescription", message(entry.requirement()));
        json.set("help", message(entry.requirement() + " See " + entry.source()));
        return json.put("helpUri", entry.source());
    }

    private static ObjectNode result(Finding finding, int ruleIndex) {
        Location location = finding.location();
        String construct =
                location.construct().map(path -> " Construct: " + path).orElse("");
        ObjectNode result = Values.object()
                .put("ruleId", finding.rule().code())
                .put("ruleIndex", ruleIndex)
                .put("level", finding.level());
        result.set("message", message((finding.message() + " " + finding.fix()).strip() + construct));
        ObjectNode place = result.putArray("locations").addObject();
        ObjectNode physical = place.putObject("physicalLocation");
        physical.putObject("artifactLocation")
                .put("uri", location.path().map(SarifReport::uri).orElse("stdin"));
        physical.putObject("region").put("startLine", location.line());
        place.putArray("logicalLocations")
                .addObject()
                .put("name", location.resource())
                .put("fullyQualifiedName", location.construct().orElse(location.resource()))
                .put("kind", "resource");
        return result;
    }

    /** In a message, braces would be placeholders for arguments and square brackets would start a link. */
    private static ObjectNode message(String text) {
        return Values.object()
                .put(
                        "text",
                        PlainText.of(text).replaceAll("[\\\\\\[\\]]", "\\\\$0").replaceAll("[{}]", "$0$0"));
    }

    private static String uri(Path path) {
        if (path.isAbsolute()) {
            return path.toUri().toASCIIString();
        }
        StringJoiner uri = new StringJoiner("/");
        path.forEach(name -> uri.add(URLEncoder.encode(name.toString(), UTF_8).replace("+", "%20")));
        return uri.toString();
    }
}
