package steady.ecs.benchmarks.soak;

import static steady.ecs.benchmarks.soak.CloudFormationDriver.NEVER;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntPredicate;
import steady.ecs.simulator.engine.EcsMessages;
import steady.ecs.simulator.history.Call;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.ApiException;

/** The ways in which a service's create can go, each followed by a check of the state in ECS. */
final class ServiceCreates {
    static final String NAME = "web";

    private final LifeCycleContext context;
    private final CloudFormationDriver cloudFormation;
    private final String cluster;
    private final RandomChoices random;
    private final RandomRolloutFaults faults;
    private final ServiceChecks checks;
    private final boolean hasPreDeployTask;
    private final PreDeployRuns runs;

    ServiceCreates(
            LifeCycleContext context, CloudFormationDriver cloudFormation, String cluster, boolean hasPreDeployTask) {
        this.context = context;
        this.hasPreDeployTask = hasPreDeployTask;
        this.runs = new PreDeployRuns(context, cluster);
        this.cloudFormation = cloudFormation;
        this.cluster = cluster;
        this.random = context.random();
        this.faults = new RandomRolloutFaults(context);
        this.checks = new ServiceChecks(context.fixture(), cluster);
    }

    void createUnderATakenName() {
        context.begin("Service creates under a stranger's name");
        ForeignResource foreign = foreignService();
        context.pause();
        takeover().createAfter(foreign);
        deleteForeignService();
    }

    void loseTheNameToAStranger() {
        context.begin("Service creates whose name a stranger takes meanwhile");
        // Nobody can take the name while an earlier stranger's service drains.
        context.account().advance(Duration.ofMinutes(3));
        takeover().createBefore(this::foreignService);
        deleteForeignService();
    }

    void failCreate() {
        context.begin("Service creates, doomed and deleted");
        ObjectNode wanted = newTemplate();
        String cause = faults.injectDoomed(wanted);
        runCreate(wanted, NEVER).requireFailure(cause);
        undoCreate();
    }

    void cancelCreate() {
        context.begin("Service creates, cancelled and deleted");
        runCreate(newTemplate(), CloudFormationDriver.after(random.between(1, hasPreDeployTask ? 10 : 4)))
                .requireNoFailure();
        undoCreate();
    }

    /** CloudFormation acts on the reply of the delivery that was refused. */
    void cancelAfterOneDeliveryIsRefusedAndOneAccepted() {
        context.begin("Service creates, refused in one delivery, accepted in another, and cancelled");
        ApiException refusal = EcsMessages.notIdempotent();
        context.account().clearCalls();
        context.account().failNext("CreateService", 1, refusal);
        IntPredicate cancel = callbacks -> {
            boolean refused =
                    context.account().calls().stream().map(Call::outcome).anyMatch(refusal.code()::equals);
            if (refused) {
                context.apiFaults().suspend();
                cloudFormation.deliverAgain();
                context.apiFaults().resume();
            }
            return refused;
        };
        cloudFormation.create(newTemplate(), cancel, checks::exists).requireNoFailure();
        undoCreate();
    }

    ServiceUpdates create() {
        context.begin("Service creates");
        ObjectNode template = newTemplate();
        faults.maybeInjectHealing(template);
        boolean failsFirst = hasPreDeployTask && cloudFormation.limits().failedUpdateIsKnown() && random.percent(10);
        OperationResult result = (failsFirst ? failAndMend(template) : runCreate(template, NEVER)).requireSuccess();
        ObjectNode identified =
                template.deepCopy().put("ServiceArn", result.identifier().orElse(""));
        checks.requireTemplate(identified);
        return new ServiceUpdates(context, cloudFormation, checks, runs, identified);
    }

    /** With rollback disabled the service stays, with no tasks, and the next operation is an update. */
    private OperationResult failAndMend(ObjectNode template) {
        context.begin("Service creates whose pre-deploy task fails, mended by an update");
        String cause = faults.injectIntoPreDeployTask(template);
        runCreate(template, NEVER).requireFailure(cause);
        context.account().heal(PreDeployRuns.definitionOf(template));
        context.pause();
        return runs.during(PreDeployRuns.Expected.ONE, () -> cloudFormation.update(template, NEVER));
    }

    private OperationResult runCreate(ObjectNode wanted, IntPredicate cancel) {
        context.apiFaults()
                .maybeAddPropagationError(
                        Propagation.SERVICE_LINKED_ROLE,
                        Propagation.TARGET_GROUP_NOT_ATTACHED,
                        Propagation.LOAD_BALANCER_ROLE,
                        Propagation.CLUSTER_NOT_FOUND,
                        Propagation.PASS_ROLE,
                        Propagation.NAME_STILL_TAKEN,
                        Propagation.INFRASTRUCTURE_ROLE);
        int before = checks.rollouts();
        runs.expectFirst(wanted);
        OperationResult result = runs.during(
                hasPreDeployTask ? PreDeployRuns.Expected.ONE : PreDeployRuns.Expected.NONE,
                () -> cloudFormation.create(wanted, cancel, checks::exists));
        checks.requireAtMostOne();
        // The first of two has no tasks.
        checks.requireRollouts(before, hasPreDeployTask ? 2 : 1);
        return result;
    }

    private void undoCreate() {
        cloudFormation.undoCreate();
        checks.requireGone();
        runs.requireOrder();
    }

    private NameTakeover takeover() {
        return new NameTakeover(context, cloudFormation, newTemplate().put("ServiceName", NAME));
    }

    private ForeignResource foreignService() {
        return ForeignResource.service(context, cluster, NAME);
    }

    /** The next create may then find the name still draining. */
    private void deleteForeignService() {
        context.fixture().call("DeleteService", "{cluster: '" + cluster + "', service: '" + NAME + "', force: true}");
        checks.ignoreTasksSoFar();
    }

    private ObjectNode newTemplate() {
        ObjectNode wanted = new RandomTemplates(random).service(cluster, context.newRevision());
        if (hasPreDeployTask) {
            wanted = RandomTemplates.withPreDeployTask(
                    wanted, random.percent(20) ? Optional.of(context.newRevision()) : Optional.empty());
            faults.maybeSlowPreDeployTask(PreDeployRuns.definitionOf(wanted));
        }
        return random.percent(60) ? wanted.put("ServiceName", NAME) : wanted;
    }
}
