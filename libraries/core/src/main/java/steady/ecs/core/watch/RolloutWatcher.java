package steady.ecs.core.watch;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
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
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.core.rollout.Verdict;

/** Polls a rollout: reads a snapshot and gives it to the gate. The caller waits between polls and keeps the state. */
@RequiredArgsConstructor
public final class RolloutWatcher {
    private final EcsReader ecs;
    private final ServiceRef ref;
    private final ConvergenceSettings settings;
    private final Consumer<String> log;

    /** The result of one poll. The flag is set for a failure that another poll may explain better. */
    public record Poll(Verdict verdict, WatchState state, boolean shouldPollAgainForCause) {}

    /** Fails with an AwsError only if the service itself cannot be read. */
    public Poll poll(WatchState state) {
        if (settings.waitFor() == ConvergenceSettings.WaitFor.ACCEPTED) {
            return new Poll(new Verdict.Converged(), state, false);
        }
        Optional<Service> service = ecs.service(ref);
        return verdictOnTheService(service, state.gate().rollout())
                .map(verdict -> new Poll(verdict, state, false))
                .orElseGet(() -> judge(service.orElseThrow(), state));
    }

    /** The verdict if there is no rollout to judge: the service is missing, or an external controller runs its tasks. */
    private Optional<Verdict> verdictOnTheService(Optional<Service> service, Rollout rollout) {
        // A name that is used again gets the same ARN, so only the time of creation tells two such services apart.
        int createdVersusOurs = service.map(Service::createdAt)
                .filter(created -> rollout.serviceCreatedAt() != null)
                .map(created -> created.compareTo(rollout.serviceCreatedAt()))
                .orElse(0);
        if (createdVersusOurs > 0) {
            return Optional.of(new Verdict.ServiceDeleted(ref, true));
        }
        if (service.isEmpty() || createdVersusOurs < 0) {
            boolean mayBeStale = ecs.now().isBefore(rollout.beganAt().plus(Consistency.AFTER_WRITE));
            return Optional.of(mayBeStale ? Verdict.NotShown.SERVICE : new Verdict.ServiceDeleted(ref, false));
        }
        if (!Services.isActive(service.get())) {
            return Optional.of(new Verdict.ServiceDeleted(ref, false));
        }
        boolean isExternal = Services.controllerOf(service.get()) == DeploymentControllerType.EXTERNAL;
        return isExternal ? Optional.of(new Verdict.Converged()) : Optional.empty();
    }

    private Poll judge(Service service, WatchState before) {
        OptionalReads reads = new OptionalReads(log);
        SnapshotReader reader = new SnapshotReader(ecs, reads, ref, before);
        Snapshot snapshot = reader.read(service, settings);
        Gate.Judgement judgement = Gate.judge(snapshot, before.gate(), settings);
        // Task reads can lag the circuit breaker. Another poll may let the message name a task.
        boolean pollAgain = judgement.verdict() instanceof Verdict.Failed failed
                && (reads.hadTransientFailure() || failed.cause() == Cause.CIRCUIT_BREAKER);
        return new Poll(judgement.verdict(), logTasks(snapshot, reader.state()).withGate(judgement.state()), pollAgain);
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
