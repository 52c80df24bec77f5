package steady.ecs.benchmarks.soak;

import static steady.ecs.benchmarks.soak.CloudFormationDriver.NEVER;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import steady.ecs.simulator.scenario.Propagation;
import steady.ecs.simulator.support.Arns;

/** The operations on one cluster from create to delete, each followed by a check of the state in ECS. */
final class ClusterOperations {
    private static final String NAME = "ClusterName";
    private static final String PROD = RoleChecks.PREFIX + "prod";
    private static final String MISSING_PROVIDER = "no-such-pool";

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

    void createUnderATakenName(String takenName, ForeignResource foreign) {
        context.begin("Cluster creates under a stranger's name");
        new NameTakeover(context, cloudFormation, templates.cluster().put(NAME, takenName)).createAfter(foreign);
    }

    /** Without Steady's tags, only a tag of the stranger's tells their empty cluster from a second delivery's. */
    void loseTheNameToAStranger() {
        context.begin("Cluster creates whose name a stranger takes meanwhile");
        boolean tagged = !cloudFormation.limits().tagged() || random.percent(50);
        new NameTakeover(context, cloudFormation, templates.cluster().put(NAME, PROD))
                .createBefore(() -> ForeignResource.cluster(context, PROD, tagged));
        context.fixture().call("DeleteCluster", "{cluster: '" + PROD + "'}");
    }

    void cancelCreate() {
        context.begin("Cluster creates, cancelled and deleted");
        runCreate(newTemplate(), CloudFormationDriver.after(random.between(1, 2)));
        cloudFormation.undoCreate();
        requireGone();
    }

    void create() {
        context.begin("Cluster creates");
        context.apiFaults().maybeAddPropagationError(Propagation.SERVICE_LINKED_ROLE);
        ObjectNode wanted = newTemplate();
        OperationResult result = runCreate(wanted, NEVER).requireSuccess();
        template = wanted.deepCopy().put(NAME, result.identifier().orElse(""));
        requireTemplate();
    }

    void importElsewhere() {
        context.begin("Cluster imports");
        JsonNode live = context.fixture().cluster(name());
        cloudFormation.importElsewhere(template, live, live.path("clusterArn").asText());
    }

    void update() {
        ObjectNode next = templates.changeCluster(template, cloudFormation.limits());
        context.apiFaults()
                .maybeAddPropagationError(
                        Propagation.CLUSTER_BUSY,
                        Propagation.CLUSTER_NOT_ACTIVE,
                        Propagation.CAPACITY_PROVIDER_NOT_ACTIVE);
        int percentile = random.between(1, 100);
        if (percentile <= 55) {
            context.begin("Cluster updates");
            moveTo(next);
        } else if (percentile <= 80) {
            context.begin("Cluster updates, cancelled and rolled back");
            cloudFormation
                    .update(next, CloudFormationDriver.after(random.between(1, 3)))
                    .requireNoFailure();
            cloudFormation.rollBack();
        } else if (percentile <= 90) {
            context.begin("Cluster updates, doomed and rolled back");
            failUpdate(next);
            cloudFormation.rollBack();
        } else {
            context.begin("Cluster updates, doomed and not rolled back");
            boolean known = cloudFormation.limits().unfinishedUpdateIsKnown();
            ObjectNode failed = known ? RandomTemplates.withTagsOf(template, next) : template;
            failUpdate(failed);
            context.pause();
            moveTo(known && random.percent(50) ? failed : RandomTemplates.withOneMoreTag(template, "reversed"));
        }
        requireTemplate();
    }

    void read() {
        context.begin("Cluster reads");
        TemplateComparison.ofRead(template, cloudFormation.read()).requireCluster();
    }

    void delete() {
        if (cloudFormation.limits().successorIsKnown() && random.percent(10)) {
            deleteWhileASuccessorAppears();
            return;
        }
        if (template.has("OnDelete")) {
            context.begin("Cluster deletes that drain a task and instances");
            runTask();
            context.account().addInstances(name(), random.between(1, 2));
        } else {
            if (random.percent(3)) {
                failDeleteOnAForeignTask();
            }
            context.begin("Cluster deletes");
        }
        context.apiFaults().maybeAddPropagationError(Propagation.CLUSTER_BUSY);
        cloudFormation.delete(NEVER).requireDeleted();
        requireGone();
    }

    /** Reads are fresh, since DeleteCluster takes only a name and a stale read would show the earlier cluster. */
    private void deleteWhileASuccessorAppears() {
        context.begin("Cluster deletes during which a stranger makes a cluster of that name");
        context.apiFaults().suspend();
        String task = runTask();
        context.account().advance(Duration.ofMinutes(2));
        List<ForeignResource> successor = new ArrayList<>();
        IntPredicate swap = callbacks -> {
            if (callbacks == 1) {
                successor.add(replaceCluster(task));
                context.apiFaults().resumeWithFreshReads();
            }
            return false;
        };
        cloudFormation.delete(swap).requireDeleted();
        successor.forEach(ForeignResource::requireUntouched);
    }

    private ForeignResource replaceCluster(String lastTask) {
        stopTask(lastTask);
        context.account().advance(Duration.ofSeconds(40));
        context.fixture().call("DeleteCluster", "{cluster: '" + name() + "'}");
        while (!context.fixture().cluster(name()).path("status").asText().equals("INACTIVE")) {
            context.account().advance(Duration.ofSeconds(5));
        }
        context.trace().note(() -> "A stranger replaces the cluster");
        ForeignResource successor = ForeignResource.cluster(context, name(), random.percent(50));
        if (random.percent(60)) {
            runTask();
        }
        return successor;
    }

    private void failDeleteOnAForeignTask() {
        context.begin("Cluster deletes that a stranger's task blocks");
        String arn = runTask();
        cloudFormation.delete(NEVER).requireFailure(Arns.name(arn));
        Invariant.STRANGER_UNTOUCHED.require(
                context.account().tasks().stream().anyMatch(task -> task.arn().equals(arn) && task.isRunning()),
                () -> "the stranger's task was stopped");
        stopTask(arn);
    }

    private void failUpdate(ObjectNode sound) {
        ObjectNode doomed = sound.deepCopy();
        doomed.withArrayProperty("CapacityProviders").add(MISSING_PROVIDER);
        cloudFormation.update(doomed, NEVER).requireFailure("capacity provider");
    }

    private void moveTo(ObjectNode next) {
        cloudFormation.update(next, NEVER).requireSuccess();
        template = next;
    }

    private String runTask() {
        return context.fixture().runTask(name(), context.fixture().newRevision());
    }

    private void stopTask(String arn) {
        context.fixture().call("StopTask", "{cluster: '" + name() + "', task: '" + arn + "'}");
    }

    private OperationResult runCreate(ObjectNode wanted, IntPredicate cancel) {
        return cloudFormation.create(wanted, cancel, () -> !ourClusters().isEmpty());
    }

    private ObjectNode newTemplate() {
        return random.percent(50) ? templates.cluster().put(NAME, PROD) : templates.cluster();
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
