package steady.ecs.core.check.rules;

import lombok.Getter;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.diagnosis.Cause;

/** The rules of target groups and load balancers. */
@Getter
public enum LoadBalancerRule implements CheckRule {
    // spotless:off
    WRONG_TARGET_TYPE("wrong-target-type", Effect.REFUSED,
            "The target type is `ip` for the `awsvpc` network mode, and `instance` for the others.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task-networking-awsvpc.html"),
    TARGET_GROUP_NOT_ASSOCIATED(Cause.TARGET_GROUP_NOT_ASSOCIATED.code(), Effect.REFUSED,
            "A listener or rule forwards to the target group, and the service waits for it through `DependsOn` or a reference. Not waiting is a warning if the load balancer already exists, or if the service waits for something slower, such as a database.",
            "https://github.com/aws/aws-cdk/issues/1160"),
    WRONG_VPC(Cause.TARGET_GROUP_IN_OTHER_VPC.code(), Effect.TASKS_FAIL,
            "The target group is in the tasks' VPC.",
            "https://github.com/aws/containers-roadmap/issues/1107"),
    ZONE_NOT_ENABLED(Cause.ZONE_NOT_ENABLED.code(), Effect.TASKS_FAIL,
            "The load balancer has a subnet in each zone of the tasks or their instances.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/troubleshoot-service-load-balancers.html"),
    TARGET_UNHEALTHY(Cause.TARGET_UNHEALTHY.code(), Effect.TASKS_FAIL,
            "Security groups and network ACLs let the health check from the load balancer to the task, or to its instance outside the `awsvpc` network mode.",
            "https://docs.aws.amazon.com/elasticloadbalancing/latest/application/load-balancer-troubleshooting.html"),
    HEALTH_PORT_UNMAPPED(Cause.HEALTH_PORT_UNMAPPED.code(), Effect.TASKS_FAIL,
            "A fixed `HealthCheckPort` is a port that the task maps, which a dynamic host port never is. It is a warning where another task, or a port without a mapping, could answer. It replaces cfn-lint's E3049.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/troubleshoot-service-load-balancers.html"),
    TRAFFIC_PORT_CLOSED("traffic-port-closed", Effect.TASKS_FAIL,
            "Where the health check has a port of its own, the load balancer can reach the traffic port too. This is a warning, since the deployment succeeds.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/troubleshoot-service-load-balancers.html");
    // spotless:on

    // An entry is a record of strings and an enum.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Entry entry;

    LoadBalancerRule(String code, Effect effect, String requirement, String source) {
        this.entry = new Entry(code, effect, requirement, source);
    }
}
