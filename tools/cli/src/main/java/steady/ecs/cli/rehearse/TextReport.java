package steady.ecs.cli.rehearse;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Locale;
import steady.ecs.cli.containers.agent.PublishedPort;
import steady.ecs.cli.rehearse.stack.HandlerLogLine;
import steady.ecs.cli.rehearse.stack.StackEvent;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.model.Text;

/** Stack events and the handlers' progress messages as they happen, one to a line. */
final class TextReport implements RehearsalReport {
    private static final int STATUS_WIDTH = "CREATE_IN_PROGRESS".length();
    private static final String LOG_MARK = "(handler log)";
    private static final int LINE_WIDTH = 110;

    private final PrintWriter out;
    private final int nameWidth;
    private String lastHeading = "";

    /** The names are the logical ids that will appear, so that columns line up. */
    TextReport(PrintWriter out, Collection<String> names) {
        this.out = out;
        this.nameWidth = names.stream().mapToInt(String::length).max().orElse(1);
    }

    @Override
    public void rehearsalStarted(Assumptions assumptions) {
        out.println(
                assumptions.simulated()
                        ? "Rehearsing on the embedded ECS. Times are simulated."
                        : "Rehearsing on the given endpoint. Times are real.");
        out.printf(
                "Lines marked %s are not stack events. On AWS they are in %s and %s.%n",
                LOG_MARK, ResourceKind.SERVICE.logGroup(), ResourceKind.CLUSTER.logGroup());
        if (!assumptions.placeholders().isEmpty()) {
            printWrapped(
                    "Placeholders, not provisioned:", assumptions.placeholders().keySet());
        }
        assumptions.standIns().forEach((what, value) -> out.println("Stand-in for " + what + ": " + value));
        assumptions.notes().forEach(note -> out.println("Note: " + note));
    }

    @Override
    public void operationStarted(String title) {
        out.println();
        out.println(title);
        lastHeading = "";
    }

    @Override
    public void event(StackEvent event) {
        printRow(event.seconds(), pathOf(event.stack(), event.logicalId()), event.status(), event.reason());
    }

    @Override
    public void logged(HandlerLogLine line) {
        printRow(line.seconds(), pathOf(line.stack(), line.logicalId()), LOG_MARK, line.message());
    }

    @Override
    public void containerLine(ServiceContainers.Line line) {
        printRow(line.seconds(), pathOf(line.stack(), line.logicalId()), "(containers)", line.message());
    }

    /** The finding stands as {@code steady check} prints it, so that an editor can follow its file and line. */
    @Override
    public void found(ReportedFinding found) {
        String resource = pathOf(found.stack(), found.logicalId());
        String heading = found.failedDeployment()
                ? "  The templates show why " + resource + " failed:"
                : "  The stack deployed, but " + resource
                        + (found.finding().rule().entry().effect() == CheckRule.Effect.REFUSED
                                ? " has a setting that AWS refuses:"
                                : " cannot start another task:");
        if (!heading.equals(lastHeading)) {
            out.println(heading);
            lastHeading = heading;
        }
        StringWriter text = new StringWriter();
        steady.ecs.cli.check.TextReport.print(found.finding(), new PrintWriter(text, true));
        text.toString().lines().forEach(line -> out.println("    " + line));
    }

    /** Leaves out the root stack, which the operation's title names. */
    private static String pathOf(String stack, String logicalId) {
        String whole = stack + "/" + logicalId;
        return whole.substring(whole.indexOf('/') + 1);
    }

    private void printRow(long seconds, String logicalId, String status, String text) {
        String time = String.format(Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
        String reason = text.replaceAll("\\R", "\n           ");
        String format = "  %s  %-" + nameWidth + "s  %-" + STATUS_WIDTH + "s  %s";
        out.println(format.formatted(time, logicalId, status, reason).stripTrailing());
    }

    @Override
    public void deploymentEnded(Rehearsal.Deployment deployment) {
        if (!deployment.outputs().isEmpty()) {
            out.println("  Outputs");
            deployment.outputs().forEach((name, value) -> out.println("    " + name + " = " + value));
        }
    }

    @Override
    public void rehearsalEnded(Rehearsal.Result result) {
        out.println();
        for (ServiceContainers.Address each : result.addresses()) {
            out.println(pathOf(each.stack(), each.logicalId()) + ": "
                    + new PublishedPort(each.container(), each.port(), each.address()));
        }
        out.println(Text.count(result.tasksLeft(), "task") + " left. The rehearsal "
                + (result.succeeded() ? "succeeded." : "failed."));
    }

    private void printWrapped(String heading, Collection<String> words) {
        StringBuilder line = new StringBuilder(heading);
        for (String word : words) {
            if (line.length() + word.length() >= LINE_WIDTH) {
                out.println(line);
                line = new StringBuilder(" ");
            }
            line.append(' ').append(word);
        }
        out.println(line);
    }
}
