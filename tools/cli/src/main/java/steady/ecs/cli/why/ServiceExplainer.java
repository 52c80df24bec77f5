package steady.ecs.cli.why;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.check.live.LiveChecks;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.core.rollout.Gate;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.RolloutState;
import steady.ecs.core.rollout.StackActivity;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.core.stack.StackActivities;
import steady.ecs.core.stack.Stacks;
import steady.ecs.core.watch.LookUps;
import steady.ecs.core.watch.RolloutWatcher;
import steady.ecs.core.watch.WatchState;

/** Judges one service with the handler's gate and look-ups, and makes a report of the verdict. */
public final class ServiceExplainer {
    private static final Duration LONGEST_ROLLBACK = Duration.ofHours(1);
    private static final Duration NEVER = Duration.ofDays(36_500);

    private final AwsCalls aws;
    private final ServiceRef ref;
    private final JudgingOptions options;

    /** The stack that holds the service, once that is known. */
    private Optional<String> stackId;

    public ServiceExplainer(AwsCalls aws, ServiceRef ref, Optional<String> stackId, JudgingOptions options) {
        this.aws = aws;
        this.ref = ref;
        this.stackId = stackId;
        this.options = options;
    }

    /** Polls once. It takes the service, if a read has shown it, as {@link CurrentDeployment#forTheGate} gives it. */
    public RolloutWatcher.Poll poll(Optional<Service> service, WatchState state) {
        return poll(service, state, service.map(this::settingsFor).orElse(options.settings()));
    }

    public LatestPreDeployTask preDeployTask() {
        return new LatestPreDeployTask(aws, ref, options);
    }

    /** One look. A pre-deploy task comes first, unless it failed long ago and something else is wrong now. */
    public Report explain(Service service) {
        Optional<LatestPreDeployTask.Seen> seen = preDeployTask()
                .read(service, true)
                .filter(known -> known.report().isPresent());
        if (seen.isPresent() && seen.get().isCurrent(aws.ecs().now())) {
            return seen.get().report().orElseThrow();
        }
        Report report = explainDeployments(service);
        return report.cause() != null
                ? report
                : seen.flatMap(LatestPreDeployTask.Seen::report).orElse(report);
    }

    /** Looks at the current deployment if that is under way or failing, and otherwise at the one that last failed. */
    private Report explainDeployments(Service described) {
        Service service = CurrentDeployment.forTheGate(described);
        DeploymentHistory history = new DeploymentHistory(aws, ref, service);
        if (!Services.isActive(service)) {
            Finding deletion = Finding.ofEvent(
                    Cause.UNKNOWN, "the service has been deleted", aws.ecs().now());
            Report report = ofFailure(
                    service,
                    history,
                    new DeploymentHistory.Failure(
                            new Deployment(Optional.empty(), service.taskDefinition(), null, Optional.empty()),
                            deletion));
            return report.cause() == Cause.UNKNOWN ? ofDeletion() : report;
        }
        Optional<DeploymentHistory.Failure> failure = history.latestIfFailed();
        boolean isStillFailed = TaskGroup.primaryOf(service)
                .filter(primary -> primary.isFailed() || DeploymentStages.isRollbackTarget(primary))
                .isPresent();
        if (failure.isPresent() && isStillFailed) {
            return ofFailure(service, history, failure.get());
        }
        Report current = lookAtCurrent(service, history);
        return current.cause() != null
                ? current
                : failure.or(history::undoneByLatest)
                        .map(last -> ofFailure(service, history, last))
                        .orElse(current);
    }

    /** The report of the latest deployment, if that failed at or after the time and the service has not changed since. */
    public Optional<Report> explainIfFailed(Service service, Instant since) {
        DeploymentHistory history = new DeploymentHistory(aws, ref, service);
        return history.latestIfFailed()
                .filter(failure -> !failure.ending().at().isBefore(since)
                        && !hasChangedSince(service, failure.ending().at()))
                .map(failure -> ofFailure(service, history, failure));
    }

    /** The report of a poll. One that has no verdict yet gives the likeliest cause so far, if there is one. */
    public Report reportOf(Service service, RolloutWatcher.Poll poll) {
        return reportOf(service, poll, () -> new DeploymentHistory(aws, ref, service));
    }

    /** Whether the service has had another count or other tasks since a rollback that is long over. */
    private boolean hasChangedSince(Service service, Instant failedAt) {
        Instant settledAt = failedAt.plus(LONGEST_ROLLBACK);
        boolean countDiffers = !Objects.equals(service.runningCount(), service.desiredCount());
        return settledAt.isBefore(aws.ecs().now())
                && TaskGroup.primaryOf(service).filter(TaskGroup::isCompleted).isPresent()
                && (countDiffers
                        || service.events().stream()
                                .anyMatch(event -> Times.isAfter(event.createdAt(), settledAt)
                                        && String.valueOf(event.message()).matches(".* has (started|stopped) .*")));
    }

    private Report ofDeletion() {
        return Report.of(ref.name(), Report.Outcome.FAILED, "Service " + ref + " has been deleted.")
                .build();
    }

    /** A deployment that completed long ago is judged from its start only if the service has not converged now. */
    private Report lookAtCurrent(Service service, DeploymentHistory history) {
        Instant now = aws.ecs().now();
        Rollout rollout = CurrentDeployment.rolloutOf(service, now);
        RolloutWatcher.Poll poll = poll(Optional.of(service), WatchState.atStartOf(rollout));
        if (rollout.deploymentWasComplete() && !(poll.verdict() instanceof Verdict.Converged)) {
            Rollout whole = Rollout.of(service, now, null, null).withDeploymentWasComplete(true);
            // One look cannot tell how long such a service has gone without progress.
            RolloutWatcher.Poll fromItsStart = poll(
                    Optional.of(service),
                    WatchState.atStartOf(whole),
                    settingsFor(service).withStall(NEVER));
            poll = fromItsStart.verdict() instanceof Verdict.Converged ? poll : fromItsStart;
        }
        return reportOf(service, poll, () -> history);
    }

    private Report reportOf(Service service, RolloutWatcher.Poll poll, Supplier<DeploymentHistory> history) {
        Rollout rollout = poll.state().gate().rollout();
        Deployment deployment = TaskGroup.allOf(service).stream()
                .filter(group -> rollout.deploymentId() == null
                        ? group.primary()
                        : group.id().equals(rollout.deploymentId()))
                .findFirst()
                .map(Deployment::of)
                .orElse(new Deployment(
                        Optional.ofNullable(rollout.deploymentId()),
                        rollout.taskDefinition(),
                        rollout.beganAt(),
                        Optional.empty()));
        Verdict verdict = poll.verdict();
        if (verdict instanceof Verdict.ServiceDeleted) {
            return ofDeletion();
        } else if (verdict instanceof Verdict.Converged) {
            String message = service.runningCount() + " of "
                    + Text.count(Services.orZero(service.desiredCount()), "task") + " running.";
            return Report.of(ref.name(), Report.Outcome.CONVERGED, message)
                    .deployment(deployment.describe())
                    .build();
        }
        Report.Outcome outcome = isFinal(verdict) ? Report.Outcome.FAILED : Report.Outcome.WAITING;
        Optional<Verdict.Failed> failure =
                verdict instanceof Verdict.Failed failed ? Optional.of(failed) : likeliestFailure(service, poll);
        Report.ReportBuilder report = failure.map(failed -> new FailureDetails(aws, history.get(), options.logLines())
                        .of(ref.name(), failed, deployment, Optional.empty()))
                .orElseGet(() ->
                        Report.of(ref.name(), outcome, VerdictText.of(verdict)).deployment(deployment.describe()));
        if (failure.isPresent() && !(verdict instanceof Verdict.Failed)) {
            report.moreEvidence(
                    (outcome == Report.Outcome.WAITING ? "No verdict yet: " : "") + VerdictText.of(verdict));
        }
        return report.outcome(outcome).build();
    }

    /** Whether no later poll could change the verdict. */
    public static boolean isFinal(Verdict verdict) {
        return !(verdict instanceof Verdict.Waiting
                || verdict instanceof Verdict.Soaking
                || verdict instanceof Verdict.NotShown);
    }

    private Optional<Verdict.Failed> likeliestFailure(Service service, RolloutWatcher.Poll poll) {
        RolloutState state = poll.state().gate();
        return poll.snapshot()
                .flatMap(snapshot -> Gate.likeliestFailure(snapshot, state, settingsFor(service))
                        .map(failed -> failed.explainedBy(snapshot.check()
                                .or(() -> new LiveChecks(aws)
                                        .explain(
                                                failed.diagnosis().orElseThrow().finding(),
                                                snapshot,
                                                state.rollout().deploymentId())))));
    }

    private Report ofFailure(Service service, DeploymentHistory history, DeploymentHistory.Failure failure) {
        EndedDeployment.Explained ended = new EndedDeployment(aws, ref, service, settingsFor(service)).explain(failure);
        Report.ReportBuilder report = new FailureDetails(aws, history, options.logLines())
                .of(ref.name(), ended.failed(), ended.deployment(), ended.forgottenTask());
        if (ended.tasksAreForgotten()) {
            report.note(
                    "ECS has already forgotten this deployment's stopped tasks, which it keeps for about an hour. This rests on its events and logs.");
            if (ended.failed().cause() == Cause.CIRCUIT_BREAKER
                    || ended.failed().cause() == Cause.ROLLED_BACK) {
                report.fix("Look at the containers' logs from that time, or deploy again under 'steady watch'.");
            }
        }
        TaskGroup.primaryOf(service)
                .filter(primary ->
                        Services.isActive(service) && !failure.deployment().id().equals(Optional.of(primary.id())))
                .ifPresent(primary -> report.note("The deployment ended at "
                        + failure.ending().at().truncatedTo(ChronoUnit.SECONDS) + ". The service is now on "
                        + Arns.nameOf(String.valueOf(primary.taskDefinition())) + ", with " + primary.running() + " of "
                        + Text.count(Services.orZero(service.desiredCount()), "task") + " running."));
        return report.outcome(Report.Outcome.FAILED).build();
    }

    private RolloutWatcher.Poll poll(Optional<Service> service, WatchState state, ConvergenceSettings settings) {
        LookUps lookUps =
                new LookUps(aws, () -> stackActivity(service.orElseThrow().serviceArn()));
        return new RolloutWatcher(aws.ecs(), ref, settings, aws::log, Optional.of(lookUps)).poll(service, state);
    }

    private Optional<StackActivity> stackActivity(String serviceArn) {
        Stacks stacks = new Stacks(aws);
        stackId = stackId.or(() -> stacks.holding(serviceArn));
        return stackId.flatMap(id -> new StackActivities(stacks).aroundService(id, serviceArn));
    }

    private ConvergenceSettings settingsFor(Service service) {
        return CurrentDeployment.settingsFor(service, options.settings());
    }
}
