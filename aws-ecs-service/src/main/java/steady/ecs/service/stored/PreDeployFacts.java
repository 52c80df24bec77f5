package steady.ecs.service.stored;

import java.time.Instant;
import steady.ecs.provider.handler.CallbackTimer;

/** What a create or an update stores about its pre-deploy task. */
public final class PreDeployFacts {
    /** The value of the variable that marks the run. With the attempt's number it is RunTask's client token. */
    public String run;

    public int attempt;

    /** A service that was created later than this is someone else's. */
    public Instant beganAt;

    /** The latest time at which the attempt's token is known to have launched nothing. */
    public Instant unusedAt;

    /** Whether a call with that token got no clear answer. */
    public boolean mayHaveLaunched;

    /** The id of the attempt's task, once ECS has given it. */
    public String task;

    /** How many tasks have been launched in all. */
    public int tasks;

    /** The container whose exit code decides. */
    public String container;

    /** When the task started. A stale read may show it as pending again. */
    public Instant startedAt;

    /** How long reads have not shown the task or, before that, its task definition. */
    public CallbackTimer unseen = new CallbackTimer();

    /** How long the task has taken to stop since its time ran out. */
    public CallbackTimer stopping = new CallbackTimer();

    /** How long a tag or an optional read has been retried. */
    public CallbackTimer optionalWork = new CallbackTimer();

    public static PreDeployFacts begin(String run, Instant now) {
        PreDeployFacts facts = new PreDeployFacts();
        facts.run = run;
        // ECS's clock has whole seconds, so the moment is rounded up.
        facts.beganAt = now.plusSeconds(1);
        facts.unusedAt = now;
        return facts;
    }

    public String clientToken() {
        return run + "-" + attempt;
    }

    public void launched(String taskId) {
        task = taskId;
        tasks++;
        mayHaveLaunched = true;
        unseen = new CallbackTimer();
        optionalWork = new CallbackTimer();
    }

    /** Notes that no command has begun so far. ECS answers a token that it has accepted with its first result from then on. */
    public void nothingBegan(boolean tokenWasAccepted, Instant now) {
        attempt += tokenWasAccepted ? 1 : 0;
        unusedAt = now;
        mayHaveLaunched = false;
        task = null;
        unseen = new CallbackTimer();
        optionalWork = new CallbackTimer();
    }
}
