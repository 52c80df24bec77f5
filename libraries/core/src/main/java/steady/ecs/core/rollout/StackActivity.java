package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import steady.ecs.core.model.Times;

/**
 * What else is going on in a service's root stack and the stacks nested in it.
 *
 * @param beingMade a resource in progress that is no ECS service, by its logical id
 * @param lastMadeAt when such a resource was last completed, or null
 * @param otherServices the physical ids of the other ECS services in progress. One that has none yet is empty text
 * @param lastServiceMadeAt when another ECS service was last completed, or null
 */
public record StackActivity(
        Optional<String> beingMade, Instant lastMadeAt, List<String> otherServices, Instant lastServiceMadeAt) {
    /** Covers the gap between one resource and the next, and the time that a new route or policy takes to work. */
    static final Duration SETTLING_TIME = Duration.ofMinutes(1);

    /** Whether something that the stack makes may not have been ready at this time. */
    public boolean wasBusyAt(Instant time) {
        return beingMade.isPresent()
                || (lastMadeAt != null && lastMadeAt.plus(SETTLING_TIME).isAfter(time));
    }

    /** From when the stack counts as quiet, if nothing more is begun. */
    public Instant quietAt() {
        Instant last = Times.latest(lastMadeAt, lastServiceMadeAt);
        return last == null ? Instant.MIN : last.plus(SETTLING_TIME);
    }
}
