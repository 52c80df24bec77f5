package steady.ecs.core.rollout;

import java.util.List;
import java.util.Optional;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Tasks;

/**
 * Where a rollout stands.
 *
 * @param unhealthy how many live tasks are failing a container health check
 * @param protectedTasks how many old tasks are protected from scale-in
 * @param drainingFrom present while old tasks drain, with the names of the target groups that they may be in
 * @param blocker why tasks cannot be placed
 * @param delay what else holds the rollout up, by ECS's events or a pending task's containers
 * @param lastStop the latest strike
 * @param stackIsMaking the resource for which the grace is extended
 */
public record Status(
        int running,
        int pending,
        int desired,
        long unhealthy,
        Optional<Pause> pause,
        int protectedTasks,
        Optional<List<String>> drainingFrom,
        Optional<Finding> blocker,
        Optional<Finding> delay,
        Optional<Finding> lastStop,
        Optional<MainCause> mainCause,
        Optional<String> lastEvent,
        boolean stoppedTasksUnread,
        Optional<String> stackIsMaking) {

    static final Status NOT_BEGUN = new Status(
            0,
            0,
            0,
            0,
            Optional.empty(),
            0,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            false,
            Optional.empty());

    /** ECS is waiting on purpose. Both members are empty if the service deployment API did not say what for. */
    public record Pause(Optional<String> hook, Optional<String> stage) {}

    /** The latest strike of the cause that most tasks have failed of, and how many have. */
    public record MainCause(Finding finding, int strikes) {}

    static Status of(RolloutView view, RolloutState state) {
        Strikes strikes = state.strikes();
        int protectedTasks = state.progress().protectedTasks(view);
        return new Status(
                view.running(),
                view.pending(),
                view.desired(),
                view.liveTasks().stream().filter(Tasks::isUnhealthy).count(),
                DeploymentStages.pause(view),
                protectedTasks,
                view.isDraining() && protectedTasks == 0
                        ? Optional.of(view.events()
                                .drainingTargetGroups(view.service().loadBalancers()))
                        : Optional.empty(),
                state.progress()
                        .blocker(view, strikes)
                        .filter(finding -> finding.is(Cause.Kind.PLACEMENT))
                        .map(finding -> BlockedRule.withExactCause(finding, view)),
                LikeliestCause.ofDelay(view),
                Optional.ofNullable(strikes.latest()),
                strikes.mainCause().map(finding -> new MainCause(finding, strikes.countLike(finding))),
                view.events().lastMessage(),
                view.snapshot().stopped().isEmpty(),
                Optional.ofNullable(state.extension().beingMade())
                        .filter(name -> state.extension().excuses(view.now())));
    }
}
