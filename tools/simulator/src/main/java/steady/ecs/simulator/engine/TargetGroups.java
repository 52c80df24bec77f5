package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.refuseIf;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import steady.ecs.simulator.scenario.TargetGroup;
import steady.ecs.simulator.support.Json;

/** The target groups that a caller declared. Any other group fits every service and has the account's delay. */
public final class TargetGroups {
    private final Map<String, TargetGroup> declared = new HashMap<>();
    private Duration defaultDelay = Duration.ofMinutes(5);

    public void put(TargetGroup group) {
        declared.put(group.arn(), group);
    }

    public void setDefaultDelay(Duration delay) {
        defaultDelay = delay;
    }

    /** A task leaves all its load balancers at once, so the slowest decides. */
    Duration deregistrationDelay(ServiceSettings settings) {
        return settings.get("loadBalancers")
                .valueStream()
                .map(balancer -> Optional.ofNullable(declared.get(Json.string(balancer, "targetGroupArn"))))
                .map(group -> group.map(TargetGroup::deregistrationDelay).orElse(defaultDelay))
                .max(Comparator.naturalOrder())
                .orElse(defaultDelay);
    }

    void requireAssociated(ServiceSettings settings) {
        groupsOf(settings).filter(group -> !group.associated()).findFirst().ifPresent(group -> {
            throw EcsMessages.noLoadBalancer(group.arn());
        });
    }

    void requireTargetType(ServiceSettings settings, String networkMode) {
        String needed = networkMode.equals("awsvpc") ? "ip" : "instance";
        groupsOf(settings)
                .forEach(group -> refuseIf(
                        !group.targetType().equals(needed),
                        "The provided target group " + group.arn() + " has target type " + group.targetType()
                                + ", which is incompatible with the " + networkMode
                                + " network mode specified in the task definition."));
    }

    private Stream<TargetGroup> groupsOf(ServiceSettings settings) {
        return Json.textsAt(settings.json(), "loadBalancers.targetGroupArn").stream()
                .map(declared::get)
                .filter(Objects::nonNull);
    }
}
