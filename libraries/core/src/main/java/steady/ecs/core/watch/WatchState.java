package steady.ecs.core.watch;

import java.time.Instant;
import lombok.With;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.RolloutState;

/**
 * What a watcher keeps between polls: the gate's state, and where its reads left off.
 *
 * @param serviceDeploymentArn our deployment in the service deployment API, or null until it has been found
 * @param stoppedTasksToken where to go on listing stopped tasks, so that successive polls sample different ones
 * @param loggedTo the time up to which changes of tasks have been logged, or null
 * @param nextCheckAt when the live checks may be run again, or null
 */
@With
public record WatchState(
        RolloutState gate,
        String serviceDeploymentArn,
        String stoppedTasksToken,
        Instant loggedTo,
        Instant nextCheckAt) {
    public static WatchState atStartOf(Rollout rollout) {
        return new WatchState(RolloutState.atStartOf(rollout), null, null, null, null);
    }
}
