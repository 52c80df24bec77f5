package steady.ecs.core.rollout;

import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.StoppedTask;

/**
 * A task could not start for a cause that every task will meet, and no task of the rollout has run. An image that ECR lacks
 * is only a strike, since it may be a replica that has yet to arrive.
 */
final class PermanentCauseRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        if (state.strikes().anyTaskRan()) {
            return Optional.empty();
        }
        Stream<Finding> events = view.ownsLaunchEvents() ? view.events().failedLaunches() : Stream.empty();
        return Stream.concat(view.stoppedTasks().stream().map(StoppedTask::finding), events)
                .filter(finding -> finding.is(Cause.Kind.PERMANENT) && !finding.isMissingEcrImage())
                .findFirst()
                .map(finding -> Verdict.Failed.of(new Reason.PermanentCause(), finding, view, state));
    }
}
