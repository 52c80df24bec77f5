package steady.ecs.core.rollout;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import lombok.With;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Times;

/** All that the gate remembers from one poll to the next. */
@With
public record RolloutState(
        Rollout rollout, Strikes strikes, Progress progress, TaskReadLag taskReadLag, GraceExtension extension) {
    public static RolloutState atStartOf(Rollout rollout) {
        return new RolloutState(
                rollout, Strikes.NONE, Progress.atStartOf(rollout), TaskReadLag.UNKNOWN, GraceExtension.NONE);
    }

    /**
     * Records a poll that did not show the rollout. Reads that trail its beginning trail its progress by as much, so the
     * wait for progress starts only once they show it.
     */
    public RolloutState notShownAt(Instant now) {
        return progress.wasShown() ? this : withProgress(progress.withLastProgressAt(now));
    }

    /** The main cause of the failed tasks, unless a task of the rollout has got further than they did. */
    public Optional<Finding> causeThatNoTaskGotPast() {
        return strikes.mainCause()
                .filter(cause -> strikes.areUnanswered() && strikes.lastProofAt() == null)
                .filter(cause -> cause.is(Cause.Kind.CRASH) || !strikes.anyTaskRan());
    }

    /**
     * This state, with the grace extended for what a read of the stack shows.
     *
     * @param judged the state after the poll that the read belongs to, which knows of that poll's failed tasks
     */
    public RolloutState extendedFor(
            StackActivity stack, RolloutState judged, ConvergenceSettings settings, Instant now) {
        Instant failingSince = Objects.requireNonNullElse(
                Times.earliest(judged.strikes.firstLaunchAt(), judged.progress.blockedSince()), rollout.beganAt());
        GraceExtension next = extension.after(stack, failingSince, settings.stall(), now);
        boolean graceEndsLater =
                Times.isAfter(next.end(), Times.latest(extension.end(), failingSince.plus(settings.grace())));
        return withExtension(next)
                .withStrikes(
                        graceEndsLater
                                ? strikes.withSinceProof(strikes.sinceProof().allWithinGrace())
                                : strikes);
    }

    /** Time added to a deadline. New tasks may need the whole health check grace period before old ones make room. */
    Duration startUpAllowance(RolloutView view) {
        boolean newTasksAreStarting = strikes.total() == 0 && view.running() > rollout.alreadyRunning();
        return newTasksAreStarting ? view.healthCheckGrace() : Duration.ZERO;
    }
}
