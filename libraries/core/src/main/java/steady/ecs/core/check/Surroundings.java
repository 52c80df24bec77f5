package steady.ecs.core.check;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import lombok.With;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.RollingLimits;

/** A service that is about to be deployed, and what is known of its task definition and its essential images. */
public record Surroundings(
        PlannedService service, Fact<TaskDefinition> taskDefinition, Map<String, Fact<String>> images) {

    /**
     * The settings that the service will have.
     *
     * @param sendsTaskDefinition whether the task definition is sent to ECS, or is the one that the service already runs
     * @param rollingLimits present if a rolling deployment will have to replace healthy tasks
     * @param runningTaskDefinitions those of the tasks that the service runs now
     */
    @With
    public record PlannedService(
            String taskDefinition,
            boolean sendsTaskDefinition,
            int desiredCount,
            List<LoadBalancerTarget> loadBalancers,
            boolean hasAwsvpcConfiguration,
            boolean onFargate,
            Optional<RollingLimits> rollingLimits,
            List<String> runningTaskDefinitions) {
        boolean namesARevision() {
            return Arns.nameOf(taskDefinition).contains(":");
        }
    }

    /** Where a load balancer sends traffic. The name is empty, or the port 0, if the service does not give it. */
    public record LoadBalancerTarget(String containerName, int containerPort) {}
}
