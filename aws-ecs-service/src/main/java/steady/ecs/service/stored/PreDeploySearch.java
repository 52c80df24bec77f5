package steady.ecs.service.stored;

import java.time.Instant;
import java.util.List;
import steady.ecs.provider.handler.CallbackTimer;

/** What an operation stores while it looks for the pre-deploy tasks that earlier ones have left. */
public final class PreDeploySearch {
    /** Whether a task may have been launched so lately that reads do not show it. */
    public boolean mayBeHidden;

    /** Whether a task whose command had begun was seen to end. No operation launches another after that. */
    public boolean sawTheEnd;

    /** The ids of the tasks that have not been seen to end. No list has a task that is stopping. */
    public List<String> followed = List.of();

    /** When the service was created, if that is known. An older task is an earlier service's. */
    public Instant since;

    public CallbackTimer waited = new CallbackTimer();

    /** How long a call has been retried that the operation can do without. */
    public CallbackTimer optionalWork = new CallbackTimer();
}
