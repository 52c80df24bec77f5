package steady.ecs.core.rollout;

import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.StoppedTask;

/**
 * A task could not start for a cause that every task will meet, and no task of the rollout has run. An image that ECR lacks
 * is only a strike, since it may be a replica that has yet to arrive. So is anything missing while the stack may be making it.
 */
final class PermanentCauseRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        if (state.strikes().anyTaskRan()) {
            return Optional.empty();
        }
        // An event does not say when its task was launched, so it may be from before the stack made what was missing.
        Stream<Finding> events = view.events()
                .failedLaunches()
                .filter(event -> view.ownsLaunchEvents()
                        && !(event.cause().isSomethingMissing()
                                && state.extension().end() != null));
        Stream<Finding> tasks = view.stoppedTasks().stream()
                .filter(task ->
                        !(task.cause().isSomethingMissing() && state.extension().excuses(task.launchedAt())))
                .map(StoppedTask::finding);
        return Stream.concat(tasks, events)
                .filter(finding -> finding.is(Cause.Kind.PERMANENT) && !finding.isMissingEcrImage())
                .findFirst()
                .map(finding -> Verdict.Failed.of(new Reason.PermanentCause(), finding, view, state));
    }
}
