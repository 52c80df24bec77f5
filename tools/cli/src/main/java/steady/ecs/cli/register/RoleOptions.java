package steady.ecs.cli.register;

import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lombok.Getter;
import picocli.CommandLine.Option;
import steady.ecs.cli.support.BadInputException;

/** The options that choose and limit the execution roles. A limit or a grant that none of them names stays as it is. */
final class RoleOptions {
    /** IAM allows more characters in a path, but these leave out its wildcards and Fn::Sub's variables. */
    static final String PATH = "/|/[\\w+=,.@/-]{1,510}/";

    /** A name can be 255 characters long, and a delete may ask IAM about one whose last 40 are Steady's. */
    static final String PREFIX = "[\\w-]{1,200}";

    static final String POLICY = "(arn:aws[a-z-]*:iam::(\\d{12}|aws):policy/)?[\\w+=,.@-][\\w+=,.@/-]{0,639}";
    static final String ROLE_ARN = "arn:aws[a-z-]*:iam::\\d{12}:role/\\S+";

    @Option(
            names = "--cluster-prefix",
            paramLabel = "PREFIX",
            description = "Let the types use only the clusters whose names begin with this, and what is in them.")
    private String clusterPrefix;

    @Option(names = "--any-cluster", description = "Remove the cluster prefix.")
    private boolean anyCluster;

    @Option(
            names = "--permissions-boundary",
            paramLabel = "POLICY",
            description = "Give the roles this permissions boundary: a managed policy's ARN, or its name.")
    private String boundary;

    @Option(names = "--no-permissions-boundary", description = "Remove the permissions boundary.")
    private boolean noBoundary;

    @Option(
            names = "--pass-role-path",
            paramLabel = "PATH",
            description = "Let services use only the IAM roles under this path, such as /ecs/. With /, any role.")
    private String passRolePath;

    @Option(
            names = "--allow-log-reading",
            description = "Let failure messages quote containers' logs, where a service sets Convergence.LogLines.")
    private Boolean allowLogReading;

    @Option(names = "--no-log-reading", description = "Take that back.")
    private Boolean noLogReading;

    @Option(names = "--allow-run-task", description = "Let services run their PreDeployTask, which takes ecs:RunTask.")
    private Boolean allowRunTask;

    @Option(names = "--no-run-task", description = "Take that back.")
    private Boolean noRunTask;

    @Option(
            names = "--no-live-checks",
            description =
                    "Leave out the reads of networks, roles, load balancers and the rest of a stack, with which a failure comes sooner and names what to fix.")
    private Boolean noLiveChecks;

    @Option(names = "--allow-live-checks", description = "Add those reads to a role that lacks them.")
    private Boolean allowLiveChecks;

    @Option(
            names = "--replace-role",
            description = "Start from the default limits, whichever role the types have now. This can widen them.")
    @Getter
    private boolean replacesRole;

    @Option(
            names = "--role-arn",
            paramLabel = "ARN",
            description = "An execution role of your own for both types. No execution role is then created.")
    private String roleArn;

    void check() {
        require(roleArn, ROLE_ARN, "'%s' is not a role's ARN. One looks like arn:aws:iam::123456789012:role/NAME.");
        require(
                passRolePath,
                PATH,
                "--pass-role-path must start and end with '/' and hold only letters, digits and _+=,.@-, such as /ecs/,"
                        + " but is '%s'.");
        require(
                clusterPrefix,
                PREFIX,
                "--cluster-prefix must be 1 to 200 letters, digits, hyphens and underscores, such as shop-, but is '%s'."
                        + " --any-cluster removes a prefix.");
        require(
                boundary,
                POLICY,
                "--permissions-boundary must be a managed policy's name, or an ARN such as"
                        + " arn:aws:iam::123456789012:policy/NAME, but is '%s'.");
        refuseBoth(clusterPrefix != null && anyCluster, "--cluster-prefix", "--any-cluster");
        refuseBoth(boundary != null && noBoundary, "--permissions-boundary", "--no-permissions-boundary");
        refuseBoth(allowLogReading != null && noLogReading != null, "--allow-log-reading", "--no-log-reading");
        refuseBoth(allowRunTask != null && noRunTask != null, "--allow-run-task", "--no-run-task");
        refuseBoth(allowLiveChecks != null && noLiveChecks != null, "--allow-live-checks", "--no-live-checks");
        if (roleArn != null
                && (replacesRole
                        || !applyTo(RoleLimits.DEFAULTS).equals(RoleLimits.DEFAULTS)
                        || passRolePath != null)) {
            throw new BadInputException(
                    "The options that limit a role shape the roles that Steady creates, and with --role-arn it creates none.");
        }
    }

    Optional<String> ownRole() {
        return Optional.ofNullable(roleArn);
    }

    /** Whether any limit or grant is named. */
    boolean shapesRole() {
        return anyCluster
                || noBoundary
                || Stream.of(clusterPrefix, boundary, passRolePath).anyMatch(Objects::nonNull)
                || Stream.of(Grant.values()).anyMatch(grant -> wanted(grant).isPresent());
    }

    RoleLimits applyTo(RoleLimits present) {
        Set<Grant> grants = EnumSet.allOf(Grant.class);
        grants.removeIf(grant -> !wanted(grant).orElse(present.grants().contains(grant)));
        return new RoleLimits(
                anyCluster ? "" : Objects.requireNonNullElse(clusterPrefix, present.clusterPrefix()),
                noBoundary ? "" : Objects.requireNonNullElse(boundary, present.permissionsBoundary()),
                Objects.requireNonNullElse(passRolePath, present.passRolePath()),
                grants);
    }

    private Optional<Boolean> wanted(Grant grant) {
        return switch (grant) {
            case LOG_READING -> either(allowLogReading, noLogReading);
            case RUN_TASK -> either(allowRunTask, noRunTask);
            case LIVE_CHECKS -> either(allowLiveChecks, noLiveChecks);
        };
    }

    /** A flag can be given a value, as in {@code --allow-run-task=false}. */
    private static Optional<Boolean> either(Boolean allow, Boolean refuse) {
        return Optional.ofNullable(allow).or(() -> Optional.ofNullable(refuse).map(refused -> !refused));
    }

    private static void require(String value, String pattern, String message) {
        if (value != null && !value.matches(pattern)) {
            throw new BadInputException(message.formatted(value));
        }
    }

    private static void refuseBoth(boolean areGiven, String one, String other) {
        if (areGiven) {
            throw new BadInputException("Give either " + one + " or " + other + ", not both.");
        }
    }
}
