package steady.ecs.benchmarks.soak;

import static steady.ecs.benchmarks.soak.CloudFormationDriver.NEVER;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.Arns;

/** The operations on an existing service, each followed by a check of the state in ECS. */
final class ServiceUpdates {
    private static final String REVISION = "TaskDefinition";
    private static final String COUNT = "DesiredCount";

    /** Long enough for a sound deployment. */
    private static final Duration SOUND_DEPLOYMENT = Duration.ofMinutes(5);

    private final LifeCycleContext context;
    private final CloudFormationDriver cloudFormation;
    private final ServiceChecks checks;
    private final PreDeployRuns runs;
    private final RandomChoices random;
    private final RandomTemplates templates;
    private final RandomRolloutFaults faults;
    private ObjectNode template;

    ServiceUpdates(
            LifeCycleContext context,
            CloudFormationDriver cloudFormation,
            ServiceChecks checks,
            PreDeployRuns runs,
            ObjectNode template) {
        this.runs = runs;
        this.context = context;
        this.cloudFormation = cloudFormation;
        this.checks = checks;
        this.template = template;
        this.random = context.random();
        this.templates = new RandomTemplates(random);
        this.faults = new RandomRolloutFaults(context);
    }

    void importElsewhere() {
        context.begin("Service imports");
        cloudFormation.importElsewhere(template, checks.live(template), arn());
    }

    void update() {
        context.apiFaults().maybeAddPropagationError(Propagation.PASS_ROLE, Propagation.INFRASTRUCTURE_ROLE);
        boolean announced = cloudFormation.limits().rollbackIsAnnounced();
        int percentile = random.between(1, 100);
        if (percentile <= 18) {
            failUpdate();
        } else if (percentile <= 38) {
            cancelUpdate();
        } else if (percentile <= 50) {
            failUpdateWithoutRollback();
        } else if (percentile <= 57 && announced) {
            refuseUpdateAfterAnOutsideChange();
        } else if (percentile <= 64 && announced) {
            rollBackToADeregisteredRevision();
        } else {
            context.begin("Service updates");
            updateSuccessfully(changed(random.percent(45)));
        }
    }

    void read() {
        context.begin("Service reads");
        TemplateComparison.ofRead(template, cloudFormation.read()).requireService();
    }

    void delete() {
        if (template.has("PreDeployTask") && random.percent(30)) {
            context.begin("Service updates, cancelled just before a delete");
            send(withNewRevision(template), CloudFormationDriver.after(random.between(2, 8)))
                    .requireNoFailure();
        }
        context.begin("Service deletes");
        context.apiFaults().maybeAddPropagationError(Propagation.DEPLOYMENTS_ACTIVE);
        cloudFormation.delete(NEVER).requireDeleted();
        checks.requireGone();
        runs.requireOrder();
    }

    private void updateSuccessfully(ObjectNode next) {
        if (!next.get(REVISION).equals(template.get(REVISION))) {
            faults.maybeInjectHealing(next);
        }
        int before = checks.rollouts();
        int needed = rolloutsNeeded(next);
        moveTo(next);
        checks.requireRollouts(before, needed);
        Invariant.RIGHT_STATE.requireEqual("rollouts started", checks.rollouts() - before, needed);
    }

    private void failUpdate() {
        context.begin("Service updates, doomed and rolled back");
        ObjectNode next = changed(true);
        String cause = faults.injectDoomed(next);
        int before = checks.rollouts();
        send(next, NEVER).requireFailure(cause);
        rollBack(next, before);
    }

    /** An update that ends before the cancel comes is rolled back too, as when another resource fails. */
    private void cancelUpdate() {
        context.begin("Service updates, cancelled and rolled back");
        ObjectNode next = changed(random.percent(60));
        int before = checks.rollouts();
        int callbacks = random.pick(List.of(1, 2, 2, 3, 5, 8, 20));
        send(next, CloudFormationDriver.after(callbacks)).requireNoFailure();
        rollBack(next, before);
    }

    /** The failed template may be sent again. Then either it is mended, or the last good one is sent. */
    private void failUpdateWithoutRollback() {
        context.begin("Service updates, doomed and not rolled back");
        boolean known = cloudFormation.limits().unfinishedUpdateIsKnown();
        ObjectNode failed = known ? RandomTemplates.withTagsOf(template, changed(true)) : withNewRevision(template);
        String cause = faults.injectDoomed(failed);
        send(failed, NEVER).requireFailure(cause);
        context.pause();
        if (!cloudFormation.limits().failedUpdateIsKnown()) {
            context.waitOutStaleReads();
        }
        if ((known || checks.isRollingOut(failed)) && random.percent(50)) {
            context.begin("Service updates that send a failed template again");
            failed = RandomTemplates.withOneMoreTag(failed, "retry");
            send(failed, NEVER).requireFailure(cause);
            context.pause();
        }
        boolean reversed = known && random.percent(50);
        context.begin("Service updates that " + (reversed ? "reverse" : "mend") + " a failed one");
        moveTo(
                reversed
                        ? RandomTemplates.withOneMoreTag(RandomTemplates.withTagsOf(failed, template), "reversed")
                        : withNewRevision(failed));
    }

    /** The refused template names what an autoscaler or a pipeline has made live, which the rollback must keep. */
    private void refuseUpdateAfterAnOutsideChange() {
        boolean pipeline = cloudFormation.limits().unfinishedUpdateIsKnown() && random.percent(50);
        context.begin("Service updates, refused after " + (pipeline ? "a pipeline's" : "an autoscaler's") + " change");
        ObjectNode outside =
                pipeline ? withNewRevision(template) : template.deepCopy().put(COUNT, 4);
        changeOutside(outside);
        ObjectNode refused = pipeline
                ? RelaxedJson.with(outside, RandomTemplates.loadBalancerFor("nginx"))
                : outside.deepCopy().put(REVISION, "shop:999");
        int before = checks.rollouts();
        send(refused, NEVER).requireFailure(pipeline ? "nginx" : REVISION);
        sendRollback();
        JsonNode live = checks.live(template);
        Invariant.STRANGER_UNTOUCHED.requireEqual(
                "the revision and count that someone else set",
                List.of(liveRevision(), live.path("desiredCount").asInt()),
                List.of(outside.get(REVISION).asText(), outside.get(COUNT).asInt()));
        checks.requireRollouts(before, 0);
        changeOutside(template);
    }

    /** ECS refuses to be sent the earlier revision, so the later one may stay. A sound update then replaces either. */
    private void rollBackToADeregisteredRevision() {
        context.begin("Service rollbacks to a deregistered revision");
        ObjectNode next = changed(true);
        send(next, CloudFormationDriver.after(random.pick(List.of(3, 8, 1000)))).requireNoFailure();
        context.fixture().call("DeregisterTaskDefinition", "{taskDefinition: " + template.get(REVISION) + "}");
        context.pause();
        sendRollback();
        boolean stayed = liveRevision().equals(next.get(REVISION).asText());
        if (stayed) {
            // A rollback does not wait for a revision that it could not take back, which may never be healthy.
            context.account().advance(SOUND_DEPLOYMENT);
        }
        checks.requireTemplate(stayed ? template.deepCopy().set(REVISION, next.get(REVISION)) : template);
        context.pause();
        moveTo(withNewRevision(template));
    }

    private void rollBack(ObjectNode failed, int rolloutsBefore) {
        checks.requireRollouts(rolloutsBefore, rolloutsNeeded(failed));
        int started = checks.rollouts() - rolloutsBefore;
        context.account().advance(random.seconds(0, 10));
        sendRollback();
        int needed = cloudFormation.limits().rollbackIsAnnounced() ? started : rolloutsNeeded(failed);
        checks.requireRollouts(rolloutsBefore + started, needed);
        checks.requireTemplate(template);
    }

    private OperationResult send(ObjectNode next, IntPredicate cancel) {
        String revision = next.get(REVISION).asText();
        boolean isNew = !checks.hasDeployed(revision);
        if (isNew) {
            runs.expectFirst(next);
        }
        boolean hasOwnDefinition = next.path("PreDeployTask").has(REVISION);
        PreDeployRuns.Expected expected = PreDeployRuns.Expected.AT_MOST_ONE;
        if (!next.has("PreDeployTask")) {
            expected = PreDeployRuns.Expected.NONE;
        } else if (isNew
                || (hasOwnDefinition
                        && !PreDeployRuns.definitionOf(next).equals(PreDeployRuns.definitionOf(template)))) {
            expected = PreDeployRuns.Expected.ONE;
        } else if (revision.equals(template.get(REVISION).asText())
                && revision.equals(liveRevision())
                && (!hasOwnDefinition || cloudFormation.limits().unfinishedUpdateIsKnown())) {
            expected = PreDeployRuns.Expected.NONE;
        }
        return runs.during(expected, () -> cloudFormation.update(next, cancel));
    }

    private void sendRollback() {
        runs.during(
                cloudFormation.limits().rollbackIsAnnounced()
                        ? PreDeployRuns.Expected.NONE
                        : PreDeployRuns.Expected.AT_MOST_ONE,
                cloudFormation::rollBack);
    }

    private void moveTo(ObjectNode next) {
        send(next, NEVER).requireSuccess();
        template = next;
        checks.requireTemplate(template);
    }

    private void changeOutside(ObjectNode to) {
        context.fixture()
                .call(
                        "UpdateService",
                        "{cluster: %s, service: '%s', taskDefinition: %s, desiredCount: %s}"
                                .formatted(to.get("Cluster"), arn(), to.get(REVISION), to.get(COUNT)));
        context.account().advance(SOUND_DEPLOYMENT);
        context.waitOutStaleReads();
    }

    private int rolloutsNeeded(ObjectNode next) {
        return RandomTemplates.needsDeployment(template, next) ? 1 : 0;
    }

    private String liveRevision() {
        return Arns.name(checks.live(template).path("taskDefinition").asText());
    }

    private String arn() {
        return template.path("ServiceArn").asText();
    }

    private ObjectNode changed(boolean newImage) {
        ObjectNode next = templates.changeService(template, cloudFormation.limits());
        if (next.path("PreDeployTask").has(REVISION) && random.percent(40)) {
            next = RandomTemplates.withPreDeployTask(next, Optional.of(context.newRevision()));
        }
        if (newImage) {
            return withNewRevision(next);
        }
        return next.equals(template) ? changed(false) : next;
    }

    private ObjectNode withNewRevision(ObjectNode from) {
        String revision = context.newRevision();
        if (from.has("PreDeployTask")) {
            faults.maybeSlowPreDeployTask(revision);
        }
        return from.deepCopy().put(REVISION, revision);
    }
}
