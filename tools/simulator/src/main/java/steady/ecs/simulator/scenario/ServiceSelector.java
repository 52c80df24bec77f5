package steady.ecs.simulator.scenario;

import steady.ecs.simulator.support.Arns;

/** Picks out a service, which need not exist yet. */
public sealed interface ServiceSelector {
    boolean matches(String clusterName, String serviceName);

    /** The service of this name. The cluster may be given by name or ARN. */
    static ServiceSelector named(String cluster, String service) {
        return new Named(Arns.name(cluster), Arns.name(service));
    }

    /**
     * A service in any cluster whose name is this prefix, a hyphen and a suffix of letters and digits. CloudFormation
     * generates such names, with {@code STACK-LogicalId} as the prefix.
     */
    static ServiceSelector generated(String prefix) {
        return new Generated(prefix);
    }

    record Named(String cluster, String service) implements ServiceSelector {
        @Override
        public boolean matches(String clusterName, String serviceName) {
            return cluster.equals(clusterName) && service.equals(serviceName);
        }
    }

    record Generated(String prefix) implements ServiceSelector {
        @Override
        public boolean matches(String clusterName, String serviceName) {
            return serviceName.startsWith(prefix)
                    && serviceName.substring(prefix.length()).matches("-[A-Za-z0-9]+");
        }
    }
}
