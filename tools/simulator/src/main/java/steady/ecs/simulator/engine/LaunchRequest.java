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
        String group) {

    String launchType() {
        return provider.map(name -> CapacityProviders.isFargate(name) ? "FARGATE" : "EC2")
                .orElseGet(settings::launchType);
    }

    boolean onFargate() {
        return launchType().equals("FARGATE");
    }
}
