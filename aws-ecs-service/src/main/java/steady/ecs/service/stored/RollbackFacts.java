package steady.ecs.service.stored;

import java.util.List;
import steady.ecs.provider.handler.CallbackTimer;

/** What a rollback stores between invocations. */
public final class RollbackFacts {
    /** How long reads have shown nothing to undo. */
    public CallbackTimer secondLook = new CallbackTimer();

    /** How long ECS has taken to make the earlier deployment PRIMARY again. */
    public CallbackTimer turning = new CallbackTimer();

    /** The deployment that ECS has been asked to roll back, or is rolling back by itself. */
    public String stopped;

    public Undo undo;
    public List<String> changed;
    public Baseline baseline;
    public WatchFacts watch;
}
