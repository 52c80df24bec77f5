package steady.ecs.cli.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import steady.ecs.cli.support.PlainText;

/** Reports as lines of text. No line starts with text from AWS, which a CI system could take for a command. */
final class ReportText {
    private final List<String> lines = new ArrayList<>();

    private ReportText() {}

    static Stream<String> of(Reports reports) {
        ReportText text = new ReportText();
        reports.all().forEach(text::add);
        text.section("Reads that were denied", "- ", reports.denied());
        text.section("Reads that got no answer", "- ", reports.unanswered());
        reports.stack().ifPresent(name -> text.paragraph("Stack " + name + ": " + countsOf(reports.all()) + "."));
        return text.lines.stream().map(line -> PlainText.of(line.replace("\t", "    ")));
    }

    /** Such as "1 failed, 2 converged". */
    private static String countsOf(List<Report> reports) {
        Map<Report.Outcome, Long> counts =
                reports.stream().collect(Collectors.groupingBy(Report::outcome, TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().word())
                .collect(Collectors.joining(", "));
    }

    /** A service that has converged takes one line, so that a stack's failures stand out. */
    private void add(Report report) {
        String heading = report.subject() + ": " + report.outcome().word()
                + (report.cause() == null ? "" : " (" + report.cause().code() + ")") + ". " + report.message();
        if (report.outcome() == Report.Outcome.CONVERGED) {
            boolean followsDetails =
                    !lines.isEmpty() && lines.get(lines.size() - 1).startsWith(" ");
            lines.addAll(followsDetails ? List.of("", heading) : List.of(heading));
            return;
        }
        paragraph(heading);
        section("Evidence", "- ", report.evidence());
        if (report.log() != null) {
            section(
                    "Log (group " + report.log().location().group() + ", stream " + report.log().location().stream()
                            + ")",
                    "| ",
                    report.log().lines().isEmpty()
                            ? List.of("(empty)")
                            : report.log().lines());
        }
        if (report.changes() != null) {
            section(
                    "Changed since the last good deployment ("
                            + report.changes().since() + ")",
                    "- ",
                    report.changes().lines().isEmpty()
                            ? List.of("Nothing that ECS shows.")
                            : report.changes().lines());
        }
        section("Fix", "- ", Stream.ofNullable(report.fix()).toList());
        section(
                "Notes",
                "- ",
                Stream.concat(
                                Stream.ofNullable(report.deployment()).map(text -> "Deployment: " + text + "."),
                                report.notes().stream())
                        .toList());
    }

    private void section(String title, String bullet, List<String> items) {
        if (!items.isEmpty()) {
            paragraph(title);
            items.forEach(item -> lines.add("  " + bullet + item));
        }
    }

    private void paragraph(String firstLine) {
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(firstLine);
    }
}
