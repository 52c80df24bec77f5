package steady.ecs.benchmarks.lab;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import lombok.Getter;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.example.ExampleSurroundings;
import steady.ecs.simulator.example.Mistake;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.support.Json;

/** An account with a cluster and one rollout, which is started through Steady or, for a baseline, directly in ECS. */
public final class RolloutFixture implements AutoCloseable {
    public static final String CLUSTER = ExampleSurroundings.CLUSTER;
    public static final String SERVICE = "web";

    // The first two revisions that AccountFixture or ExampleSurroundings registers.
    private static final String PREVIOUS_REVISION = "shop:1";
    private static final String REVISION = "shop:2";

    @Getter
    private final AccountFixture fixture;

    private final RolloutKind kind;

    /** The CreateService request for the service as the rollout leaves it. */
    private final ObjectNode service;

    /** For an update, the service starts in a steady state on the earlier revision. */
    private RolloutFixture(AccountFixture fixture, RolloutKind kind, ObjectNode service) {
        this.fixture = fixture;
        this.kind = kind;
        this.service = service;
        if (kind == RolloutKind.UPDATE) {
            account().call("CreateService", service.deepCopy().put("taskDefinition", PREVIOUS_REVISION));
            account().advance(Duration.ofMinutes(30));
        }
    }

    public static RolloutFixture of(TestEnvironment environment, long seed, RolloutKind kind, int tasks) {
        return of(environment, seed, kind, tasks, false);
    }

    /** A rollout of a plain Fargate service, which is behind a load balancer if it is {@code balanced}. */
    public static RolloutFixture of(
            TestEnvironment environment, long seed, RolloutKind kind, int tasks, boolean balanced) {
        AccountFixture fixture = environment.newAccount(seed);
        fixture.newRevision();
        ObjectNode service = AccountFixture.serviceRequest(CLUSTER, SERVICE, fixture.newRevision(), tasks);
        fixture.createCluster(CLUSTER);
        if (balanced) {
            service.withArray("loadBalancers")
                    .add(RelaxedJson.of("{containerName: 'app', containerPort: 80}")
                            .put("targetGroupArn", ExampleSurroundings.TARGET_GROUP));
        }
        return new RolloutFixture(fixture, kind, service);
    }

    /** A rollout of the example's service, whose surroundings have this mistake. */
    public static RolloutFixture withMistake(
            TestEnvironment environment, long seed, RolloutKind kind, Mistake mistake) {
        AccountFixture fixture = environment.newAccount(seed);
        ExampleSurroundings.setUpWithTwoRevisions(fixture.account());
        RolloutFixture rollout =
                new RolloutFixture(fixture, kind, ExampleSurroundings.serviceRequest(SERVICE, REVISION));
        mistake.make(fixture.account(), SERVICE);
        return rollout;
    }

    /** The task definition that the rollout deploys. */
    public String revision() {
        return REVISION;
    }

    public Account account() {
        return fixture.account();
    }

    /** What CloudFormation sends to Steady to start the rollout. */
    public Request request() {
        String type = ResourceKind.SERVICE.typeName();
        ObjectNode next = Json.capitalised(service);
        if (kind == RolloutKind.CREATE) {
            return fixture.sign(Request.create(type, next));
        }
        next.set("ServiceArn", fixture.service(CLUSTER, SERVICE).get("serviceArn"));
        return fixture.sign(Request.update(type, next.deepCopy().put("TaskDefinition", PREVIOUS_REVISION), next));
    }

    /** Starts the same rollout without Steady, with these further fields in the call. */
    public void deployDirectly(String fields) {
        if (kind == RolloutKind.CREATE) {
            account().call("CreateService", RelaxedJson.with(service, fields));
        } else {
            ObjectNode update = RelaxedJson.of(fields).put("cluster", CLUSTER).put("service", SERVICE);
            account().call("UpdateService", update.put("taskDefinition", REVISION));
        }
    }

    /** The simulator's record of the rollout, which exists once the rollout has begun. */
    public RolloutRecord history() {
        return account().rollouts(SERVICE).get(kind == RolloutKind.CREATE ? 0 : 1);
    }

    @Override
    public void close() {
        fixture.close();
    }
}
