package steady.ecs.core.check.iam;

import java.util.Optional;
import steady.ecs.core.check.fact.Answer;
import steady.ecs.core.check.fact.Place;

/**
 * Whether IAM allows a request.
 *
 * @param refusal present if the answer is no. It is also present with an unknown answer if the role is not granted the
 *     request, and only the unseen policy of the resource could grant it.
 */
public record Decision(Answer isAllowed, Optional<Refusal> refusal) {
    /** The place is the thing to fix. */
    public record Refusal(Reason reason, Place place) {}

    public enum Reason {
        /** A statement denies it. */
        DENIED,
        /** None of the role's policies allows it. */
        NOT_GRANTED,
        OUTSIDE_BOUNDARY,
        /** The resource's own policy has to allow it, and does not. */
        NOT_IN_RESOURCE_POLICY
    }

    public static Decision refused(Reason reason, Place place) {
        return new Decision(Answer.NO, Optional.of(new Refusal(reason, place)));
    }

    /** For an answer that is yes or unknown. */
    public static Decision notRefused(Answer isAllowed) {
        return new Decision(isAllowed, Optional.empty());
    }
}
