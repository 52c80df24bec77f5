package steady.ecs.cli.containers.plan;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One task, as it is run here.
 *
 * @param architecture as an engine names it; empty if it depends on the instance
 * @param sidecarsLeftOut the names of containers that are not run, and count as running and healthy
 * @param standInVolumes the names of volumes whose real storage is outside the task
 * @param gracePeriod how long the service ignores failed health checks
 * @param isOneOff whether the task is meant to end. No scheduler then acts on its health checks
 */
public record TaskPlan(
        List<ContainerPlan> containers,
        Network network,
        Optional<String> architecture,
        List<String> sidecarsLeftOut,
        Set<String> standInVolumes,
        List<Target> targets,
        Duration gracePeriod,
        boolean onFargate,
        boolean isOneOff) {

    /** How a task's containers reach each other. */
    public enum Network {
        /** On localhost, as under {@code awsvpc} and {@code host}. */
        SHARED,
        /** Each has its own address, and finds others through links. */
        BRIDGE,
        NONE
    }

    /** A container's port that a load balancer checks. */
    public record Target(String container, int port, TargetCheck check) {}
}
