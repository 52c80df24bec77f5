package steady.ecs.core.check.rules;

import lombok.Getter;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.diagnosis.Cause;

/** What a service needs of its cluster's capacity providers and instances. */
@Getter
public enum CapacityRule implements CheckRule {
    // spotless:off
    PROVIDER_NOT_ON_CLUSTER("provider-not-on-cluster", Effect.REFUSED,
            "Each capacity provider in a service's strategy must be one of its cluster's.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_CapacityProviderStrategyItem.html"),
    NO_CAPACITY_CHOSEN(Cause.NO_CAPACITY_CHOSEN.code(), Effect.TASKS_FAIL,
            "A service that sets neither a launch type nor a strategy needs a cluster with a default strategy or with instances.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/service-event-messages.html"),
    NO_INSTANCES(Cause.NO_INSTANCES.code(), Effect.TASKS_FAIL,
            "A service on EC2 needs an instance that registers with its cluster. For that, the instance's user data names the cluster, its role allows the agent's calls, and it can reach ECS.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/launch_container_instance.html"),
    NO_ROOM(Cause.NO_ROOM.code(), Effect.TASKS_FAIL,
            "The instances must have the memory, CPU units, host ports and network interfaces for the desired number of tasks. Part of an instance's memory is never offered to tasks.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/memory-management.html"),
    NO_ROOM_FOR_UPDATE("no-room-for-update", Effect.TASKS_FAIL,
            "If a rolling update may not stop an old task first, the instances need room for one task more than the desired count.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/service-event-messages.html"),
    CONSTRAINT_UNMET(Cause.CONSTRAINT_UNMET.code(), Effect.TASKS_FAIL,
            "A task in awsvpc mode needs an instance in the zone of one of the service's subnets. Under distinctInstance, each task needs an instance of its own.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/container-instance-eni.html");
    // spotless:on

    // An entry is a record of strings and an enum.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Entry entry;

    CapacityRule(String code, Effect effect, String requirement, String source) {
        this.entry = new Entry(code, effect, requirement, source);
    }
}
