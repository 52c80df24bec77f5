package steady.ecs.cli.why;

import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.cli.account.AwsAccount;

/**
 * The outcome of a command: a report for each service, the worst first.
 *
 * @param stack the name that was given with --stack
 * @param denied the IAM actions that were denied
 * @param unanswered those whose calls were throttled or got no answer
 */
public record Reports(Optional<String> stack, List<Report> all, List<String> denied, List<String> unanswered) {
    /** There must be at least one report. */
    public static Reports of(Optional<String> stack, List<Report> reports, AwsAccount account) {
        return new Reports(
                stack,
                reports.stream()
                        .sorted(Comparator.comparing(Report::outcome).thenComparing(report -> report.cause() == null))
                        .toList(),
                account.denied(),
                account.unanswered());
    }

    Report worst() {
        return all.get(0);
    }

    /** Prints them, and returns the command's exit code. */
    public int print(boolean asJson, PrintWriter out) {
        (asJson ? Stream.of(ReportJson.of(this)) : ReportText.of(this)).forEach(out::println);
        return worst().outcome().exitCode();
    }
}
