package steady.ecs.core.watch;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.core.rollout.Progress;
import steady.ecs.core.rollout.RolloutState;
import steady.ecs.core.rollout.RolloutView;

/** Which further reads the gate's rules need, given the service and its stopped tasks. */
record NeededReads(RolloutView view, RolloutState state) {
    private static final Duration IDLE_AFTER = Duration.ofMinutes(2);

    boolean liveTasks() {
        return view.deployment().isPresent() && (hasFailedTasks() || mayConverge() || tasksAreSlowToStart());
    }

    boolean serviceDeployment() {
        boolean hasEnded = view.deployment()
                .filter(group -> group.primary() && !group.isFailed())
                .isEmpty();
        return state.rollout().deploymentId() != null
                && !state.rollout().deploymentWasComplete()
                && (hasEnded
                        || isIdle()
                        || DeploymentStages.applyTo(view.snapshot().service()));
    }

    boolean capacity() {
        return view.placementFailure().isPresent() || (view.isDaemon() && view.needed() == 0);
    }

    boolean definition() {
        boolean gateChecksHealth = state.rollout().deploymentWasComplete()
                || servingIsEnough()
                || view.deployment().map(TaskGroup::state).isEmpty();
        return state.rollout().taskDefinition() != null
                && (hasFailedTasks()
                        || view.events().failedLaunches().findAny().isPresent()
                        || tasksAreSlowToStart()
                        || (mayConverge() && gateChecksHealth));
    }

    boolean hasFailedTasks() {
        return state.strikes().total() > 0 || state.strikes().longestRunSeconds() > 0 || view.showsAFailedTask();
    }

    private boolean mayConverge() {
        boolean ecsIsDone = view.deployment()
                .filter(group -> group.isCompleted() || group.state() == null)
                .isPresent();
        return view.needed() > 0 && view.hasEnoughRunning() && (ecsIsDone || servingIsEnough() || isIdle());
    }

    private boolean tasksAreSlowToStart() {
        return view.deployment().filter(group -> group.pending() > 0).isPresent() && isIdle();
    }

    private boolean servingIsEnough() {
        return view.settings().waitFor() == ConvergenceSettings.WaitFor.SERVING;
    }

    /** A rollout is idle well before it stalls, so that the stall can be explained. */
    private boolean isIdle() {
        Progress progress = state.progress();
        Duration limit =
                Collections.min(List.of(IDLE_AFTER, view.settings().stall().dividedBy(2)));
        return progress.paused()
                || progress.lastProgressAt()
                        .plus(limit)
                        .isBefore(view.snapshot().now());
    }
}
