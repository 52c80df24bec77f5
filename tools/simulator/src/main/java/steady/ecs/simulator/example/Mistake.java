package steady.ecs.simulator.example;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.scenario.ServiceSelector;
import steady.ecs.simulator.scenario.SurroundingsFault;
import steady.ecs.simulator.scenario.SurroundingsFault.Action;
import steady.ecs.simulator.scenario.SurroundingsFault.Destination;
import steady.ecs.simulator.scenario.SurroundingsFault.RoleNotAssumable;
import steady.ecs.simulator.scenario.SurroundingsFault.Targets;

/** A mistake in the {@link ExampleSurroundings}. Reads show it, and it fails tasks as it would on AWS. */
@Getter
@RequiredArgsConstructor
public enum Mistake {
    NO_NAT_ROUTE("no-route-to-secrets", "rtb-private has no route out"),
    NO_PULL_PERMISSION("image-denied", "ecr:GetAuthorizationToken"),
    NO_LOG_PERMISSION("logs-denied", "logs:CreateLogStream"),
    SECRET_NOT_GRANTED("secret-denied", "secretsmanager:GetSecretValue on"),
    KEY_NOT_GRANTED("kms-denied", "kms:Decrypt on"),
    WRONG_TRUST("role-not-assumable", "trust policy of execution role exec"),
    MOUNT_TARGET_CLOSED("efs-mount-failed", "sg-files admits TCP port 2049"),
    TASK_GROUP_CLOSED("target-unhealthy", "sg-tasks admits TCP port 80"),
    ZONES_NOT_ENABLED("zone-not-enabled", "has no subnet in the tasks' Availability Zone");

    /** The code of the cause that a verdict should give. */
    private final String cause;

    /** Words that name the thing to fix, which ECS's own messages lack. */
    private final String expectedInMessage;

    /** Such as {@code no-nat-route}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Makes the mistake, for the tasks that these services of the example's cluster launch from now on. */
    public void make(Account account, String... services) {
        SurroundingsFault fault =
                switch (this) {
                    case NO_NAT_ROUTE ->
                        without(account, "nat-route", SurroundingsFault.timesOut(Destination.SECRETS_MANAGER));
                    case NO_PULL_PERMISSION ->
                        without(account, "policy/pull", SurroundingsFault.denied(Action.GET_AUTHORIZATION_TOKEN));
                    case NO_LOG_PERMISSION ->
                        without(account, "logs-policy", SurroundingsFault.denied(Action.CREATE_LOG_STREAM));
                    case SECRET_NOT_GRANTED ->
                        without(account, "secret-policy", SurroundingsFault.denied(Action.GET_SECRET_VALUE));
                    case KEY_NOT_GRANTED -> without(account, "key-policy", SurroundingsFault.denied(Action.DECRYPT));
                    case MOUNT_TARGET_CLOSED ->
                        without(account, "nfs-rule", SurroundingsFault.timesOut(Destination.EFS));
                    case TASK_GROUP_CLOSED -> without(account, "health-rule", Targets.HEALTH_CHECKS_TIME_OUT);
                    case WRONG_TRUST -> {
                        account.putResource(ExampleSurroundings.role("ecs.amazonaws.com"));
                        yield RoleNotAssumable.EXECUTION_ROLE;
                    }
                    case ZONES_NOT_ENABLED -> {
                        account.putResource(ExampleSurroundings.resource(
                                "EC2::Subnet",
                                "subnet-c",
                                "{VpcId: 'vpc-1', CidrBlock: '10.0.4.0/24', AvailabilityZone: 'us-east-1c'}"));
                        account.putResource(ExampleSurroundings.resource(
                                "ElasticLoadBalancingV2::LoadBalancer",
                                ExampleSurroundings.BALANCER,
                                "{Subnets: ['subnet-c'], SecurityGroups: ['sg-balancer']}"));
                        yield Targets.ZONE_NOT_ENABLED;
                    }
                };
        setFaults(account, List.of(fault), services);
    }

    /** Puts every mistake right. */
    public static void mend(Account account, String... services) {
        ExampleSurroundings.putIn(account);
        setFaults(account, List.of(), services);
    }

    private static void setFaults(Account account, List<SurroundingsFault> faults, String... services) {
        Stream.of(services)
                .forEach(name -> account.setFaults(ServiceSelector.named(ExampleSurroundings.CLUSTER, name), faults));
    }

    private static SurroundingsFault without(Account account, String endOfId, SurroundingsFault fault) {
        account.removeResources(resource -> resource.id().endsWith(endOfId));
        return fault;
    }
}
