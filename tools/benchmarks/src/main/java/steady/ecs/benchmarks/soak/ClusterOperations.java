package steady.ecs.benchmarks.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import steady.ecs.benchmarks.lab.AccountFixture;
import steady.ecs.benchmarks.lab.RelaxedJson;
import steady.ecs.cli.support.ResourceKind;
import steady.ecs.simulator.scenario.Propagation;

/** A cluster from create to delete, checked against ECS's true state after each operation. */
final class ClusterOperations {
    private static final String NAME = "ClusterName";

    private final LifeCycleContext context;
    private final CloudFormationDriver cloudFormation;
    private final RandomChoices random;
    private final RandomTemplates templates;
    private final List<String> foreign;
    private ObjectNode template;

    ClusterOperations(LifeCycleContext context, CloudFormationDriver cloudFormation) {
        this.context = context;
        this.cloudFormation = cloudFormation;
        this.random = context.random();
        this.templates = new RandomTemplates(random);
        this.foreign = context.fixture().clusterNames();
        context.account().addCapacityProvider(RandomTemplates.AUTO_SCALING_PROVIDER, false);
    }

    String name() {
        return template.path(NAME).asText();
    }

    void createUnderATakenName(String takenName) {
        context.begin("Cluster creates under a stranger's name");
        start(templates.cluster().put(NAME, takenName), CloudFormationDriver.TO_THE_END)
                .requireAlreadyExists();
    }

    void cancelCreate() {
        context.begin("Cluster creates, cancelled and deleted");
        start(newTemplate(), 1)
                .identifier()
                .ifPresent(name -> cloudFormation
                        .delete(ResourceKind.CLUSTER, identifier(name))
                        .requireDeleted());
        requireGone();
    }

    void create() {
        context.begin("Cluster creates");
        RandomApiFaults.maybeAddPropagationError(context, Propagation.SERVICE_LINKED_ROLE);
        ObjectNode wanted = newTemplate();
        CloudFormationDriver.Result result = start(wanted, CloudFormationDriver.TO_THE_END);
        result.requireSuccess();
        template = wanted.put(NAME, result.identifier().orElse(""));
        requireTemplate();
    }

    void update() {
        ObjectNode next = templates.changeCluster(template);
        RandomApiFaults.maybeAddPropagationError(
                context,
                Propagation.CLUSTER_BUSY,
                Propagation.CLUSTER_NOT_ACTIVE,
                Propagation.CAPACITY_PROVIDER_NOT_ACTIVE);
        if (random.percent(65)) {
            context.begin("Cluster updates");
            cloudFormation
                    .update(ResourceKind.CLUSTER, template, next, CloudFormationDriver.TO_THE_END)
                    .requireSuccess();
            template = next;
        } else {
            context.begin("Cluster updates, cancelled and rolled back");
            CloudFormationDriver.Result cancelled =
                    cloudFormation.update(ResourceKind.CLUSTER, template, next, random.between(1, 3));
            if (!cancelled.reply().isInProgress()) {
                cancelled.requireSuccess();
            }
            cloudFormation.rollBack(ResourceKind.CLUSTER, next, template).requireSuccess();
        }
        requireTemplate();
    }

    void read() {
        context.begin("Cluster reads");
        TemplateComparison.ofRead(template, cloudFormation.read(ResourceKind.CLUSTER, identifier(name())))
                .requireCluster();
    }

    void delete() {
        if (template.has("OnDelete")) {
            context.begin("Cluster deletes that drain a task and instances");
            context.fixture().runTask(name(), context.fixture().newRevision());
            context.account().addInstances(name(), random.between(1, 2));
        } else {
            if (random.percent(3)) {
                failDeleteOnAForeignTask();
            }
            context.begin("Cluster deletes");
        }
        RandomApiFaults.maybeAddPropagationError(context, Propagation.CLUSTER_BUSY);
        cloudFormation
                .delete(ResourceKind.CLUSTER, random.percent(50) ? template : identifier(name()))
                .requireDeleted();
        requireGone();
    }

    private void failDeleteOnAForeignTask() {
        context.begin("Cluster deletes that a stranger's task blocks");
        String arn = context.fixture().runTask(name(), context.fixture().newRevision());
        cloudFormation.delete(ResourceKind.CLUSTER, template).requireFailure(AccountFixture.nameOf(arn));
        Invariant.STRANGER_UNTOUCHED.require(
                context.account().tasks().stream().anyMatch(task -> task.arn().equals(arn) && task.isRunning()),
                () -> "the stranger's task was stopped");
        context.fixture().call("StopTask", "{cluster: '" + name() + "', task: '" + arn + "'}");
    }

    private CloudFormationDriver.Result start(ObjectNode wanted, int callbacks) {
        return cloudFormation.create(
                ResourceKind.CLUSTER, wanted, callbacks, () -> !ourClusters().isEmpty());
    }

    private ObjectNode newTemplate() {
        return random.percent(50) ? templates.cluster().put(NAME, "prod") : templates.cluster();
    }

    private void requireTemplate() {
        Invariant.ONE_RESOURCE.require(ourClusters().size() <= 1, () -> "the clusters are " + ourClusters());
        JsonNode live = context.fixture().cluster(name());
        Invariant.RIGHT_STATE.requireEqual(
                "the cluster's status", live.path("status").asText(), "ACTIVE");
        TemplateComparison.ofEcs(template, live).requireCluster();
    }

    private void requireGone() {
        Invariant.NOTHING_LEAKED.requireEqual("clusters left", ourClusters(), List.of());
        Invariant.NOTHING_LEAKED.requireEqual(
                "tasks left",
                context.account().tasks().stream()
                        .filter(task -> !task.isStopped() && !foreign.contains(task.cluster()))
                        .count(),
                0L);
    }

    private List<String> ourClusters() {
        return context.fixture().clusterNames().stream()
                .filter(name -> !foreign.contains(name))
                .toList();
    }

    private static ObjectNode identifier(String name) {
        return RelaxedJson.of("{}").put(NAME, name);
    }
}
