package steady.ecs.core.rollout;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import lombok.With;
import software.amazon.awssdk.services.ecs.model.ContainerDefinition;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceDeployment;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.diagnosis.CheckFinding;

/**
 * What one poll read about a service. Each optional part is empty if it was not needed or could not be read.
 *
 * @param stopped tasks of the service that have been told to stop, of any deployment
 * @param live tasks of our deployment that have not been told to stop
 * @param serviceDeployment our deployment in the service deployment API
 * @param check what a live check found that explains a failed task
 * @param stackIsQuiet whether the stack is known to be making nothing that could mend that
 */
@With
public record Snapshot(
        Instant now,
        Service service,
        Optional<Sample> stopped,
        Optional<Sample> live,
        Optional<ServiceDeployment> serviceDeployment,
        Optional<Capacity> capacity,
        Optional<TaskDefinition> definition,
        Optional<CheckFinding> check,
        boolean stackIsQuiet) {

    /** Some tasks of a kind, and whether they are all that there are. */
    public record Sample(List<Task> tasks, boolean complete) {}

    /**
     * What the cluster has to run tasks on.
     *
     * @param instances null if the cluster could not be read
     * @param scales whether a capacity provider adds instances by itself. It is true if that is unknown
     */
    public record Capacity(Integer instances, boolean hasDefaultStrategy, boolean scales) {
        boolean hasNoInstances() {
            return instances != null && instances == 0;
        }
    }

    public static Snapshot of(Instant now, Service service) {
        return new Snapshot(
                now,
                service,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                false);
    }

    List<ContainerDefinition> containerDefinitions() {
        return definition.map(TaskDefinition::containerDefinitions).orElse(List.of());
    }
}
