package steady.ecs.core.aws;

import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import steady.ecs.core.model.PreDeployTasks;

/** Which of a cluster's tasks to list. A null member matches every task. */
public record TaskFilter(String serviceName, String startedBy, DesiredStatus desiredStatus) {
    public static TaskFilter ofService(String serviceName, DesiredStatus desiredStatus) {
        return new TaskFilter(serviceName, null, desiredStatus);
    }

    public static TaskFilter ofCluster(DesiredStatus desiredStatus) {
        return new TaskFilter(null, null, desiredStatus);
    }

    public static TaskFilter ofDeployment(String deploymentId) {
        return new TaskFilter(null, deploymentId, null);
    }

    /** Only those that have not been told to stop, since ECS takes no other filter with startedBy. */
    public static TaskFilter ofPreDeployTasks(String serviceName) {
        return new TaskFilter(null, PreDeployTasks.startedBy(serviceName), null);
    }
}
