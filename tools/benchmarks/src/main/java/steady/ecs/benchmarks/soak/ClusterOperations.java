package steady.ecs.benchmarks.soak;

import static steady.ecs.benchmarks.soak.CloudFormationDriver.NEVER_CANCEL;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.Arns;

/** The operations on one cluster from create to delete, each followed by a check of the state in ECS. */
final class ClusterOperations {
    private static final String NAME = "ClusterName";

    private final LifeCycleContext context;
    private final CloudFormationDriver cloudFormation;
    private final RandomChoices random;
    private final RandomTemplates templates;
    private final List<String> foreignClusters;
    private ObjectNode template;

    ClusterOperations(LifeCycleContext context, CloudFormationDriver cloudFormation) {
        this.context = context;
        this.cloudFormation = cloudFormation;
        this.random = context.random();
        this.templates = new RandomTemplates(random);
        this.foreignClusters = context.fixture().clusterNames();
        context.account().addCapacityProvider(RandomTemplates.AUTO_SCALING_PROVIDER, false);
    }

    String name() {
        return template.path(NAME).asText();
    }

    void createUnderATakenName(String takenName) {
        context.begin("Cluster creates under a stranger's name");
        runCreate(templates.cluster().put(NAME, takenName), NEVER_CANCEL).requireAlreadyExists();
    }

    void cancelCreate() {
        context.begin("Cluster creates, cancelled and deleted");
        cloudFormation.undo(runCreate(newTemplate(), 1));
        requireGone();
    }

    void create() {
        context.begin("Cluster creates");
        RandomApiFaults.maybeAddPropagationError(context, Propagation.SERVICE_LINKED_ROLE);
        ObjectNode wanted = newTemplate();
        OperationResult result = runCreate(wanted, NEVER_CANCEL).requireSuccess();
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
            cloudFormation.update(template, next, NEVER_CANCEL).requireSuccess();
            template = next;
        } else {
            context.begin("Cluster updates, cancelled and rolled back");
            cloudFormation.update(template, next, random.between(1, 3)).requireNoFailure();
            cloudFormation.rollBack(next, template).requireSuccess();
        }
        requireTemplate();
    }

    void read() {
        context.begin("Cluster reads");
        TemplateComparison.ofRead(template, cloudFormation.read(name())).requireCluster();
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
        ObjectNode model = random.percent(50) ? template : cloudFormation.modelOf(name());
        cloudFormation.delete(model).requireDeleted();
        requireGone();
    }

    private void failDeleteOnAForeignTask() {
        context.begin("Cluster deletes that a stranger's task blocks");
        String arn = context.fixture().runTask(name(), context.fixture().newRevision());
        cloudFormation.delete(template).requireFailure(Arns.name(arn));
        Invariant.STRANGER_UNTOUCHED.require(
                context.account().tasks().stream().anyMatch(task -> task.arn().equals(arn) && task.isRunning()),
                () -> "the stranger's task was stopped");
        context.fixture().call("StopTask", "{cluster: '" + name() + "', task: '" + arn + "'}");
    }

    private OperationResult runCreate(ObjectNode wanted, int cancelAfter) {
        return cloudFormation.create(wanted, cancelAfter, () -> !ourClusters().isEmpty());
    }

    private ObjectNode newTemplate() {
        return random.percent(50) ? templates.cluster().put(NAME, "prod") : templates.cluster();
    }

    private void requireTemplate() {
        Invariant.ONE_RESOURCE.require(ourClusters().size() <= 1, () -> "the clusters are " + ourClusters());
        JsonNode live = context.fixture().cluster(name());
        String status = live.path("status").asText();
        Invariant.RIGHT_STATE.requireEqual("the cluster's status", status, "ACTIVE");
        TemplateComparison.ofEcs(template, live).requireCluster();
    }

    private void requireGone() {
        Invariant.NOTHING_LEAKED.requireEqual("clusters left", ourClusters(), List.of());
        long tasks = context.account().tasks().stream()
                .filter(task -> !task.isStopped() && !foreignClusters.contains(task.cluster()))
                .count();
        Invariant.NOTHING_LEAKED.requireEqual("tasks left", tasks, 0L);
    }

    private List<String> ourClusters() {
        return context.fixture().clusterNames().stream()
                .filter(name -> !foreignClusters.contains(name))
                .toList();
    }
}
