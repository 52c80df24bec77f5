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

    public WatchFacts watch;
}
