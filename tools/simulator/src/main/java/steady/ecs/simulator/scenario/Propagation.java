package steady.ecs.simulator.scenario;

/** Errors that ECS gives while something new has not reached it yet. See {@code Account.propagate}. */
public enum Propagation {
    /** CreateCluster and CreateService cannot assume the service-linked role. */
    SERVICE_LINKED_ROLE,
    /** A target group sent to CreateService or UpdateService has no load balancer. */
    TARGET_GROUP_NOT_ATTACHED,
    /** ECS cannot assume the role that validates a load balancer sent to CreateService or UpdateService. */
    LOAD_BALANCER_ROLE,
    /** CreateService does not find the cluster. */
    CLUSTER_NOT_FOUND,
    /** PutClusterCapacityProviders finds the cluster not ACTIVE. */
    CLUSTER_NOT_ACTIVE,
    /** PutClusterCapacityProviders finds a provider not ACTIVE. */
    CAPACITY_PROVIDER_NOT_ACTIVE,
    /** PutClusterCapacityProviders and DeleteCluster find the cluster busy. */
    CLUSTER_BUSY,
    /** A call that passes a role is denied {@code iam:PassRole}. */
    PASS_ROLE,
    /** CreateService finds the name still taken, as it can just after a finished delete. */
    NAME_STILL_TAKEN,
    /** DeleteService finds deployments active. */
    DEPLOYMENTS_ACTIVE,
    /** ECS cannot assume the role of a volume, a VPC Lattice or a load balancer's advanced configuration. */
    INFRASTRUCTURE_ROLE
}
