package steady.ecs.core.check.live;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.result.CheckResult;
import steady.ecs.core.check.rules.Checks;
import steady.ecs.core.check.surroundings.Surroundings;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.CheckFinding;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.rollout.Snapshot;

/** Looks in AWS for what explains a task's failure. It reads only what could, and runs the checks of templates on it. */
public record LiveChecks(AwsCalls aws) {
    /** What must be read to explain a cause. */
    private enum Subject {
        WAYS_OUT,
        MOUNT_TARGETS,
        TRUST_POLICIES,
        PERMISSIONS,
        LOAD_BALANCERS
    }

    public static boolean canExplain(Cause cause) {
        return subjectOf(cause).isPresent();
    }

    /**
     * The finding that has the failure's own cause, a proved one first. A read that fails leaves its facts unknown.
     *
     * @param deploymentId whose settings are checked, or null for the service's own
     */
    public Optional<CheckFinding> explain(Finding failure, Snapshot snapshot, String deploymentId) {
        try {
            return subjectOf(failure.cause())
                    .flatMap(subject -> snapshot.definition()
                            .map(definition ->
                                    DeployedService.of(snapshot.service(), deploymentId, definition, failure))
                            .flatMap(service -> find(subject, failure, service, snapshot)));
        } catch (RuntimeException e) {
            // A reply of an unforeseen shape must not end an operation that the gate would let go on.
            aws.log("A live check was skipped: " + e);
            return Optional.empty();
        }
    }

    private Optional<CheckFinding> find(Subject subject, Finding failure, Surroundings service, Snapshot snapshot) {
        return Checks.ofTasks(read(subject, failure.cause(), service)).stream()
                .flatMap(result -> findingOf(result).stream())
                .filter(finding -> finding.explains(failure))
                .min(Comparator.comparing(finding -> !finding.isProved()))
                .map(finding -> finding.withProved(finding.isProved()
                        && (subject != Subject.LOAD_BALANCERS || noTaskIsHealthy(service, snapshot))));
    }

    private Surroundings read(Subject subject, Cause cause, Surroundings service) {
        return switch (subject) {
            case WAYS_OUT -> new LiveNetwork(aws).withWaysOut(service, List.of());
            case MOUNT_TARGETS -> new LiveFileSystems(aws).addTo(service);
            case TRUST_POLICIES ->
                service.toBuilder()
                        .iam(new LiveRoles(aws).trustPolicies(service))
                        .build();
            case PERMISSIONS ->
                service.toBuilder()
                        .iam(new LiveRoles(aws).permissions(service, cause))
                        .build();
            case LOAD_BALANCERS -> new LiveLoadBalancers(aws).addTo(service);
        };
    }

    /** The load balancer's own view outranks a check of the rules in its way. */
    private boolean noTaskIsHealthy(Surroundings service, Snapshot snapshot) {
        Optional<List<Task>> tasks =
                snapshot.live().filter(Snapshot.Sample::complete).map(Snapshot.Sample::tasks);
        return aws.optional(() -> service.service().get("LoadBalancers").items().stream()
                        .flatMap(entry ->
                                Target.allIn(entry.get("TargetGroupArn").toString(), aws).stream())
                        .filter(Target::isHealthy)
                        .noneMatch(target ->
                                tasks.isEmpty() || tasks.get().stream().anyMatch(target::mayBe)))
                .orElse(false);
    }

    private static Optional<CheckFinding> findingOf(CheckResult result) {
        return result instanceof CheckResult.Fail fail
                ? Cause.withCode(fail.rule().code())
                        .map(cause -> new CheckFinding(
                                cause, fail.problem(), fail.fix(), fail.severity() == CheckResult.Severity.ERROR))
                : Optional.empty();
    }

    private static Optional<Subject> subjectOf(Cause cause) {
        return Optional.ofNullable(
                switch (cause) {
                    case REGISTRY_UNREACHABLE, LOGS_UNREACHABLE, SECRETS_UNREACHABLE, ENV_FILE_UNREACHABLE ->
                        Subject.WAYS_OUT;
                    case EFS_UNREACHABLE -> Subject.MOUNT_TARGETS;
                    case ROLE_NOT_ASSUMABLE -> Subject.TRUST_POLICIES;
                    case IMAGE_DENIED, LOGS_DENIED, SECRET_DENIED, KMS_DENIED, ENV_FILE_DENIED -> Subject.PERMISSIONS;
                    case TARGET_UNHEALTHY, TARGET_GROUP_IN_OTHER_VPC -> Subject.LOAD_BALANCERS;
                    default -> null;
                });
    }
}
