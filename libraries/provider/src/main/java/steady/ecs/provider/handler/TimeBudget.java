package steady.ecs.provider.handler;

import java.time.Duration;
import software.amazon.cloudformation.Action;
import steady.ecs.core.aws.Clients;

/** How long a handler's calls may go on. */
final class TimeBudget {
    /** CloudFormation allows 60 s, and 30 s to read or list. The rest is for Lambda and for the RPDK's last calls. */
    private static final Duration WRITE = Duration.ofSeconds(48);

    private static final Duration READ = Duration.ofSeconds(25);

    /**
     * There is always room for one call, since an invocation that makes none is certain to fail.
     *
     * @param spent how long CloudFormation has been waiting already
     */
    static Duration of(Action action, Duration spent) {
        Duration left = (hasCallbacks(action) ? WRITE : READ).minus(spent);
        return left.compareTo(Clients.CALL_TIMEOUT) < 0 ? Clients.CALL_TIMEOUT : left;
    }

    /** An action with callbacks waits by returning IN_PROGRESS. Only the others may sleep. */
    static boolean hasCallbacks(Action action) {
        return action != Action.READ && action != Action.LIST;
    }
}
