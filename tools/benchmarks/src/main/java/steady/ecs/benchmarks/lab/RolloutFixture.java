package steady.ecs.benchmarks.lab;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Locale;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.Account;
import steady.ecs.simulator.cloudformation.Request;
import steady.ecs.simulator.history.RolloutRecord;

/** The cluster prod, and a service to roll out to it: through Steady, or straight through ECS for a baseline. */
public final class RolloutFixture implements AutoCloseable {
    public static final String CLUSTER = "prod";
    public static final String SERVICE = "web";

    /** How the revision under test arrives. */
    public enum Change {
        CREATE,
        UPDATE;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final AccountFixture fixture;
    private final Change change;
    private final int tasks;
    private final String before;
    private final String revision;

    /** For an update, the service starts out steady on an earlier revision. */
    public RolloutFixture(AccountFixture fixture, Change change, int tasks) {
        this.fixture = fixture;
        this.change = change;
        this.tasks = tasks;
        this.before = fixture.newRevision();
        this.revision = fixture.newRevision();
        fixture.createCluster(CLUSTER);
        if (change == Change.UPDATE) {
            account().call("CreateService", AccountFixture.serviceRequest(CLUSTER, SERVICE, before, tasks));
            account().advance(Duration.ofMinutes(30));
        }
    }

    public AccountFixture fixture() {
        return fixture;
    }

    public Account account() {
        return fixture.account();
    }

    /** The task definition that the rollout deploys. */
    public String revision() {
        return revision;
    }

    /** What CloudFormation sends to Steady to start the rollout. */
    public Request request() {
        ObjectNode next =
                AccountFixture.serviceTemplate(CLUSTER, revision, tasks).put("ServiceName", SERVICE);
        if (change == Change.CREATE) {
            return fixture.sign(Request.create(ResourceKind.SERVICE.typeName(), next));
        }
        next.set("ServiceArn", fixture.service(CLUSTER, SERVICE).get("serviceArn"));
        return fixture.sign(
                Request.update(ResourceKind.SERVICE.typeName(), next.deepCopy().put("TaskDefinition", before), next));
    }

    /** Starts the same rollout without Steady, with these further fields in the call. */
    public void deployDirectly(String fields) {
        if (change == Change.CREATE) {
            account()
                    .call(
                            "CreateService",
                            RelaxedJson.with(AccountFixture.serviceRequest(CLUSTER, SERVICE, revision, tasks), fields));
        } else {
            account()
                    .call(
                            "UpdateService",
                            RelaxedJson.of(fields)
                                    .put("cluster", CLUSTER)
                                    .put("service", SERVICE)
                                    .put("taskDefinition", revision));
        }
    }

    /** ECS's record of the rollout, once it has begun. */
    public RolloutRecord rollout() {
        return account().rollouts(SERVICE).get(change == Change.CREATE ? 0 : 1);
    }

    @Override
    public void close() {
        fixture.close();
    }
}
