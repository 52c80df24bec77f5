package steady.ecs.core.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.DeploymentControllerType;
import software.amazon.awssdk.services.ecs.model.Service;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.OptionalReads;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Gate;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.RolloutState;
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.core.rollout.Verdict;

/** Polls a rollout: reads a snapshot and gives it to the gate. The caller waits between polls and keeps the state. */
@RequiredArgsConstructor
public final class RolloutWatcher {
    /** ECS shows a deleted service as INACTIVE, so one that no read has shown is far more likely late than deleted. */
    private static final Duration LONGEST_UNSEEN = Duration.ofMinutes(15);

    private final EcsReader ecs;
    private final ServiceRef ref;
    private final ConvergenceSettings settings;
    private final Consumer<String> log;
    private final Optional<LookUps> lookUps;

    /** A watcher that reads only ECS. */
    public RolloutWatcher(EcsReader ecs, ServiceRef ref, ConvergenceSettings settings, Consumer<String> log) {
        this(ecs, ref, settings, log, Optional.empty());
    }

    /**
     * The result of one poll.
     *
     * @param shouldPollAgain set for a verdict that lacks evidence which another poll may find
     * @param snapshot what the gate was given, if it was asked
     */
    public record Poll(Verdict verdict, WatchState state, boolean shouldPollAgain, Optional<Snapshot> snapshot) {}

    /** Fails with an AwsError only if the service itself cannot be read. */
    public Poll poll(WatchState state) {
        return poll(ecs.service(ref), state);
    }

    /** For a caller that has just read the service itself. */
    public Poll poll(Optional<Service> service, WatchState state) {
        Poll poll = absence(service, state.gate())
                .or(() ->
                        withoutWatchingTasks(service.orElseThrow(), state.gate().rollout()))
                .map(verdict -> new Poll(verdict, state, false, Optional.empty()))
                .orElseGet(() -> judge(service.orElseThrow(), state));
        if (!(poll.verdict() instanceof Verdict.NotShown)) {
            return poll;
        }
        WatchState unshown = poll.state().withGate(poll.state().gate().notShownAt(ecs.now()));
        return new Poll(poll.verdict(), unshown, poll.shouldPollAgain(), poll.snapshot());
    }

    /** The verdict if the read does not show our service as ACTIVE. */
    private Optional<Verdict> absence(Optional<Service> service, RolloutState state) {
        Rollout rollout = state.rollout();
        // A name that is used again gets the same ARN, so only the time of creation tells two such services apart.
        int createdVersusOurs = service.map(Service::createdAt)
                .filter(created -> rollout.serviceCreatedAt() != null)
                .map(created -> created.compareTo(rollout.serviceCreatedAt()))
                .orElse(0);
        if (createdVersusOurs > 0) {
            return Optional.of(new Verdict.ServiceDeleted(ref, true));
        }
        if (service.isEmpty() || createdVersusOurs < 0) {
            return Optional.of(missing(state));
        }
        return Services.isActive(service.get())
                ? Optional.empty()
                : Optional.of(new Verdict.ServiceDeleted(ref, false));
    }

    private Verdict missing(RolloutState state) {
        Duration waited = waitedFor(state.rollout());
        if (state.progress().wasShown()) {
            return readMayBeStale(state.rollout()) ? Verdict.NotShown.SERVICE : new Verdict.ServiceDeleted(ref, false);
        }
        return waited.compareTo(LONGEST_UNSEEN) < 0 ? Verdict.NotShown.SERVICE : new Verdict.NeverShown(ref, waited);
    }

    /** The verdict if WaitFor is ACCEPTED, or an external controller runs the tasks. A read must still show our write. */
    private Optional<Verdict> withoutWatchingTasks(Service service, Rollout rollout) {
        boolean isExternal =
                Services.controllerOf(service) == DeploymentControllerType.EXTERNAL && Services.usesTaskSets(service);
        if (!isExternal && settings.waitFor() != ConvergenceSettings.WaitFor.ACCEPTED) {
            return Optional.empty();
        }
        boolean isStale = !rollout.isShownBy(service) && readMayBeStale(rollout);
        return Optional.of(isStale ? Verdict.NotShown.DEPLOYMENT : new Verdict.Converged());
    }

    private boolean readMayBeStale(Rollout rollout) {
        return waitedFor(rollout).compareTo(Consistency.AFTER_WRITE) < 0;
    }

    private Duration waitedFor(Rollout rollout) {
        return Duration.between(rollout.beganAt(), ecs.now());
    }

    private Poll judge(Service service, WatchState before) {
        OptionalReads reads = new OptionalReads(log);
        SnapshotReader reader = new SnapshotReader(ecs, reads, ref, before);
        Snapshot snapshot = reader.read(service, settings);
        Gate.Judgement first = Gate.judge(snapshot, before.gate(), settings);
        Optional<LookUps.Found> found =
                lookUps.flatMap(each -> each.after(first, snapshot, before.nextCheckAt(), settings));
        Gate.Judgement judgement = found.map(more -> judgeAgain(more, before.gate(), first.state()))
                .orElse(first);
        boolean missedARead = reads.hadTransientFailure()
                || wasCutShort(snapshot)
                || found.filter(LookUps.Found::stackIsWorthAnotherRead).isPresent();
        return new Poll(
                judgement.verdict(),
                logTasks(snapshot, reader.state())
                        .withGate(judgement.state())
                        .withNextCheckAt(found.map(LookUps.Found::nextCheckAt).orElse(before.nextCheckAt())),
                lacksEvidence(judgement, missedARead),
                Optional.of(found.map(LookUps.Found::snapshot).orElse(snapshot)));
    }

    private Gate.Judgement judgeAgain(LookUps.Found found, RolloutState before, RolloutState judged) {
        RolloutState extended = found.stack()
                .map(stack -> before.extendedFor(
                        stack, judged, settings, found.snapshot().now()))
                .orElse(before);
        return Gate.judge(found.snapshot(), extended, settings);
    }

    /**
     * Task reads can lag the circuit breaker, so another poll may let a failure name a task. A success on tasks from before
     * the rollout can come at the first poll, which may have missed that others like them have crashed.
     */
    private static boolean lacksEvidence(Gate.Judgement judgement, boolean missedARead) {
        if (judgement.verdict() instanceof Verdict.Failed failed) {
            return missedARead || failed.cause() == Cause.CIRCUIT_BREAKER;
        }
        return judgement.verdict() instanceof Verdict.Converged
                && judgement.state().rollout().alreadyRunning() > 0
                && missedARead;
    }

    /** Whether a listing of tasks gave only empty pages, with more to come. */
    private static boolean wasCutShort(Snapshot snapshot) {
        return Stream.of(snapshot.stopped(), snapshot.live())
                .flatMap(Optional::stream)
                .anyMatch(sample -> !sample.complete() && sample.tasks().isEmpty());
    }

    private WatchState logTasks(Snapshot snapshot, WatchState state) {
        Instant since = Objects.requireNonNullElse(
                state.loggedTo(), state.gate().rollout().beganAt());
        String rows = TaskLog.rows(snapshot, since);
        if (rows.isEmpty()) {
            return state;
        }
        log.accept(rows);
        return state.withLoggedTo(snapshot.now());
    }
}
