package steady.ecs.simulator.scenario;

import java.time.Duration;
import lombok.With;

/**
 * What ECS learns about a target group from Elastic Load Balancing. See {@code Account.putTargetGroup}.
 *
 * @param targetType as Elastic Load Balancing spells it: {@code instance}, {@code ip}, {@code lambda} or {@code alb}
 * @param associated whether a listener or rule of a load balancer forwards to the group
 */
public record TargetGroup(
        String arn,
        String targetType,
        @With Duration deregistrationDelay,
        @With boolean associated) {
    public TargetGroup {
        if (deregistrationDelay.isNegative()) {
            throw new IllegalArgumentException("The deregistration delay of " + arn + " is negative");
        }
    }

    /** A group behind a load balancer, with the default deregistration delay of 300 s. */
    public static TargetGroup of(String arn, String targetType) {
        return new TargetGroup(arn, targetType, Duration.ofMinutes(5), true);
    }
}
