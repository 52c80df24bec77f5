package steady.ecs.core.diagnosis;

import lombok.With;

/**
 * What a live check has found wrong around a service, in words that name the route table, rule or policy.
 *
 * @param isProved false if something that was not read may still let tasks through
 */
public record CheckFinding(
        Cause cause, String problem, String fix, @With boolean isProved) {
    /** Whether tasks would fail in this way because of it. */
    public boolean explains(Finding failure) {
        return cause.shownAs() == failure.cause();
    }
}
