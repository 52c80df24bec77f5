package steady.ecs.simulator.engine;

import static steady.ecs.simulator.support.ApiException.invalid;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import steady.ecs.simulator.scenario.TaskOutcome;
import steady.ecs.simulator.support.ApiException;

/** ECS's messages and errors that several parts of the simulator use. */
public final class EcsMessages {
    static final int TASKS_PER_EVENT = 10;
    static final String SEE_GUIDE =
            "For more information, see the Troubleshooting section of the Amazon ECS Developer Guide.";
    static final String NO_MATCH =
            "was unable to place a task because no container instance met all of its requirements. ";

    /** The event for an empty "cluster" or "capacity provider". */
    static String noInstances(String where) {
        return NO_MATCH + "Reason: No Container Instances were found in your " + where + ". " + SEE_GUIDE;
    }

    static String noInstances(LaunchRequest launch) {
        return noInstances(launch.provider().isPresent() ? "capacity provider" : "cluster");
    }

    /** The event for a cluster whose instances all have an obstacle. */
    static String closestInstance(String id, String obstacle) {
        return NO_MATCH + "The closest matching (container-instance " + id + ") " + obstacle + ". " + SEE_GUIDE;
    }

    static TaskOutcome roleNotAssumable(String arn) {
        return TaskOutcome.unplaceable(
                "failed to launch a task with (error ECS was unable to assume the role '" + arn
                        + "' that was provided for this task. Please verify that the role being passed has the proper trust relationship and permissions and that your IAM user has permissions to pass this role.).");
    }

    /** The agent retries a missing image for about two minutes before the task stops. */
    static TaskOutcome missingImage(String image) {
        return TaskOutcome.failsToStart(imageNotFound(image)).pullingFor(Duration.ofSeconds(105));
    }

    public static String imageNotFound(String image) {
        return "CannotPullContainerError: pull image manifest has been retried 7 time(s): failed to resolve ref "
                + image + ": " + image + ": not found";
    }

    static TaskOutcome upperCaseRepository() {
        return TaskOutcome.failsToStart(
                "CannotPullContainerError: invalid reference format: repository name must be lowercase");
    }

    public static ApiException clusterNotFound() {
        return new ApiException("ClusterNotFoundException", "Cluster not found.");
    }

    public static ApiException serviceNotFound() {
        return new ApiException("ServiceNotFoundException", "Service not found.");
    }

    public static ApiException clusterNotActive() {
        return ApiException.client("Cluster was not ACTIVE.");
    }

    public static ApiException clusterBusy() {
        return new ApiException(
                "UpdateInProgressException",
                "The specified cluster is in a busy state. Cluster attachments must be in UPDATE_COMPLETE or UPDATE_FAILED state before they can be updated. Wait and try again.");
    }

    public static ApiException providerNotActive(String name) {
        return invalid("The specified capacity provider '" + name
                + "' is not in an ACTIVE state. Specify a valid capacity provider and try again.");
    }

    public static ApiException noLoadBalancer(String targetGroupArn) {
        return invalid("The target group with targetGroupArn " + targetGroupArn
                + " does not have an associated load balancer.");
    }

    public static ApiException notIdempotent() {
        return invalid("Creation of service was not idempotent.");
    }

    public static ApiException deploymentsActive() {
        return invalid("The service cannot be stopped while deployments are active.");
    }

    static String taskList(List<Task> tasks) {
        return tasks.stream().map(task -> "(task " + task.id + ")").collect(Collectors.joining(" "));
    }
}
