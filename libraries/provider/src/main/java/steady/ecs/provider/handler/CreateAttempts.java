package steady.ecs.provider.handler;

import steady.ecs.core.aws.AwsError;

/** What a create knows of its calls so far. It is stored in the callback context, so its names cannot change. */
public class CreateAttempts {
    /** Whether the create call has been sent. Even if ECS refused it, a second delivery of that invocation may have succeeded. */
    public boolean sent;

    /** Whether ECS has refused every call. After a lost reply or a server fault, the resource may exist. */
    private boolean onlyRefused;

    /** Whether a create with Steady's own tags has been denied. */
    public boolean tagsRefused;

    public void recordFailure(AwsError error) {
        onlyRefused = (onlyRefused || !sent) && !error.mayHaveTakenEffect();
        sent = true;
    }

    public boolean mayHaveCreated() {
        return sent && !onlyRefused;
    }
}
