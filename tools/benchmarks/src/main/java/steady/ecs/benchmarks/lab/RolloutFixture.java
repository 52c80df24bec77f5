package steady.ecs.benchmarks.lab;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import lombok.Getter;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.RolloutRecord;
import steady.ecs.simulator.support.Arns;

/** An account with a cluster and one rollout, which is started through Steady or, for a baseline, directly in ECS. */
public final class RolloutFixture implements AutoCloseable {
    public static final String CLUSTER = "prod";
    public static final String SERVICE = "web";

    private static final String TARGET_GROUP = Arns.of("elasticloadbalancing", "targetgroup/web/0123456789abcdef");

    @Getter
    private final AccountFixture fixture;

    private final RolloutKind kind;
    private final int tasks;
    private final boolean balanced;
    private final String previousRevision;

    /** The task definition that the rollout deploys. */
    @Getter
    private final String revision;

    public RolloutFixture(TestEnvironment environment, long seed, RolloutKind kind, int tasks) {
        this(environment, seed, kind, tasks, false);
    }

    /**
     * For an update, the service starts in a steady state on an earlier revision.
     *
     * @param balanced whether the service is behind a load balancer
     */
    public RolloutFixture(TestEnvironment environment, long seed, RolloutKind kind, int tasks, boolean balanced) {
        this.balanced = balanced;
        this.fixture = environment.newAccount(seed);
        this.kind = kind;
        this.tasks = tasks;
        this.previousRevision = fixture.newRevision();
        this.revision = fixture.newRevision();
        fixture.createCluster(CLUSTER);
        if (kind == RolloutKind.UPDATE) {
            account().call("CreateService", createRequest(previousRevision));
            account().advance(Duration.ofMinutes(30));
        }
    }

    public Account account() {
        return fixture.account();
    }

    /** What CloudFormation sends to Steady to start the rollout. */
    public Request request() {
        String type = ResourceKind.SERVICE.typeName();
        ObjectNode next =
                AccountFixture.serviceTemplate(CLUSTER, revision, tasks).put("ServiceName", SERVICE);
        if (balanced) {
            next.withArray("LoadBalancers")
                    .add(RelaxedJson.of("{ContainerName: 'app', ContainerPort: 80}")
                            .put("TargetGroupArn", TARGET_GROUP));
        }
        if (kind == RolloutKind.CREATE) {
            return fixture.sign(Request.create(type, next));
        }
        next.set("ServiceArn", fixture.service(CLUSTER, SERVICE).get("serviceArn"));
        return fixture.sign(Request.update(type, next.deepCopy().put("TaskDefinition", previousRevision), next));
    }

    /** Starts the same rollout without Steady, with these further fields in the call. */
    public void deployDirectly(String fields) {
        if (kind == RolloutKind.CREATE) {
            account().call("CreateService", RelaxedJson.with(createRequest(revision), fields));
        } else {
            ObjectNode update = RelaxedJson.of(fields).put("cluster", CLUSTER).put("service", SERVICE);
            account().call("UpdateService", update.put("taskDefinition", revision));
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

    private ObjectNode createRequest(String taskDefinition) {
        ObjectNode request = AccountFixture.serviceRequest(CLUSTER, SERVICE, taskDefinition, tasks);
        if (balanced) {
            request.withArray("loadBalancers")
                    .add(RelaxedJson.of("{containerName: 'app', containerPort: 80}")
                            .put("targetGroupArn", TARGET_GROUP));
        }
        return request;
    }
}
