package steady.ecs.core.model;

import java.util.List;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.Task;

/** Questions about ECS's record of a task. */
public final class Tasks {
    private static final int SHORT_ID = 8;

    public static boolean isRunning(Task task) {
        return "RUNNING".equals(task.lastStatus());
    }

    public static boolean isUnhealthy(Task task) {
        return task.healthStatus() == HealthStatus.UNHEALTHY;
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

    /** As much of a task's id as messages show. */
    public static String shortId(String id) {
        return id.substring(0, Math.min(SHORT_ID, id.length()));
    }

    public static List<String> idsOf(List<Task> tasks) {
        return tasks.stream().map(task -> Arns.nameOf(task.taskArn())).toList();
    }
}
