package steady.ecs.service.stored;

import steady.ecs.provider.handler.CallbackTimer;

/** What a create stores between invocations. */
public final class CreateFacts {
    /** How long the create has waited for an earlier service of the same name to drain. */
    public CallbackTimer nameBusy = new CallbackTimer();

    /** How long ECS has refused the name, which it can do for a while after that drain. */
    public CallbackTimer nameRefused = new CallbackTimer();

    /** Whether CreateService has been sent. Even if ECS refused it, a second delivery of that invocation may have succeeded. */
    public boolean sent;

    /** Whether a create with Steady's own tags has been denied. */
    public boolean tagsRefused;

    public WatchFacts watch;
}
