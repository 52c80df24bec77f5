package steady.ecs.simulator.cloudformation;

/** A resource type's handlers, as CloudFormation sees them: JSON in, JSON out. */
@FunctionalInterface
public interface Provider {
    byte[] invoke(byte[] request);
}
