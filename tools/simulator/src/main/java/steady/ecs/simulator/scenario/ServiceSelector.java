package steady.ecs.simulator.scenario;

import steady.ecs.simulator.support.Arns;

/** Picks out a service, which need not exist yet. */
public record ServiceSelector(String clusterName, String serviceName) {
    /** Either may be given by name or ARN. */
    public static ServiceSelector named(String cluster, String service) {
        return new ServiceSelector(Arns.name(cluster), Arns.name(service));
    }

    public boolean matches(String cluster, String service) {
        return equals(named(cluster, service));
    }
}
