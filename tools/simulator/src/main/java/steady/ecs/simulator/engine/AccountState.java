package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import steady.ecs.simulator.neighbours.Ecr;
import steady.ecs.simulator.neighbours.Logs;
import steady.ecs.simulator.support.Arns;
import steady.ecs.simulator.support.EventQueue;
import steady.ecs.simulator.support.Json;
import steady.ecs.simulator.support.SeededRandom;

/** The state of one account, and the parts that act on it. Not thread-safe: {@code Account} synchronises access. */
public final class AccountState {
    public final EventQueue clock = new EventQueue();
    public final SeededRandom random;
    public final Ecr ecr = new Ecr();
    public final Logs logs = new Logs();
    public final AccountHistory history = new AccountHistory();
    public final TargetGroups targetGroups = new TargetGroups();
    public final SurroundingsFaults surroundings = new SurroundingsFaults();
    final NavigableMap<String, Cluster> clusters = new TreeMap<>();
    public final ExternalResources external = new ExternalResources(this);
    final TaskDefinitionRegistry definitions = new TaskDefinitionRegistry(this);
    final CapacityProviders providers = new CapacityProviders(this);
    public final Instances instances = new Instances(this);
    final Scheduler scheduler = new Scheduler(this);
    final TaskLauncher launcher = new TaskLauncher(this);
    final TaskLifecycle lifecycle = new TaskLifecycle(this);
    final HealthChecks health = new HealthChecks(this);
    public final RealTasks realTasks = new RealTasks(this);
    public final TargetHealth targetHealth = new TargetHealth(this);
    final TaskProtection protection = new TaskProtection(this);
    final ServiceDeployments rollouts = new ServiceDeployments(this);
    public final TaskBehaviours behaviours;
    public final EcsApi api;

    public AccountState(long seed) {
        random = new SeededRandom(seed);
        behaviours = new TaskBehaviours(this, random.fork());
        api = new EcsApi(this);
    }

    long now() {
        return clock.now();
    }

    /** The cluster of this name or ARN, unless it was deleted. */
    Optional<Cluster> findCluster(String nameOrArn) {
        return Optional.ofNullable(clusters.get(Arns.name(nameOrArn))).filter(cluster -> !cluster.isInactive());
    }

    Cluster cluster(String nameOrArn) {
        return findCluster(nameOrArn).orElseThrow(EcsMessages::clusterNotFound);
    }

    Cluster clusterOf(JsonNode request) {
        return cluster(clusterName(request));
    }

    public static String clusterName(JsonNode request) {
        return Json.text(request, "cluster").map(Arns::name).orElse("default");
    }

    Service serviceOf(JsonNode request) {
        return clusterOf(request)
                .findService(Json.string(request, "service"))
                .orElseThrow(EcsMessages::serviceNotFound);
    }

    /** Every service that is ACTIVE or DRAINING. */
    Stream<Service> services() {
        return clusters.values().stream().flatMap(Cluster::liveServices);
    }

    void addEvent(Service service, String message) {
        service.events.add("(service " + service.name + ") " + message, now(), random);
    }
}
