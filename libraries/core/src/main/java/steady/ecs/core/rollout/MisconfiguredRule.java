package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.LoadBalancer;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Times;

/** ECS says that it lacks the service's target group or role, and neither that nor anything else has changed for the grace. */
final class MisconfiguredRule implements Rule {
    @Override
    public Optional<Verdict> apply(RolloutView view, RolloutState state) {
        if (view.pending() > 0 || state.progress().draining()) {
            return Optional.empty();
        }
        return view.events()
                .standing(Cause.Kind.MISCONFIGURED)
                .filter(event -> !isAboutAFormerTargetGroup(event, view))
                .flatMap(event -> {
                    Instant since = Times.latest(event.at(), state.progress().lastProgressAt());
                    return view.hasPassed(since.plus(view.settings().grace()).plus(state.startUpAllowance(view)))
                            ? Optional.of(Verdict.Failed.of(new Reason.Blocked(view.since(since)), event, view, state))
                            : Optional.empty();
                });
    }

    /** An update that replaces a deleted target group is sound, whatever ECS says about the old tasks. */
    private static boolean isAboutAFormerTargetGroup(Finding event, RolloutView view) {
        return event.quote().contains(":targetgroup/")
                && !view.others().isEmpty()
                && view.service().loadBalancers().stream()
                        .map(LoadBalancer::targetGroupArn)
                        .noneMatch(arn -> arn != null && event.quote().contains(arn));
    }
}
