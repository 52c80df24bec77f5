package steady.ecs.simulator.engine;

import java.util.Optional;
import lombok.With;

/**
 * What to launch, where and for whom.
 *
 * @param deployment empty for a standalone task
 */
record LaunchRequest(
        Cluster cluster,
        TaskDefinition definition,
        ServiceSettings settings,
        @With Optional<String> provider,
        Optional<Deployment> deployment,
        String startedBy,
        String group,
        Overrides overrides) {
    /** A standalone task that was given a command or a variable is taken to do one job, and then to end. */
    boolean isOneOff() {
        return overrides.changedContainer().isPresent();
    }

    /** The service that launches the task, or that a one-off task's group names after a colon. */
    Optional<Service> relatedService() {
        return deployment
                .map(own -> own.service)
                .or(() -> Optional.of(group)
                        .filter(name -> isOneOff() && !name.startsWith("family:"))
                        .flatMap(name -> cluster.findService(name.substring(name.indexOf(':') + 1))));
    }

    String launchType() {
        return provider.map(name -> CapacityProviders.isFargate(name) ? "FARGATE" : "EC2")
                .orElseGet(settings::launchType);
    }

    boolean onFargate() {
        return launchType().equals("FARGATE");
    }
}
