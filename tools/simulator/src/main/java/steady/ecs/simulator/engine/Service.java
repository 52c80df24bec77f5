package steady.ecs.simulator.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import steady.ecs.simulator.support.ApiException;
import steady.ecs.simulator.support.Arns;

/** A service. Creating one with a deleted service's name makes a new object. */
final class Service {
    enum Status {
        ACTIVE,
        DRAINING,
        INACTIVE
    }

    final Cluster cluster;
    final String name;
    final String arn;
    final long createdAt;
    /** Kept to tell a repeated create from a different one. */
    final JsonNode createRequest;
    /** What an emptied capacity provider strategy falls back to. */
    final String firstLaunchType;

    final Tags tags = new Tags();
    final ServiceEventLog events = new ServiceEventLog();
    /** Deployments or task sets, the primary one first. */
    final List<Deployment> deployments = new ArrayList<>();
    /** Service deployments, oldest first. */
    final List<ServiceDeployment> rollouts = new ArrayList<>();

    Status status = Status.ACTIVE;
    ServiceSettings settings;
    int desired;
    Optional<Deployment> primary = Optional.empty();
    Optional<Deployment> lastCompleted = Optional.empty();
    /** A service that was moved away from the ECS controller goes on showing deployments until it gets a task set. */
    boolean showsTaskSets;

    long steadySince;
    boolean wakePending;
    long retryAt;

    Service(Cluster cluster, String arn, JsonNode createRequest, ServiceSettings settings, long createdAt) {
        this.cluster = cluster;
        this.name = Arns.name(arn);
        this.arn = arn;
        this.createRequest = createRequest;
        this.settings = settings;
        this.firstLaunchType = settings.launchType();
        this.createdAt = createdAt;
        this.showsTaskSets = settings.usesTaskSets();
    }

    boolean isActive() {
        return status == Status.ACTIVE;
    }

    boolean isInactive() {
        return status == Status.INACTIVE;
    }

    boolean hasShortArn() {
        return Arns.path(arn).size() == 2;
    }

    void makePrimary(Deployment deployment) {
        deployments.remove(deployment);
        deployments.add(0, deployment);
        primary = Optional.of(deployment);
        deployment.retireAt = 0;
        steadySince = 0;
    }

    List<Deployment> older() {
        return deployments.stream()
                .filter(deployment -> !deployment.isPrimary())
                .toList();
    }

    Optional<ServiceDeployment> openRollout() {
        return rollouts.isEmpty()
                ? Optional.empty()
                : Optional.of(rollouts.get(rollouts.size() - 1)).filter(ServiceDeployment::isOpen);
    }

    int sum(Function<Deployment, Integer> count) {
        return deployments.stream().mapToInt(count::apply).sum();
    }

    void requireActive() {
        if (!isActive()) {
            throw new ApiException("ServiceNotActiveException", "Service was not ACTIVE.");
        }
    }
}
