package steady.ecs.core.rollout;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.LoadBalancer;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.model.Tasks;

/**
 * Where a rollout stands.
 *
 * @param unhealthy how many live tasks are failing a container health check
 * @param drainingFrom present while old tasks drain, with the names of the target groups that they may be in
 * @param blocker why tasks cannot be placed
 * @param lastStop the latest strike
 */
public record Status(
        int running,
        int pending,
        int desired,
        long unhealthy,
        Optional<Pause> pause,
        Optional<List<String>> drainingFrom,
        Optional<Finding> blocker,
        Optional<Finding> lastStop,
        Optional<String> lastEvent,
        boolean stoppedTasksUnread) {

    private static final Pattern TARGET_GROUP = Pattern.compile(":targetgroup/([\\w-]+)/");

    /** ECS is waiting on purpose. Both members are empty if the service deployment API did not say what for. */
    public record Pause(Optional<String> hook, Optional<String> stage) {}

    static Status of(RolloutView view, RolloutState state) {
        return new Status(
                view.running(),
                view.pending(),
                view.desired(),
                view.liveTasks().stream().filter(Tasks::isUnhealthy).count(),
                DeploymentStages.pause(view),
                view.isDraining() ? Optional.of(targetGroupsOf(view.service())) : Optional.empty(),
                state.progress()
                        .blocker(view, state.strikes())
                        .filter(finding -> finding.is(Cause.Kind.PLACEMENT))
                        .map(finding -> BlockedRule.withExactCause(finding, view)),
                Optional.ofNullable(state.strikes().latest()),
                view.events().lastMessage(),
                view.snapshot().stopped().isEmpty());
    }

    /** The service may no longer list the target groups of its old tasks, so its events are searched too. */
    private static List<String> targetGroupsOf(Service service) {
        return Stream.concat(
                        service.events().stream().map(ServiceEvent::message),
                        service.loadBalancers().stream().map(LoadBalancer::targetGroupArn))
                .flatMap(text -> TARGET_GROUP.matcher(String.valueOf(text)).results())
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }
}
