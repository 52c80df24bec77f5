package steady.ecs.service.stored;

import java.util.List;
import java.util.Map;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.ReadFreshness;

/** What a rollback stores between invocations. */
public final class RollbackFacts {
    /** How long the failed update's deployment could not be stopped, for a reason that may pass. */
    public CallbackTimer secondLook = new CallbackTimer();

    /** How long ECS has taken to make the earlier deployment PRIMARY again. */
    public CallbackTimer turning = new CallbackTimer();

    /** The deployment that ECS has been asked to roll back, or is rolling back by itself. */
    public String stopped;

    public ReadFreshness reads = new ReadFreshness();

    /** What the failed update wrote, or null if no tag says. */
    public FailedWrite write;

    /** The changed paths that need no further write: they were restored on their own, or ECS will not take them back. */
    public List<String> settled = List.of();

    /** How long the earlier controller has waited for a deployment to end. */
    public CallbackTimer controller = new CallbackTimer();

    /** How long an empty update has been denied. */
    public CallbackTimer denied = new CallbackTimer();

    /** How long the stack's events have been retried. */
    public CallbackTimer lookUp = new CallbackTimer();

    /** The tags to write last, and how long they have been retried. */
    public Map<String, String> history = Map.of();

    public CallbackTimer recording = new CallbackTimer();

    /** Null unless the failed update may have left a pre-deploy task. */
    public PreDeploySearch preDeployTasks;

    public Undo undo;
    public List<String> changed;
    public Baseline baseline;
    public WatchFacts watch;
}
