package steady.ecs.core.rollout;

import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.RollingLimits;
import steady.ecs.core.model.Services;

/**
 * ECS says that it can neither start a task nor stop one. It also says so while it only waits for a task to stop, so the
 * service's percentages must show the same.
 */
final class NoRoomToRollRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        DeploymentConfiguration settings = view.service().deploymentConfiguration();
        boolean tasksAreMoving = view.pending() > 0 || state.progress().draining();
        if (settings == null
                || view.isDaemon()
                || tasksAreMoving
                || !view.oldTasks().remain()) {
            return Optional.empty();
        }
        int maximum = Objects.requireNonNullElse(settings.maximumPercent(), 200);
        RollingLimits limits =
                new RollingLimits(Services.orZero(settings.minimumHealthyPercent()), maximum, view.desired());
        return view.events()
                .latest(event -> event.cause() == Cause.NO_ROOM_TO_ROLL && limits.leaveNoRoom())
                .map(event -> Finding.ofEvent(Cause.NO_ROOM_TO_ROLL, limits.describe(), view.now()))
                .map(finding -> Verdict.Failed.of(new Reason.NoRoomToRoll(), finding, view, state));
    }
}
