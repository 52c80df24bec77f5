package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import steady.ecs.benchmarks.lab.Json;
import steady.ecs.benchmarks.lab.Site;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.scenario.Propagation;

/** A cluster from create to delete, checked against ECS's true state after each operation. */
final class ClusterStory {
    private static final String NAME = "ClusterName";

    private final Scene scene;
    private final Stack stack;
    private final Dice dice;
    private final Templates templates;
    private final List<String> strangers;
    private ObjectNode template;

    ClusterStory(Scene scene, Stack stack) {
        this.scene = scene;
        this.stack = stack;
        this.dice = scene.dice();
        this.templates = new Templates(dice);
        this.strangers = scene.site().clusterNames();
        scene.account().addCapacityProvider(Templates.POOL, false);
    }

    String name() {
        return template.path(NAME).asText();
    }

    void createUnder(String takenName) {
        scene.begin("Cluster creates under a stranger's name");
        start(templates.cluster().put(NAME, takenName), Stack.TO_THE_END).requireAlreadyExists();
    }

    void cancelCreate() {
        scene.begin("Cluster creates, cancelled and deleted");
        start(newTemplate(), 1)
                .identifier()
                .ifPresent(name ->
                        stack.delete(ResourceKind.CLUSTER, identifier(name)).requireDeleted());
        requireGone();
    }

    void create() {
        scene.begin("Cluster creates");
        BadDay.maybePropagate(scene, Propagation.SERVICE_LINKED_ROLE);
        ObjectNode wanted = newTemplate();
        Stack.Ending ending = start(wanted, Stack.TO_THE_END);
        ending.requireSuccess();
        template = wanted.put(NAME, ending.identifier().orElse(""));
        requireTemplate();
    }

    void update() {
        ObjectNode next = templates.changeCluster(template);
        BadDay.maybePropagate(
                scene,
                Propagation.CLUSTER_BUSY,
                Propagation.CLUSTER_NOT_ACTIVE,
                Propagation.CAPACITY_PROVIDER_NOT_ACTIVE);
        if (dice.percent(65)) {
            scene.begin("Cluster updates");
            stack.update(ResourceKind.CLUSTER, template, next, Stack.TO_THE_END).requireSuccess();
            template = next;
        } else {
            scene.begin("Cluster updates, cancelled and rolled back");
            Stack.Ending cancelled = stack.update(ResourceKind.CLUSTER, template, next, dice.between(1, 3));
            if (!cancelled.reply().isInProgress()) {
                cancelled.requireSuccess();
            }
            stack.rollBack(ResourceKind.CLUSTER, next, template).requireSuccess();
        }
        requireTemplate();
    }

    void read() {
        scene.begin("Cluster reads");
        Match.ofRead(template, stack.read(ResourceKind.CLUSTER, identifier(name())))
                .requireCluster();
    }

    void delete() {
        if (template.has("OnDelete")) {
            scene.begin("Cluster deletes that drain a task and instances");
            scene.site().runTask(name(), scene.site().newRevision());
            scene.account().addInstances(name(), dice.between(1, 2));
        } else {
            if (dice.percent(3)) {
                deleteAroundATask();
            }
            scene.begin("Cluster deletes");
        }
        BadDay.maybePropagate(scene, Propagation.CLUSTER_BUSY);
        stack.delete(ResourceKind.CLUSTER, dice.percent(50) ? template : identifier(name()))
                .requireDeleted();
        requireGone();
    }

    private void deleteAroundATask() {
        scene.begin("Cluster deletes that a stranger's task blocks");
        String arn = scene.site().runTask(name(), scene.site().newRevision());
        stack.delete(ResourceKind.CLUSTER, template).requireFailure(Site.nameOf(arn));
        Invariant.STRANGER_UNTOUCHED.require(
                scene.account().tasks().stream().anyMatch(task -> task.arn().equals(arn) && task.isRunning()),
                () -> "the stranger's task was stopped");
        scene.site().call("StopTask", "{cluster: '" + name() + "', task: '" + arn + "'}");
    }

    private Stack.Ending start(ObjectNode wanted, int callbacks) {
        return stack.create(ResourceKind.CLUSTER, wanted, callbacks, () -> !ours().isEmpty());
    }

    private ObjectNode newTemplate() {
        return dice.percent(50) ? templates.cluster().put(NAME, "prod") : templates.cluster();
    }

    private void requireTemplate() {
        Invariant.ONE_RESOURCE.require(ours().size() <= 1, () -> "the clusters are " + ours());
        JsonNode live = scene.site().cluster(name());
        Invariant.RIGHT_STATE.requireEqual(
                "the cluster's status", live.path("status").asText(), "ACTIVE");
        Match.ofEcs(template, live).requireCluster();
    }

    private void requireGone() {
        Invariant.NOTHING_LEAKED.requireEqual("clusters left", ours(), List.of());
        Invariant.NOTHING_LEAKED.requireEqual(
                "tasks left",
                scene.account().tasks().stream()
                        .filter(task -> !task.isStopped() && !strangers.contains(task.cluster()))
                        .count(),
                0L);
    }

    private List<String> ours() {
        return scene.site().clusterNames().stream()
                .filter(name -> !strangers.contains(name))
                .toList();
    }

    private static ObjectNode identifier(String name) {
        return Json.of("{}").put(NAME, name);
    }
}
