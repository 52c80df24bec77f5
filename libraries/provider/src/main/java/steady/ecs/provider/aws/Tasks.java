package steady.ecs.provider.aws;

import java.util.List;
import java.util.function.Consumer;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.DescribeTasksRequest;
import software.amazon.awssdk.services.ecs.model.ListTasksRequest;
import software.amazon.awssdk.services.ecs.model.ListTasksResponse;
import software.amazon.awssdk.services.ecs.model.StopTaskRequest;
import software.amazon.awssdk.services.ecs.model.Task;

/** The tasks of one cluster. */
public record Tasks(AwsCalls aws, String cluster) {
    private static final String STOP_REASON = "CloudFormation stack deletion";

    /** StopTask takes one task, so an invocation stops this many and leaves the rest to the next. */
    private static final int STOPS_PER_INVOCATION = 40;

    public Page list(String from, int enough, Consumer<ListTasksRequest.Builder> filter) {
        return Page.collect(from, enough, token -> {
            ListTasksRequest request = ListTasksRequest.builder()
                    .cluster(cluster)
                    .nextToken(token)
                    .applyMutation(filter)
                    .build();
            ListTasksResponse page = aws.read(request, EcsClient::listTasks);
            return new Page(page.taskArns(), page.nextToken());
        });
    }

    public List<Task> describe(List<String> arnsOrIds) {
        return Page.batches(arnsOrIds, Page.SIZE).stream()
                .map(batch -> DescribeTasksRequest.builder()
                        .cluster(cluster)
                        .tasks(batch)
                        .build())
                .flatMap(request -> aws.read(request, EcsClient::describeTasks).tasks().stream())
                .toList();
    }

    public void stopForDeletion(List<Task> tasks) {
        for (Task task : tasks.subList(0, Math.min(tasks.size(), STOPS_PER_INVOCATION))) {
            StopTaskRequest request = StopTaskRequest.builder()
                    .cluster(cluster)
                    .task(task.taskArn())
                    .reason(STOP_REASON)
                    .build();
            try {
                aws.write(request, EcsClient::stopTask);
            } catch (AwsError error) {
                if (!error.says("task was not found")) {
                    throw error;
                }
            }
        }
    }

    public static boolean hasStopped(Task task) {
        return "STOPPED".equals(task.lastStatus()) || "DELETED".equals(task.lastStatus());
    }

    public static boolean isToldToStop(Task task) {
        return "STOPPED".equals(task.desiredStatus()) || hasStopped(task);
    }

    public static boolean belongsToAService(Task task) {
        return task.group() != null && task.group().startsWith("service:");
    }

    public static List<String> idsOf(List<Task> tasks) {
        return tasks.stream().map(task -> Arns.nameOf(task.taskArn())).toList();
    }
}
