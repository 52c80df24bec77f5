package steady.ecs.cli.check;

import java.io.PrintWriter;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.PlainText;

/** Workflow commands, which GitHub Actions shows as annotations on the lines to fix. */
@RequiredArgsConstructor
final class GitHubReport implements Report {
    private final boolean listsOpenChecks;

    @Override
    public void print(Findings findings, PrintWriter out) {
        for (Finding each : findings.findings()) {
            out.println(annotation(each.level(), each.rule().code(), each.location(), each.message(), each.fix()));
        }
        if (listsOpenChecks) {
            for (OpenCheck open : findings.unknown()) {
                out.println(annotation("notice", open.rule(), open.location(), open.message(), ""));
            }
        }
        Summary.of(findings, listsOpenChecks).forEach(paragraph -> out.println(PlainText.of(paragraph)));
    }

    private static String annotation(String level, String rule, Location location, String message, String fix) {
        String place = location.path()
                .map(path -> "file=" + property(path.toString()) + ",line=" + location.line() + ",")
                .orElse("");
        String construct =
                location.construct().map(path -> "Construct: " + path).orElse("");
        return "::" + level + " " + place + "title=" + property(rule) + "::"
                + Stream.of(message, fix, construct)
                        .filter(line -> !line.isEmpty())
                        .map(GitHubReport::data)
                        .collect(Collectors.joining("%0A"));
    }

    private static String data(String text) {
        return PlainText.of(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"));
    }

    private static String property(String text) {
        return data(text).replace(":", "%3A").replace(",", "%2C");
    }
}
