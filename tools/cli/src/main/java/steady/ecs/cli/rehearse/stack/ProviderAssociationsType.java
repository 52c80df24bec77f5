package steady.ecs.cli.rehearse.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import steady.ecs.simulator.cloudformation.Action;

/** Gives a cluster its capacity providers, which decide where a service with no launch type runs. */
public final class ProviderAssociationsType extends NativeType {
    static final String TYPE = "AWS::ECS::ClusterCapacityProviderAssociations";
    static final String CLUSTER = "Cluster";

    public ProviderAssociationsType(EcsEmulator ecs) {
        super(TYPE, CLUSTER, ecs);
    }

    /** A delete leaves the providers attached: services that use them seldom depend on this resource. */
    @Override
    void apply(Action action, ObjectNode model, String logicalId) {
        if (action != Action.DELETE) {
            ObjectNode request = EcsRequest.of(model);
            request.withArrayProperty("capacityProviders");
            request.withArrayProperty("defaultCapacityProviderStrategy");
            ecs.call("PutClusterCapacityProviders", request);
        }
    }
}
