package steady.ecs.simulator.scenario;

import java.util.Optional;

/**
 * What a container instance offers.
 *
 * @param external whether it serves the EXTERNAL launch type and not EC2
 */
public record InstanceType(int cpu, int memory, Optional<String> capacityProvider, boolean external) {
    /** An EC2 instance with room for any number of tasks. */
    public static InstanceType unlimited() {
        return sized(Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    /** An EC2 instance with this many CPU units and MiB. */
    public static InstanceType sized(int cpu, int memory) {
        return new InstanceType(cpu, memory, Optional.empty(), false);
    }

    public InstanceType asExternal() {
        return new InstanceType(cpu, memory, capacityProvider, true);
    }
}
