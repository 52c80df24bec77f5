package steady.ecs.core.check.rules;

import lombok.Getter;
import steady.ecs.core.check.result.CheckRule;
import steady.ecs.core.diagnosis.Cause;

/** What ECS requires of a service, and of how it fits its task definition. */
@Getter
public enum ServiceRule implements CheckRule {
    // spotless:off
    IMAGE_MALFORMED(Cause.IMAGE_MALFORMED.code(), Effect.TASKS_FAIL,
            "The image of each essential container has the form REGISTRY/REPOSITORY:TAG, with the repository in "
                    + "lower case.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task_cannot_pull_image.html"),
    NOT_IN_TASK_DEFINITION("not-in-task-definition", Effect.REFUSED,
            "Each container, port and port name that a service gives for a load balancer, a service registry, "
                    + "Service Connect or VPC Lattice is in its task definition.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_LoadBalancer.html"),
    NETWORK_MODE_MISMATCH("network-mode-mismatch", Effect.REFUSED,
            "A service has a NetworkConfiguration if its task definition uses the awsvpc network mode, and only "
                    + "then. Only a task on Fargate can be assigned a public address. This replaces cfn-lint's E3052.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/task-networking-awsvpc.html"),
    NO_TASK_ROLE("no-task-role", Effect.REFUSED,
            "A service on Fargate that enables ECS Exec runs a task definition with a task role.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/ecs-exec.html"),
    INVALID_CAPACITY_STRATEGY("invalid-capacity-strategy", Effect.REFUSED,
            "A service has a launch type or a capacity provider strategy, but not both. A strategy names each "
                    + "provider once, has at most one base, and does not mix Fargate with other providers. Of a service's "
                    + "several providers, one has a weight.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_CapacityProviderStrategyItem.html"),
    INVALID_DAEMON("invalid-daemon", Effect.REFUSED,
            "A daemon runs on instances under the ECS deployment controller, with no desired count, placement "
                    + "strategy or volume configuration, and a MaximumPercent of at most 100. This replaces cfn-lint's "
                    + "E3044.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_CreateService.html"),
    NO_ROOM_TO_ROLL(Cause.NO_ROOM_TO_ROLL.code(), Effect.REFUSED,
            "MinimumHealthyPercent and MaximumPercent let a rolling deployment stop a task or add one. ECS "
                    + "refuses a new service in which both are 100. If only rounding leaves no room, the service is created"
                    + " but its updates hang, which is a warning.",
            "https://docs.aws.amazon.com/AmazonECS/latest/developerguide/deployment-type-ecs.html"),
    CONFLICTING_SETTINGS("conflicting-settings", Effect.REFUSED,
            "A service's settings go together: its role, load balancers, platform version, placement rules, "
                    + "Availability Zone rebalancing, deployment controller and deployment strategy.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_CreateService.html"),
    INVALID_PRE_DEPLOY_TASK("invalid-pre-deploy-task", Effect.REFUSED,
            "A service with a PreDeployTask is no daemon, and has the ECS deployment controller. The task's container "
                    + "is an essential one that ECS would not restart, its command and variables fit in RunTask's "
                    + "8,192 characters, and the service has the network and the volumes that it needs.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_RunTask.html"),
    NO_SERVICE_CONNECT_BEFORE_DEPLOY("pre-deploy-without-service-connect", Effect.TASKS_FAIL,
            "A PreDeployTask gets no Service Connect proxy, so the names that Service Connect gives its service do "
                    + "not resolve in it. This is a warning, since its command may use none of them.",
            "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/API_RunTask.html");
    // spotless:on

    // An entry is a record of strings and an enum.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Entry entry;

    ServiceRule(String code, Effect effect, String requirement, String source) {
        this.entry = new Entry(code, effect, requirement, source);
    }
}
