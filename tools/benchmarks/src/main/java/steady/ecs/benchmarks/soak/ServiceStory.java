package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import steady.ecs.benchmarks.lab.Json;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.scenario.Fault;
import steady.ecs.simulator.scenario.Propagation;

/** A service from create to delete, checked against ECS's true state after each operation. */
final class ServiceStory {
    static final String NAME = "web";

    private static final String ARN = "ServiceArn";

    /** These hold a rollout for an hour or more, and the verdicts benchmark covers them. */
    private static final Set<Fault> SLOW = Set.of(Fault.STUCK_DRAINING, Fault.LONG_BAKE, Fault.PAUSED_HOOK);

    private final Scene scene;
    private final Stack stack;
    private final String cluster;
    private final Dice dice;
    private final Templates templates;
    private final ServiceChecks checks;
    private ObjectNode template;

    ServiceStory(Scene scene, Stack stack, String cluster) {
        this.scene = scene;
        this.stack = stack;
        this.cluster = cluster;
        this.dice = scene.dice();
        this.templates = new Templates(dice);
        this.checks = new ServiceChecks(scene.site(), cluster);
    }

    /** The stranger then deletes its service, so that the next create may find the name still draining. */
    void createUnderATakenName() {
        scene.begin("Service creates under a stranger's name");
        Stranger stranger = Stranger.service(scene, cluster, NAME);
        scene.pause();
        stack.create(ResourceKind.SERVICE, newTemplate().put("ServiceName", NAME), Stack.TO_THE_END, () -> false)
                .requireAlreadyExists();
        stranger.requireUntouched();
        scene.site().call("DeleteService", "{cluster: '" + cluster + "', service: '" + NAME + "', force: true}");
        checks.ignoreTasksSoFar();
    }

    void failCreate() {
        scene.begin("Service creates, doomed and deleted");
        ObjectNode wanted = newTemplate();
        String cause = doom(wanted);
        Stack.Ending ending = start(wanted, Stack.TO_THE_END);
        ending.requireFailure(cause);
        undoCreate(ending);
    }

    void cancelCreate() {
        scene.begin("Service creates, cancelled and deleted");
        undoCreate(requireNoFailure(start(newTemplate(), dice.between(1, 4))));
    }

    void create() {
        scene.begin("Service creates");
        ObjectNode wanted = newTemplate();
        maybeTrouble(wanted);
        Stack.Ending ending = start(wanted, Stack.TO_THE_END);
        ending.requireSuccess();
        template = wanted.put(ARN, ending.identifier().orElse(""));
        checks.requireTemplate(template);
    }

    void update() {
        BadDay.maybePropagate(scene, Propagation.PASS_ROLE);
        int roll = dice.between(1, 100);
        if (roll <= 55) {
            updateSoundly();
        } else if (roll <= 75) {
            failUpdate();
        } else {
            cancelUpdate();
        }
    }

    void read() {
        scene.begin("Service reads");
        Match.ofRead(
                        template,
                        stack.read(ResourceKind.SERVICE, template.deepCopy().retain(ARN)))
                .requireService();
    }

    void delete() {
        scene.begin("Service deletes");
        BadDay.maybePropagate(scene, Propagation.DEPLOYMENTS_ACTIVE);
        stack.delete(
                        ResourceKind.SERVICE,
                        dice.percent(50) ? template : template.deepCopy().retain(ARN))
                .requireDeleted();
        checks.requireGone();
    }

    private void updateSoundly() {
        scene.begin("Service updates");
        ObjectNode next = changed(dice.percent(45));
        if (!next.get("TaskDefinition").equals(template.get("TaskDefinition"))) {
            maybeTrouble(next);
        }
        int before = checks.rollouts();
        stack.update(ResourceKind.SERVICE, template, next, Stack.TO_THE_END).requireSuccess();
        int needed = Templates.deploys(template, next) ? 1 : 0;
        checks.requireRollouts(before, needed);
        Invariant.RIGHT_STATE.requireEqual("rollouts started", checks.rollouts() - before, needed);
        template = next;
        checks.requireTemplate(template);
    }

    private void failUpdate() {
        scene.begin("Service updates, doomed and rolled back");
        ObjectNode next = changed(true);
        String cause = doom(next);
        int before = checks.rollouts();
        stack.update(ResourceKind.SERVICE, template, next, Stack.TO_THE_END).requireFailure(cause);
        rollBack(next, before);
    }

    /** An update that ends before the cancel comes is rolled back too, as when another resource fails. */
    private void cancelUpdate() {
        scene.begin("Service updates, cancelled and rolled back");
        ObjectNode next = changed(dice.percent(60));
        int before = checks.rollouts();
        requireNoFailure(stack.update(ResourceKind.SERVICE, template, next, dice.pick(List.of(1, 2, 2, 3, 5, 8, 20))));
        rollBack(next, before);
    }

    private void rollBack(ObjectNode failed, int rolloutsBefore) {
        checks.requireRollouts(rolloutsBefore, Templates.deploys(template, failed) ? 1 : 0);
        int started = checks.rollouts() - rolloutsBefore;
        scene.account().advance(dice.seconds(0, 10));
        stack.rollBack(ResourceKind.SERVICE, failed, template).requireSuccess();
        checks.requireRollouts(rolloutsBefore + started, started);
        checks.requireTemplate(template);
    }

    private Stack.Ending start(ObjectNode wanted, int callbacks) {
        BadDay.maybePropagate(
                scene,
                Propagation.SERVICE_LINKED_ROLE,
                Propagation.TARGET_GROUP_NOT_ATTACHED,
                Propagation.LOAD_BALANCER_ROLE,
                Propagation.CLUSTER_NOT_FOUND,
                Propagation.PASS_ROLE,
                Propagation.NAME_STILL_TAKEN);
        int before = checks.rollouts();
        Stack.Ending ending = stack.create(ResourceKind.SERVICE, wanted, callbacks, checks::exists);
        checks.requireAtMostOne();
        checks.requireRollouts(before, 1);
        return ending;
    }

    private void undoCreate(Stack.Ending ending) {
        ending.identifier()
                .ifPresent(
                        arn -> stack.delete(ResourceKind.SERVICE, Json.of("{}").put(ARN, arn))
                                .requireDeleted());
        checks.requireGone();
    }

    private static Stack.Ending requireNoFailure(Stack.Ending ending) {
        if (ending.reply().isFailure()) {
            ending.requireSuccess();
        }
        return ending;
    }

    private ObjectNode newTemplate() {
        ObjectNode wanted = templates.service(cluster, scene.site().newRevision());
        return dice.percent(60) ? wanted.put("ServiceName", NAME) : wanted;
    }

    private ObjectNode changed(boolean newImage) {
        ObjectNode next = templates.changeService(template);
        if (newImage) {
            return next.put("TaskDefinition", scene.site().newRevision());
        }
        return next.equals(template) ? changed(false) : next;
    }

    /** Returns what the failure must name. */
    private String doom(ObjectNode wanted) {
        Fault fault = inject(wanted, true);
        // The log group's name takes a look-up, and a verdict must not wait for one that fails.
        if (fault == Fault.MISSING_LOG_GROUP) {
            return fault.expectedInMessage();
        }
        return scene.account()
                .expectedInMessage(fault, wanted.get("TaskDefinition").asText());
    }

    /** A template's own circuit breaker may rightly fail a rollout that would have healed, so it meets none. */
    private void maybeTrouble(ObjectNode wanted) {
        if (!wanted.has("DeploymentConfiguration") && dice.percent(15)) {
            scene.totals().count("Sound rollouts with a fault that heals");
            inject(wanted, false);
        }
    }

    private Fault inject(ObjectNode wanted, boolean doomed) {
        Fault fault = dice.pick(Arrays.stream(Fault.values())
                .filter(each -> each.doomed() == doomed && !SLOW.contains(each))
                .toList());
        scene.trace().step(fault::label);
        scene.account().inject(fault, wanted.get("TaskDefinition").asText());
        return fault;
    }
}
