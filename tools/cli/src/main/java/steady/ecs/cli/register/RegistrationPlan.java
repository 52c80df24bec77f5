package steady.ecs.cli.register;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.WordUtils;
import steady.ecs.cli.support.Installation;
import steady.ecs.cli.support.ResourceKind;

/** Says what a run creates, and what it changes about the roles. */
record RegistrationPlan(RegisterOptions options, Installation installation, PrintWriter out) {
    private static final int LINE_WIDTH = 110;

    void print(Map<ResourceKind, ChosenRole> roles) {
        out.printf(
                "%s, in %s with %s:%n",
                options.dryRun() ? "This is a dry run. A real one creates or updates" : "This creates or updates",
                options.region().orElse("your default region"),
                options.profile().map(name -> "the profile " + name).orElse("your default credentials"));
        out.println("  - the stack CloudFormationManagedUploadInfrastructure, which all cfn projects share:"
                + " two S3 buckets, a KMS key (billed monthly) and a role that delivers logs");
        roles.forEach((kind, role) -> {
            if (role.ownRole().isEmpty()) {
                printRole(kind, role);
            }
            out.printf(
                    "  - a new version of %s, %s, logging to the group %s%s%n",
                    kind.typeName(),
                    options.noDefault() ? "not made the default unless it is the first" : "made the default",
                    kind.logGroup(),
                    role.ownRole().map(arn -> " and running as " + arn).orElse(""));
        });
        options.keepVersions()
                .ifPresent(count -> out.printf(
                        "It first deregisters each type's versions, but for the default and the %d newest others.%n",
                        count));
        if (options.dryRun()) {
            out.println("A dry run keeps the limits of the roles in its folder, and a real one those in the account.");
        }
    }

    private void printRole(ResourceKind kind, ChosenRole role) {
        List<String> limits = describe(kind, role.limits());
        out.printf("  - the stack %s: an execution role that %s%n", Registry.roleStack(kind), join(limits));
        role.replacedRole().ifPresent(arn -> out.println("    This is a change: until now the type ran as " + arn));
        role.earlierLimits().ifPresent(earlier -> {
            List<String> lost = new ArrayList<>(describe(kind, earlier));
            lost.removeAll(limits);
            out.println(
                    lost.isEmpty()
                            ? "    It keeps its present limits."
                            : "    This is a change, for all versions at once: at present it " + join(lost) + ".");
        });
        List<String> reads =
                new ExecutionRole(kind, installation.schema(kind)).actionsOf(Optional.of(Grant.LIVE_CHECKS));
        if (!reads.isEmpty()) {
            out.println(
                    role.limits().grants().contains(Grant.LIVE_CHECKS)
                            ? "    For live checks it has these reads, which --no-live-checks leaves out:"
                            : "    It lacks these reads, so it runs no live checks. --allow-live-checks adds them:");
            out.println("      "
                    + WordUtils.wrap(String.join(", ", reads), LINE_WIDTH, System.lineSeparator() + "      ", false));
        }
    }

    private static List<String> describe(ResourceKind kind, RoleLimits limits) {
        List<String> parts = new ArrayList<>();
        String prefix = limits.clusterPrefix();
        parts.add(prefix.isEmpty() ? "may use any cluster" : "may use only clusters named " + prefix + "*");
        String boundary = limits.permissionsBoundary();
        parts.add(boundary.isEmpty() ? "has no permissions boundary" : "has the permissions boundary " + boundary);
        parts.add("may describe the region's stacks");
        if (kind == ResourceKind.SERVICE) {
            String path = limits.passRolePath();
            parts.add("may pass " + (path.equals("/") ? "any role" : "roles under " + path) + " to ECS");
            for (Grant grant : Grant.values()) {
                parts.add((limits.grants().contains(grant) ? "may " : "may not ") + grant.words());
            }
        }
        return parts;
    }

    private static String join(List<String> parts) {
        int last = parts.size() - 1;
        return (last == 0 ? "" : String.join(", ", parts.subList(0, last)) + " and ") + parts.get(last);
    }
}
