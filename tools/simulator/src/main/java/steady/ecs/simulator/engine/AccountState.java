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

/** The state of one account, and the parts that act on it. Not thread-safe: the account holds the lock. */
public final class AccountState {
    final EventQueue clock = new EventQueue();
    final SeededRandom random;
    final Ecr ecr = new Ecr();
    final Logs logs = new Logs();
    final AccountHistory history = new AccountHistory();
    final NavigableMap<String, Cluster> clusters = new TreeMap<>();
    final ExternalResources external = new ExternalResources(this);
    final TaskDefinitionRegistry definitions = new TaskDefinitionRegistry(this);
    final CapacityProviders providers = new CapacityProviders(this);
    final Instances instances = new Instances(this);
    final Scheduler scheduler = new Scheduler(this);
    final TaskLauncher launcher = new TaskLauncher(this);
    final TaskLifecycle lifecycle = new TaskLifecycle(this);
    final ServiceDeployments rollouts = new ServiceDeployments(this);
    final TaskBehaviours behaviours;
    private final EcsApi api;

    public AccountState(long seed) {
        random = new SeededRandom(seed);
        behaviours = new TaskBehaviours(this, random.fork());
        api = new EcsApi(this);
    }

    public EventQueue clock() {
        return clock;
    }

    public SeededRandom random() {
        return random;
    }

    public Ecr ecr() {
        return ecr;
    }

    public Logs logs() {
        return logs;
    }

    public AccountHistory history() {
        return history;
    }

    public ExternalResources external() {
        return external;
    }

    public Instances instances() {
        return instances;
    }

    public TaskBehaviours behaviours() {
        return behaviours;
    }

    public EcsApi api() {
        return api;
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

    static String clusterName(JsonNode request) {
        return Json.text(request, "cluster").map(Arns::name).orElse("default");
    }

    Service serviceOf(JsonNode request) {
        return clusterOf(request)
                .findService(request.path("service").asText())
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
