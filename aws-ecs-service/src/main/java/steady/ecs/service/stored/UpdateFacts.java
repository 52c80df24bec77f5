package steady.ecs.service.stored;

import java.util.List;
import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.ReadFreshness;
import steady.ecs.provider.history.LastUpdate;

/** What an update stores between invocations. */
public final class UpdateFacts {
    /** The paths of the changed properties. After the write, the live service no longer shows which they are. */
    public List<String> changed;

    /** Whether the write forces a deployment. If this is null, the two templates decide. */
    public Boolean forced;

    /** Whether the service's deployment is watched even if the write starts none, since an earlier update left it. */
    public boolean watchesEarlierUpdate;

    /** Whether the service's create ended before it had any task, so that this update gives it its count. */
    public boolean startsFirstTasks;

    public PreDeploySearch earlierTasks;
    public PreDeployFacts preDeploy;

    public Baseline baseline;
    public Undo undo;
    public LastUpdate lastUpdate;
    public WatchFacts watch;

    /** Why LaunchType cannot change, once ECS has shown that. The update is then undone, and fails with this message. */
    public String launchTypeRefusal;

    public ReadFreshness reads = new ReadFreshness();

    /** How long preflight has been looking again at what it could not find. */
    public CallbackTimer preflight = new CallbackTimer();

    /** How long a look-up in the stack has been retried. */
    public CallbackTimer lookUp = new CallbackTimer();

    /** How long reads have not shown the write. */
    public CallbackTimer unseen = new CallbackTimer();

    /** How long the tags that come before the write have been retried. */
    public CallbackTimer recordingStart = new CallbackTimer();

    /** How long the tags that come last have been retried. */
    public CallbackTimer recordingEnd = new CallbackTimer();
}
