package steady.ecs.service.stored;

import steady.ecs.provider.handler.CallbackTimer;
import steady.ecs.provider.handler.CreateAttempts;

/** What a create stores between invocations. */
public final class CreateFacts extends CreateAttempts {
    /** How long the create has waited for an earlier service of the same name to drain. */
    public CallbackTimer nameBusy = new CallbackTimer();

    /** How long ECS has refused the name, which it can do for a while after that drain. */
    public CallbackTimer nameRefused = new CallbackTimer();

    /** How long preflight has been looking again at what it could not find. */
    public CallbackTimer preflight = new CallbackTimer();

    public PreDeployFacts preDeploy;

    /** The service as it was, with no tasks, when the pre-deploy task had succeeded. */
    public Baseline baseline;

    /** How long the tags that follow the pre-deploy task have been retried. */
    public CallbackTimer recording = new CallbackTimer();

    public WatchFacts watch;
}
