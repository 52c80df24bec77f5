package steady.ecs.service.predeploy;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.StackActivity;

/**
 * Decides whether a pre-deploy task whose command never began is launched again. As in the gate, a fault that heals
 * within the grace fails nothing, so the last attempt is one that was launched after it.
 *
 * @param stack asked only when the grace is over
 */
public record LaunchRetries(ConvergenceSettings settings, Duration timeout, Supplier<Optional<StackActivity>> stack) {
    public boolean allowAnother(Finding finding, Instant firstLaunchAt, Instant launchedAt) {
        Duration tried = Duration.between(firstLaunchAt, launchedAt);
        if (tried.compareTo(graceFor(finding)) < 0 || (!settings.failFast() && tried.compareTo(timeout) < 0)) {
            return true;
        }
        // A placement grace of zero asks for a failure at the first refusal, whatever the stack is doing.
        boolean stackMayMendIt = finding.is(Cause.Kind.PLACEMENT)
                ? !settings.placementGrace().isZero()
                : !finding.is(Cause.Kind.PERMANENT) || finding.cause().isSomethingMissing();
        return stackMayMendIt
                && tried.compareTo(settings.stall()) < 0
                && stack.get()
                        .filter(activity -> activity.wasBusyAt(launchedAt))
                        .isPresent();
    }

    private Duration graceFor(Finding finding) {
        if (finding.is(Cause.Kind.PLACEMENT)) {
            // Managed scaling may take longer than the grace to add an instance.
            return finding.cause().impliesManagedScaling() ? settings.stall() : settings.placementGrace();
        }
        return finding.is(Cause.Kind.PERMANENT) && !finding.isMissingEcrImage() ? Duration.ZERO : settings.grace();
    }
}
