package steady.ecs.benchmarks.soak;

import static steady.ecs.benchmarks.soak.CloudFormationDriver.NEVER_CANCEL;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.Propagation;

/** The operations on one service from create to delete, each followed by a check of the state in ECS. */
final class ServiceOperations {
    static final String NAME = "web";

    private static final String ARN = "ServiceArn";

    /** The soak skips these faults, which delay a rollout by an hour or more. The verdicts benchmark covers them. */
    private static final Set<Fault> SLOW = Set.of(Fault.STUCK_DRAINING, Fault.LONG_BAKE, Fault.PAUSED_HOOK);

    private final LifeCycleContext context;
    private final CloudFormationDriver cloudFormation;
    private final String cluster;
    private final RandomChoices random;
    private final RandomTemplates templates;
    private final ServiceChecks checks;
    private ObjectNode template;

    ServiceOperations(LifeCycleContext context, CloudFormationDriver cloudFormation, String cluster) {
        this.context = context;
        this.cloudFormation = cloudFormation;
        this.cluster = cluster;
        this.random = context.random();
        this.templates = new RandomTemplates(random);
        this.checks = new ServiceChecks(context.fixture(), cluster);
    }

    /** The foreign service is deleted afterwards, so that the next create may find the name still draining. */
    void createUnderATakenName() {
        context.begin("Service creates under a stranger's name");
        ForeignResource foreign = ForeignResource.service(context, cluster, NAME);
        context.pause();
        cloudFormation
                .create(newTemplate().put("ServiceName", NAME), NEVER_CANCEL, () -> false)
                .requireAlreadyExists();
        foreign.requireUntouched();
        context.fixture().call("DeleteService", "{cluster: '" + cluster + "', service: '" + NAME + "', force: true}");
        checks.ignoreTasksSoFar();
    }

    void failCreate() {
        context.begin("Service creates, doomed and deleted");
        ObjectNode wanted = newTemplate();
        String cause = injectDoomedFault(wanted);
        OperationResult result = runCreate(wanted, NEVER_CANCEL);
        result.requireFailure(cause);
        undoCreate(result);
    }

    void cancelCreate() {
        context.begin("Service creates, cancelled and deleted");
        undoCreate(runCreate(newTemplate(), random.between(1, 4)).requireNoFailure());
    }

    void create() {
        context.begin("Service creates");
        ObjectNode wanted = newTemplate();
        maybeInjectTransientFault(wanted);
        OperationResult result = runCreate(wanted, NEVER_CANCEL).requireSuccess();
        template = wanted.put(ARN, result.identifier().orElse(""));
        checks.requireTemplate(template);
    }

    void update() {
        RandomApiFaults.maybeAddPropagationError(context, Propagation.PASS_ROLE);
        int percentile = random.between(1, 100);
        if (percentile <= 55) {
            updateSuccessfully();
        } else if (percentile <= 75) {
            failUpdate();
        } else {
            cancelUpdate();
        }
    }

    void read() {
        context.begin("Service reads");
        TemplateComparison.ofRead(template, cloudFormation.read(arn())).requireService();
    }

    void delete() {
        context.begin("Service deletes");
        RandomApiFaults.maybeAddPropagationError(context, Propagation.DEPLOYMENTS_ACTIVE);
        ObjectNode model = random.percent(50) ? template : cloudFormation.modelOf(arn());
        cloudFormation.delete(model).requireDeleted();
        checks.requireGone();
    }

    private void updateSuccessfully() {
        context.begin("Service updates");
        ObjectNode next = changed(random.percent(45));
        if (!next.get("TaskDefinition").equals(template.get("TaskDefinition"))) {
            maybeInjectTransientFault(next);
        }
        int before = checks.rollouts();
        cloudFormation.update(template, next, NEVER_CANCEL).requireSuccess();
        int needed = RandomTemplates.needsDeployment(template, next) ? 1 : 0;
        checks.requireRollouts(before, needed);
        Invariant.RIGHT_STATE.requireEqual("rollouts started", checks.rollouts() - before, needed);
        template = next;
        checks.requireTemplate(template);
    }

    private void failUpdate() {
        context.begin("Service updates, doomed and rolled back");
        ObjectNode next = changed(true);
        String cause = injectDoomedFault(next);
        int before = checks.rollouts();
        cloudFormation.update(template, next, NEVER_CANCEL).requireFailure(cause);
        rollBack(next, before);
    }

    /** An update that ends before the cancel comes is rolled back too, as when another resource fails. */
    private void cancelUpdate() {
        context.begin("Service updates, cancelled and rolled back");
        ObjectNode next = changed(random.percent(60));
        int before = checks.rollouts();
        int cancelAfter = random.pick(List.of(1, 2, 2, 3, 5, 8, 20));
        cloudFormation.update(template, next, cancelAfter).requireNoFailure();
        rollBack(next, before);
    }

    private void rollBack(ObjectNode failed, int rolloutsBefore) {
        checks.requireRollouts(rolloutsBefore, RandomTemplates.needsDeployment(template, failed) ? 1 : 0);
        int started = checks.rollouts() - rolloutsBefore;
        context.account().advance(random.seconds(0, 10));
        cloudFormation.rollBack(failed, template).requireSuccess();
        checks.requireRollouts(rolloutsBefore + started, started);
        checks.requireTemplate(template);
    }

    private OperationResult runCreate(ObjectNode wanted, int cancelAfter) {
        RandomApiFaults.maybeAddPropagationError(
                context,
                Propagation.SERVICE_LINKED_ROLE,
                Propagation.TARGET_GROUP_NOT_ATTACHED,
                Propagation.LOAD_BALANCER_ROLE,
                Propagation.CLUSTER_NOT_FOUND,
                Propagation.PASS_ROLE,
                Propagation.NAME_STILL_TAKEN);
        int before = checks.rollouts();
        OperationResult result = cloudFormation.create(wanted, cancelAfter, checks::exists);
        checks.requireAtMostOne();
        checks.requireRollouts(before, 1);
        return result;
    }

    private void undoCreate(OperationResult result) {
        cloudFormation.undo(result);
        checks.requireGone();
    }

    private String arn() {
        return template.path(ARN).asText();
    }

    private ObjectNode newTemplate() {
        ObjectNode wanted = templates.service(cluster, context.fixture().newRevision());
        return random.percent(60) ? wanted.put("ServiceName", NAME) : wanted;
    }

    private ObjectNode changed(boolean newImage) {
        ObjectNode next = templates.changeService(template);
        if (newImage) {
            return next.put("TaskDefinition", context.fixture().newRevision());
        }
        return next.equals(template) ? changed(false) : next;
    }

    /** Returns the words that the failure's message must contain. */
    private String injectDoomedFault(ObjectNode wanted) {
        Fault fault = inject(wanted, true);
        // The handler needs another call to learn the log group's name, and gives its verdict even if that call fails.
        if (fault == Fault.MISSING_LOG_GROUP) {
            return fault.expectedInMessage();
        }
        return context.account()
                .expectedInMessage(fault, wanted.get("TaskDefinition").asText());
    }

    /** A template with a circuit breaker gets no such fault, because the breaker may rightly fail the rollout. */
    private void maybeInjectTransientFault(ObjectNode wanted) {
        if (!wanted.has("DeploymentConfiguration") && random.percent(15)) {
            context.statistics().count("Sound rollouts with a fault that heals");
            inject(wanted, false);
        }
    }

    private Fault inject(ObjectNode wanted, boolean doomed) {
        Fault fault = random.pick(Arrays.stream(Fault.values())
                .filter(each -> each.doomed() == doomed && !SLOW.contains(each))
                .toList());
        context.trace().note(fault::label);
        context.account().inject(fault, wanted.get("TaskDefinition").asText());
        return fault;
    }
}
