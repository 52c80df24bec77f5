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
public final class World {
    final EventQueue agenda = new EventQueue();
    final SeededRandom dice;
    final Ecr ecr = new Ecr();
    final Logs logs = new Logs();
    final History history = new History();
    final NavigableMap<String, Cluster> clusters = new TreeMap<>();
    final ExternalResources surroundings = new ExternalResources(this);
    final Definitions definitions = new Definitions(this);
    final Providers providers = new Providers(this);
    final Fleet fleet = new Fleet(this);
    final Scheduler scheduler = new Scheduler(this);
    final Launcher launcher = new Launcher(this);
    final TaskLife taskLife = new TaskLife(this);
    final ServiceDeployments releases = new ServiceDeployments(this);
    final Scripts scripts;
    private final EcsApi api;

    public World(long seed) {
        dice = new SeededRandom(seed);
        scripts = new Scripts(this, dice.fork());
        api = new EcsApi(this);
    }

    public EventQueue agenda() {
        return agenda;
    }

    public SeededRandom dice() {
        return dice;
    }

    public Ecr ecr() {
        return ecr;
    }

    public Logs logs() {
        return logs;
    }

    public History history() {
        return history;
    }

    public ExternalResources surroundings() {
        return surroundings;
    }

    public Fleet fleet() {
        return fleet;
    }

    public Scripts scripts() {
        return scripts;
    }

    public EcsApi api() {
        return api;
    }

    long now() {
        return agenda.now();
    }

    /** The cluster of this name or ARN, unless it was deleted. */
    Optional<Cluster> findCluster(String nameOrArn) {
        return Optional.ofNullable(clusters.get(Arns.name(nameOrArn))).filter(cluster -> !cluster.isInactive());
    }

    Cluster cluster(String nameOrArn) {
        return findCluster(nameOrArn).orElseThrow(Wording::clusterNotFound);
    }

    Cluster clusterOf(JsonNode request) {
        return cluster(clusterName(request));
    }

    static String clusterName(JsonNode request) {
        return Json.text(request, "cluster").map(Arns::name).orElse("default");
    }

    Service serviceOf(JsonNode request) {
        return clusterOf(request).findService(request.path("service").asText()).orElseThrow(Wording::serviceNotFound);
    }

    /** Every service that is ACTIVE or DRAINING. */
    Stream<Service> services() {
        return clusters.values().stream().flatMap(Cluster::liveServices);
    }

    void announce(Service service, String news) {
        service.events.add("(service " + service.name + ") " + news, now(), dice);
    }
}
