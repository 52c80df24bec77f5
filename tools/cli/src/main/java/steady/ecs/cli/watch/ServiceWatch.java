package steady.ecs.cli.watch;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.cli.why.CurrentDeployment;
import steady.ecs.cli.why.Report;
import steady.ecs.cli.why.ServiceExplainer;
import steady.ecs.cli.why.StackExplainer;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.CheckFinding;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.core.rollout.Verdict;
import steady.ecs.core.rollout.VerdictText;
import steady.ecs.core.watch.RolloutWatcher;
import steady.ecs.core.watch.WatchState;

/** Follows one service's current deployment to a verdict, and moves on to a newer one while that may be the one meant. */
final class ServiceWatch {
    /**
     * What a poll is told of the watch as a whole.
     *
     * @param awaitedFrom a deployment that began before this time may be followed by the one that is awaited
     * @param failuresFrom one that failed before this time does not count
     * @param isStarting whether the wait for a deployment to begin is still going on
     * @param withTasks whether to read running tasks and targets, to show them
     */
    record Context(Instant awaitedFrom, Instant failuresFrom, boolean isStarting, boolean withTasks) {}

    private final AwsCalls aws;
    private final ServiceRef ref;
    private final ServiceExplainer explainer;
    private final PreDeployWatch preDeploy;

    /** These two are null until ECS has shown the service. */
    private Service service;

    private Context context;

    /** These two are null until its pre-deploy task is over too. A service may also have no deployment to follow. */
    private TaskGroup followed;

    private WatchState state;

    /** Null until the gate has judged what is followed. */
    private RolloutWatcher.Poll latest;

    /** Since when a verdict has been held back for a second look, or null. */
    private Instant heldSince;

    private Optional<CheckFinding> finding = Optional.empty();
    private Optional<Report> report = Optional.empty();
    private List<Item> items = List.of();

    /** Whether no deployment was under way when it began to follow this one. */
    private boolean wasAtRest;

    private boolean sawTheCountChange;

    ServiceWatch(AwsCalls aws, ServiceRef ref, ServiceExplainer explainer) {
        this.aws = aws;
        this.ref = ref;
        this.explainer = explainer;
        this.preDeploy = new PreDeployWatch(aws, explainer.preDeployTask());
    }

    /** Takes a new read of the service. */
    void poll(Service described, Context next) {
        Service read = CurrentDeployment.forTheGate(described);
        boolean wasBeforeTheRollout = preDeploy.report().isPresent();
        preDeploy.poll(read, next);
        if (preDeploy.report().isPresent()) {
            service = read;
            context = next;
            report = preDeploy.report().filter(its -> its.outcome() == Report.Outcome.FAILED);
            items = new ServiceItems(read, Optional.empty(), aws.ecs().now()).all();
            return;
        }
        boolean isNewer = service != null && (mayBeSuperseded() || next.isStarting()) && showsANewerDeployment(read);
        boolean hasAnotherCount =
                wasAtRest && report.isPresent() && !Objects.equals(read.desiredCount(), service.desiredCount());
        boolean attaches = service == null
                || wasBeforeTheRollout
                || isNewer
                || hasAnotherCount
                || (wasAtRest && !next.failuresFrom().equals(context.failuresFrom()));
        context = next;
        if (!attaches && report.isPresent()) {
            return;
        }
        service = read;
        if (attaches) {
            sawTheCountChange = hasAnotherCount && !isNewer;
            attach();
        }
        if (report.isEmpty()) {
            judge();
        }
        ServiceItems shown = new ServiceItems(
                service,
                Optional.ofNullable(latest).flatMap(RolloutWatcher.Poll::snapshot),
                state.gate().rollout().beganAt());
        if (context.withTasks()) {
            shown.readTasksAndTargets(aws, ref);
        }
        items = shown.all();
    }

    /** Takes a read that lacks the service. ECS shows a deleted one for a while, so at first that is a stale read. */
    void missed() {
        if (report.isEmpty() && service != null && preDeploy.report().isEmpty()) {
            latest = explainer.poll(Optional.empty(), state);
            settle();
        }
    }

    boolean hasBeenShown() {
        return service != null;
    }

    boolean hasVerdict() {
        return report.isPresent();
    }

    boolean hasFailed() {
        return report.filter(known -> known.outcome() == Report.Outcome.FAILED).isPresent();
    }

    /** Whether what it follows is from before the watch, so that the deployment to watch may be still to come. */
    boolean mayBeSuperseded() {
        if (preDeploy.report().isPresent()) {
            return !preDeploy.wasAwaited();
        }
        return service != null && (wasAtRest || followed == null || !followed.isNewerThan(context.awaitedFrom()));
    }

    /** Whether what it follows is taken to be what the user has asked for. */
    boolean followsWhatWasAwaited() {
        return service != null && (sawTheCountChange || preDeploy.wasAwaited() || !mayBeSuperseded());
    }

    /** The verdict, or else where the deployment stands. */
    Report report() {
        return report.or(preDeploy::report)
                .orElseGet(() -> latest == null ? StackExplainer.notShown(ref) : explainer.reportOf(service, latest));
    }

    Item item() {
        Stream<Item> check = finding.stream()
                .map(found -> Item.leaf(Item.Kind.CHECK, "check", "check", found.problem(), Item.Health.BAD));
        return new Item(
                Item.Kind.SERVICE,
                ref.toString(),
                ref.name(),
                report.map(known -> known.outcome().word() + (hasFailed() ? ": " + known.message() : ""))
                        .or(() -> preDeploy.report().map(Report::message))
                        .orElseGet(() -> VerdictText.of(latest == null ? Verdict.NotShown.SERVICE : latest.verdict())),
                hasFailed() ? Item.Health.BAD : hasVerdict() ? Item.Health.GOOD : Item.Health.CHANGING,
                Stream.of(check, preDeploy.item().stream(), items.stream())
                        .flatMap(Function.identity())
                        .toList());
    }

    private void attach() {
        Instant now = aws.ecs().now();
        followed = TaskGroup.primaryOf(service).orElse(null);
        state = WatchState.atStartOf(CurrentDeployment.rolloutOf(service, now));
        latest = null;
        heldSince = null;
        finding = Optional.empty();
        wasAtRest = !CurrentDeployment.isUnderWay(service, now);
        if (!Services.isActive(service)) {
            report = Optional.of(explainer.explain(service));
        } else {
            report = wasAtRest && !sawTheCountChange
                    ? explainer.explainIfFailed(service, context.failuresFrom())
                    : Optional.empty();
        }
    }

    private void judge() {
        // A rollout has no id under CodeDeploy, so after a rollback the gate would judge the old task set as the new.
        if (Services.usesTaskSets(service)
                && followed != null
                && TaskGroup.primaryOf(service)
                        .filter(set -> followed.isNewerThan(set.createdAt()))
                        .isPresent()) {
            heldSince = Objects.requireNonNullElse(heldSince, aws.ecs().now());
            report = Optional.of(rolledBackTaskSet()).filter(any -> hasBeenHeld());
            return;
        }
        latest = explainer.poll(Optional.of(service), state);
        settle();
    }

    /** A verdict that lacks evidence is held back for a minute, as in the handler. */
    private void settle() {
        state = latest.state();
        boolean isFailing = state.gate().causeThatNoTaskGotPast().isPresent();
        finding = latest.snapshot().flatMap(Snapshot::check).or(() -> finding.filter(any -> isFailing));
        heldSince = latest.shouldPollAgain()
                ? Objects.requireNonNullElse(heldSince, aws.ecs().now())
                : null;
        if (ServiceExplainer.isFinal(latest.verdict()) && (heldSince == null || hasBeenHeld())) {
            report = Optional.of(explainer.reportOf(service, latest));
        }
    }

    private boolean hasBeenHeld() {
        return !aws.ecs().now().isBefore(heldSince.plus(Consistency.SECOND_LOOK));
    }

    private Report rolledBackTaskSet() {
        String message = "Task set " + followed.id() + " was given up, and the service is back on an earlier one.";
        return Report.of(ref.name(), Report.Outcome.FAILED, message)
                .cause(Cause.ROLLED_BACK)
                .fix(Cause.ROLLED_BACK.fix())
                .build();
    }

    /** A rollback is no new deployment, even where it is given a new id. */
    private boolean showsANewerDeployment(Service read) {
        return Services.isActive(read)
                && TaskGroup.primaryOf(read)
                        .filter(primary -> followed == null || primary.isNewerThan(followed.createdAt()))
                        .filter(primary -> !DeploymentStages.isRollbackTarget(primary))
                        .isPresent();
    }
}
