package steady.ecs.cli.why;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ecs.model.Rollback;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.ServiceDeploymentBrief;
import software.amazon.awssdk.services.ecs.model.ServiceDeploymentStatus;
import software.amazon.awssdk.services.ecs.model.ServiceRevision;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.ServiceEvents;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.DeploymentStages;

/**
 * A service's deployments of the last 80 days. Where the service deployment API cannot be read, the service's own
 * deployments and events stand in for it.
 */
final class DeploymentHistory {
    private static final Set<String> FAILED =
            Set.of("STOPPED", "ROLLBACK_REQUESTED", "ROLLBACK_IN_PROGRESS", "ROLLBACK_SUCCESSFUL", "ROLLBACK_FAILED");
    private static final Pattern DEPLOYMENT_ID = Pattern.compile("\\(deployment (ecs-svc/\\d+)\\)");

    /** A deployment that has failed, and ECS's words for how and when it ended. */
    record Failure(Deployment deployment, Finding ending) {}

    private final AwsCalls aws;
    private final Service service;
    private final List<ServiceDeploymentBrief> newestFirst;

    DeploymentHistory(AwsCalls aws, ServiceRef ref, Service service) {
        this.aws = aws;
        this.service = service;
        this.newestFirst = Services.usesTaskSets(service)
                ? List.of()
                : aws.optional(() -> aws.ecs().serviceDeployments(ref, Instant.EPOCH))
                        .orElse(List.of());
    }

    /** The latest deployment, if it has failed. A service that ECS has rolled back looks just like one that succeeded. */
    Optional<Failure> latestIfFailed() {
        // The API can lag, so its newest record may be older than the service's primary deployment.
        return newestFirst.stream()
                .findFirst()
                .filter(DeploymentHistory::hasFailed)
                .filter(latest -> primaryIsNoLaterThan(idOf(latest), lastOwnChangeOf(latest)))
                .map(this::failureOf)
                .or(this::failureByTheService);
    }

    /** A failed deployment that the latest has only undone, as CloudFormation's rollback does with one of its own. */
    Optional<Failure> undoneByLatest() {
        if (newestFirst.size() < 2 || !hasFailed(newestFirst.get(1))) {
            return Optional.empty();
        }
        Failure failure = failureOf(newestFirst.get(1));
        Optional<ServiceRevision> good = lastGoodBefore(failure.deployment()).flatMap(Deployment::revision);
        Predicate<Optional<ServiceRevision>> isLikeGood = other -> good.isPresent()
                && other.filter(revision -> RevisionChanges.areAlike(good.get(), revision))
                        .isPresent();
        return Optional.of(failure)
                .filter(found ->
                        isLikeGood.test(deploymentOf(newestFirst.get(0)).revision())
                                && !isLikeGood.test(found.deployment().revision()));
    }

    /** The deployment with its revision, if that can be read. */
    Deployment withRevision(Deployment deployment) {
        return deployment.revision().isPresent()
                ? deployment
                : newestFirst.stream()
                        .filter(brief -> deployment.id().equals(Optional.of(idOf(brief))))
                        .findFirst()
                        .map(brief ->
                                deployment.withRevision(deploymentOf(brief).revision()))
                        .orElse(deployment);
    }

    Optional<Deployment> lastGoodBefore(Deployment deployment) {
        BiPredicate<String, Instant> isEarlier =
                (id, createdAt) -> !deployment.id().equals(Optional.of(id))
                        && (deployment.beganAt() == null || Times.isAfter(deployment.beganAt(), createdAt));
        return newestFirst.stream()
                .filter(brief -> brief.status() == ServiceDeploymentStatus.SUCCESSFUL
                        && isEarlier.test(idOf(brief), brief.createdAt()))
                .findFirst()
                .map(this::deploymentOf)
                .filter(good -> good.taskDefinition() != null)
                .or(() -> TaskGroup.allOf(service).stream()
                        .filter(group -> isEarlier.test(group.id(), group.createdAt()))
                        .filter(group -> group.isCompleted() || DeploymentStages.isRollbackTarget(group))
                        .findFirst()
                        .map(Deployment::of));
    }

    private Failure failureOf(ServiceDeploymentBrief brief) {
        Instant now = aws.ecs().now();
        ServiceDeployment record = aws.optional(() -> aws.ecs()
                        .serviceDeployment(brief.serviceDeploymentArn())
                        .orElse(null))
                .orElseGet(() -> ServiceDeployment.builder()
                        .status(brief.statusAsString())
                        .statusReason(brief.statusReason())
                        .build());
        Instant endedAt = Optional.ofNullable(record.rollback())
                .map(Rollback::startedAt)
                .or(() -> Optional.ofNullable(brief.finishedAt()))
                .orElse(now);
        return new Failure(deploymentOf(brief), DeploymentStages.failure(record, endedAt));
    }

    /** A finished rollback leaves no failed deployment on the service, only events. */
    private Optional<Failure> failureByTheService() {
        ServiceEvents events = new ServiceEvents(service.events(), Instant.EPOCH);
        Optional<Finding> announced = events.latest(event ->
                event.is(Cause.Kind.ECS_VERDICT) && deploymentIdIn(event).isPresent());
        Optional<Failure> listed = TaskGroup.allOf(service).stream()
                .filter(group -> group.isFailed() && primaryIsNoLaterThan(group.id(), group.createdAt()))
                .findFirst()
                .map(group -> new Failure(
                        Deployment.of(group),
                        announced
                                .filter(event -> event.quote().contains(group.id()))
                                .orElseGet(() -> Finding.ofEvent(
                                        Cause.CIRCUIT_BREAKER,
                                        group.reason(),
                                        aws.ecs().now()))));
        return listed.or(() -> announced
                .filter(event -> events.endInARollback())
                .filter(event -> primaryIsNoLaterThan(deploymentIdIn(event).orElseThrow(), event.at())
                        || rolledBackToPrimary(events))
                .map(event -> new Failure(new Deployment(deploymentIdIn(event), null, null, Optional.empty()), event)));
    }

    private static Optional<String> deploymentIdIn(Finding event) {
        return DEPLOYMENT_ID.matcher(event.quote()).results().findFirst().map(id -> id.group(1));
    }

    private boolean rolledBackToPrimary(ServiceEvents events) {
        return TaskGroup.primaryOf(service)
                .flatMap(primary -> events.latest(event ->
                        event.cause() == Cause.ROLLED_BACK && event.quote().contains(primary.id())))
                .isPresent();
    }

    private boolean primaryIsNoLaterThan(String id, Instant time) {
        return TaskGroup.primaryOf(service)
                .filter(primary -> !primary.id().equals(id)
                        && primary.isNewerThan(time)
                        && !DeploymentStages.isRollbackTarget(primary))
                .isEmpty();
    }

    private Deployment deploymentOf(ServiceDeploymentBrief brief) {
        Optional<ServiceRevision> revision = aws.optional(() ->
                aws.ecs().serviceRevision(brief.targetServiceRevisionArn()).orElse(null));
        return new Deployment(
                Optional.of(idOf(brief)),
                revision.map(ServiceRevision::taskDefinition).orElse(null),
                brief.createdAt(),
                revision);
    }

    /** A rollback may be given a deployment of its own, which is then newer than the one that failed. */
    private static Instant lastOwnChangeOf(ServiceDeploymentBrief brief) {
        return brief.status() == ServiceDeploymentStatus.ROLLBACK_SUCCESSFUL
                ? Times.latest(brief.createdAt(), brief.finishedAt())
                : brief.createdAt();
    }

    private static boolean hasFailed(ServiceDeploymentBrief brief) {
        return FAILED.contains(String.valueOf(brief.statusAsString()));
    }

    /** Deployment ecs-svc/N has the revision whose ARN ends in N. */
    private static String idOf(ServiceDeploymentBrief brief) {
        return "ecs-svc/" + Arns.nameOf(String.valueOf(brief.targetServiceRevisionArn()));
    }
}
