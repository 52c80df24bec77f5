package steady.ecs.simulator.engine;

import java.util.Optional;

/**
 * What to launch, where and for whom.
 *
 * @param deployment empty for a standalone task
 */
record LaunchRequest(
        Cluster cluster,
        Definition definition,
        ServiceSettings spec,
        Optional<String> provider,
        Optional<Deployment> deployment,
        String startedBy,
        String group) {

    String launchType() {
        return provider.map(name -> Providers.isFargate(name) ? "FARGATE" : "EC2")
                .orElseGet(spec::launchType);
    }

    boolean onFargate() {
        return launchType().equals("FARGATE");
    }
}
