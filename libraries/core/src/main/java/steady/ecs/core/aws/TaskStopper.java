package steady.ecs.core.aws;

import java.util.List;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.StopTaskRequest;
import software.amazon.awssdk.services.ecs.model.Task;

/** Stops tasks of one cluster. The reason becomes each task's stoppedReason. */
public record TaskStopper(AwsCalls aws, String cluster, String reason) {
    /** StopTask takes one task, so only this many are stopped at a time. The caller's next poll finds the rest. */
    private static final int MOST_AT_A_TIME = 40;

    public void stop(List<Task> tasks) {
        var request = StopTaskRequest.builder().cluster(cluster).reason(reason);
        for (Task task : tasks.subList(0, Math.min(tasks.size(), MOST_AT_A_TIME))) {
            try {
                aws.write(request.task(task.taskArn()).build(), EcsClient::stopTask);
            } catch (AwsError error) {
                if (!error.says("task was not found")) {
                    throw error;
                }
            }
        }
    }
}
