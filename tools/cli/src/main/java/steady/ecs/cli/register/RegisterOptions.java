package steady.ecs.cli.register;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import lombok.Getter;
import org.apache.commons.text.WordUtils;
import picocli.CommandLine.Option;
import steady.ecs.cli.support.BadInputException;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.RegionName;
import steady.ecs.cli.support.ResourceKind;

/** What the user asked {@code steady register} for. */
final class RegisterOptions {
    private static final int LINE_WIDTH = 110;
    private static final Pattern ROLE_ARN = Pattern.compile("arn:aws[a-z-]*:iam::\\d{12}:role/\\S+");

    @Option(
            names = "--region",
            converter = RegionName.class,
            paramLabel = "REGION",
            description = "The region. Default: that of your AWS settings.")
    private String region;

    @Option(names = "--profile", paramLabel = "NAME", description = "The AWS profile to take credentials from.")
    private String profile;

    @Option(
            names = "--role-arn",
            paramLabel = "ARN",
            description = "An execution role of your own for both types. No execution role is then created.")
    private String roleArn;

    @Option(
            names = "--pass-role-path",
            paramLabel = "PATH",
            description = "Let services use only the IAM roles under this path, such as /ecs/.")
    private String passRolePath;

    @Option(
            names = "--allow-log-reading",
            description = "Let failure messages quote containers' logs, where a service sets Convergence.LogLines.")
    private boolean allowLogReading;

    @Option(names = "--allow-run-task", description = "Let services run their PreDeployTask, which takes ecs:RunTask.")
    private boolean allowRunTask;

    @Option(
            names = "--no-live-checks",
            description =
                    "Leave out the reads of networks, roles, load balancers and the rest of a stack, with which a failure comes sooner and names what to fix.")
    private boolean noLiveChecks;

    @Option(names = "--no-default", description = "Register new versions, but leave stacks on the present ones.")
    private boolean noDefault;

    @Option(names = "--dry-run", description = "Write the packages and role templates to a folder, and call nothing.")
    @Getter
    private boolean dryRun;

    @Option(
            names = "--output-dir",
            paramLabel = "DIR",
            description = "The folder for --dry-run. Default: steady-packages.")
    private Path outputDir;

    void check() {
        if (roleArn != null && !ROLE_ARN.matcher(roleArn).matches()) {
            throw new BadInputException(
                    "'" + roleArn + "' is not a role's ARN. One looks like arn:aws:iam::123456789012:role/NAME.");
        }
        if (roleArn != null && (passRolePath != null || allowLogReading || allowRunTask || noLiveChecks)) {
            throw new BadInputException(
                    "--pass-role-path, --allow-log-reading, --allow-run-task and --no-live-checks shape the roles that Steady"
                            + " creates, and with --role-arn it creates none.");
        }
        if (outputDir != null && !dryRun) {
            throw new BadInputException("--output-dir is only for --dry-run.");
        }
    }

    boolean createsRoles() {
        return roleArn == null;
    }

    Path outputDir() {
        return Objects.requireNonNullElse(outputDir, Path.of("steady-packages"));
    }

    ExecutionRole role() {
        return new ExecutionRole(
                Objects.requireNonNullElse(passRolePath, "/"), allowLogReading, allowRunTask, !noLiveChecks);
    }

    List<String> forCfn() {
        List<String> options = new ArrayList<>();
        if (region != null) {
            options.add("--region=" + region);
        }
        if (profile != null) {
            options.add("--profile=" + profile);
        }
        if (roleArn != null) {
            options.add("--role-arn=" + roleArn);
        }
        if (!noDefault) {
            options.add("--set-default");
        }
        if (dryRun) {
            options.add("--dry-run");
        }
        return options;
    }

    /** Says what a run with these options creates. */
    void printPlan(Installation installation, PrintWriter out) {
        out.printf(
                "%s, in %s with %s:%n",
                dryRun ? "This is a dry run. A real one creates or updates" : "This creates or updates",
                region == null ? "your default region" : region,
                profile == null ? "your default credentials" : "the profile " + profile);
        out.println("  - the stack CloudFormationManagedUploadInfrastructure, which all cfn projects share:"
                + " two S3 buckets, a KMS key (billed monthly) and a role that delivers logs");
        for (ResourceKind kind : ResourceKind.values()) {
            if (roleArn == null) {
                Set<String> actions = ExecutionRole.actions(installation.schema(kind));
                out.printf(
                        "  - the stack %s-role-stack: an execution role%s%n",
                        kind.fileName(), describePermissions(role(), actions));
                printLiveCheckActions(ExecutionRole.forLiveChecks(installation.schema(kind)), out);
            }
            out.printf(
                    "  - a new version of %s, %s, logging to the group %s%s%n",
                    kind.typeName(),
                    noDefault ? "not made the default unless it is the first" : "made the default",
                    kind.logGroup(),
                    roleArn == null ? "" : " and running as " + roleArn);
        }
    }

    private void printLiveCheckActions(List<String> actions, PrintWriter out) {
        if (actions.isEmpty()) {
            return;
        }
        out.println(
                noLiveChecks
                        ? "    It lacks these reads, so it runs no live checks:"
                        : "    For live checks it also has these reads, which --no-live-checks leaves out:");
        out.println("      "
                + WordUtils.wrap(String.join(", ", actions), LINE_WIDTH, System.lineSeparator() + "      ", false));
    }

    private static String describePermissions(ExecutionRole role, Set<String> actions) {
        List<String> parts = new ArrayList<>();
        if (actions.contains(ExecutionRole.PASS_ROLE)) {
            String roles = role.passRolePath().equals("/") ? "any role" : "roles under " + role.passRolePath();
            parts.add("may pass " + roles + " to ECS");
        }
        if (ExecutionRole.READ_STACKS.stream().anyMatch(actions::contains)) {
            parts.add("may describe the region's stacks");
        }
        if (actions.contains(ExecutionRole.READ_LOGS)) {
            parts.add(role.readsLogs() ? "may read logs" : "may not read logs");
        }
        if (actions.contains(ExecutionRole.RUN_TASK)) {
            parts.add(role.runsTasks() ? "may run a PreDeployTask" : "may not run a PreDeployTask");
        }
        return parts.isEmpty() ? "" : " that " + String.join(" and ", parts);
    }
}
