package steady.ecs.core.rollout;

import java.time.Duration;
import steady.ecs.core.diagnosis.Finding;

/** Which rule failed a rollout. What went wrong in ECS is the failure's cause, which is a separate thing. */
public sealed interface Reason {
    record EndedByEcs(Finding announcement) implements Reason {}

    /** No rule has failed it. This is only the likeliest cause so far. */
    record Undecided() implements Reason {}

    /** A live check proves the cause of a failed task, and the stack is quiet. */
    record ConfirmedByCheck() implements Reason {}

    /** The task that runs before the rollout has failed, so the rollout never began. */
    record PreDeployTask() implements Reason {}

    record PermanentCause() implements Reason {}

    record NoRoomToRoll() implements Reason {}

    record StrikeLimit() implements Reason {}

    /** The desired count fell to zero while tasks were failing, so no task can show that the revision runs. */
    record ScaledToZero() implements Reason {}

    record FailingRollback(Duration failingFor) implements Reason {}

    record Blocked(Duration waited) implements Reason {}

    record Stalled(Duration idle) implements Reason {}
}
