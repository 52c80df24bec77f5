package steady.ecs.cli.check;

import java.io.PrintWriter;
import lombok.RequiredArgsConstructor;
import steady.ecs.cli.support.PlainText;

/** Findings as a compiler prints them, for people. */
@RequiredArgsConstructor
public final class TextReport implements Report {
    private static final int WIDTH = 110;
    private static final String INDENT = "  ";

    private final boolean listsOpenChecks;

    @Override
    public void print(Findings findings, PrintWriter out) {
        findings.findings().forEach(finding -> print(finding, out));
        if (listsOpenChecks) {
            for (OpenCheck open : findings.unknown()) {
                printWrapped(open.location() + ": unknown " + open.rule() + ": ", open.message(), out);
                printConstruct(open.location(), out);
            }
        }
        Summary.of(findings, listsOpenChecks).forEach(paragraph -> printWrapped("", paragraph, out));
    }

    public static void print(Finding finding, PrintWriter out) {
        String heading = finding.location() + ": " + finding.level() + " "
                + finding.rule().code() + ": ";
        printWrapped(heading, finding.message(), out);
        if (!finding.fix().isEmpty()) {
            printWrapped(INDENT, finding.fix(), out);
        }
        printConstruct(finding.location(), out);
    }

    private static void printConstruct(Location location, PrintWriter out) {
        location.construct().ifPresent(path -> printLine(INDENT + "Construct: " + PlainText.of(path), out));
    }

    /** Neither the start nor a long word is broken, so that paths and ARNs can be copied. */
    private static void printWrapped(String start, String text, PrintWriter out) {
        StringBuilder line = new StringBuilder(PlainText.of(start));
        for (String word : PlainText.of(text).split(" ", -1)) {
            if (line.length() + word.length() > WIDTH && line.length() > INDENT.length()) {
                printLine(line.toString(), out);
                line = new StringBuilder(INDENT);
            }
            line.append(word).append(' ');
        }
        printLine(line.toString(), out);
    }

    /** GitHub Actions runs a line of a log that starts with two colons, after any kind of space. */
    private static void printLine(String line, PrintWriter out) {
        out.println((line.contains("::") ? line.replaceFirst("^(\\p{Z}*+)::", "$1\\\\::") : line).stripTrailing());
    }
}
