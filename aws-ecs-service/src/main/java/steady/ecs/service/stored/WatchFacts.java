package steady.ecs.service.stored;

import java.time.Instant;
import java.util.Optional;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.watch.WatchState;
import steady.ecs.provider.handler.CallbackTimer;

/** What the WATCH step stores: a {@link WatchState} under format 1's names, and a timer of its own. */
public final class WatchFacts {
    private StoredMemory memory;
    private String recordArn;
    private String stoppedCursor;
    private Instant loggedTo;
    private Instant nextCheckAt;

    /** How long the present verdict has been held back for evidence that a poll lacked. */
    public CallbackTimer seekingCause = new CallbackTimer();

    public static WatchFacts atStartOf(Rollout rollout) {
        WatchFacts facts = new WatchFacts();
        facts.store(WatchState.atStartOf(rollout));
        return facts;
    }

    public void store(WatchState state) {
        memory = StoredMemory.of(state.gate());
        recordArn = state.serviceDeploymentArn();
        stoppedCursor = state.stoppedTasksToken();
        loggedTo = state.loggedTo();
        nextCheckAt = state.nextCheckAt();
    }

    /** Empty if the context lacks a part that the gate cannot do without. */
    public Optional<WatchState> toState() {
        return Optional.ofNullable(memory)
                .flatMap(StoredMemory::toState)
                .map(gate -> new WatchState(gate, recordArn, stoppedCursor, loggedTo, nextCheckAt));
    }
}
