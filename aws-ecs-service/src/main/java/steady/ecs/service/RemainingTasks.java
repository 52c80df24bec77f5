package steady.ecs.service;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.ListTasksRequest;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.provider.aws.AwsCalls;
import steady.ecs.provider.aws.AwsError;
import steady.ecs.provider.aws.Page;
import steady.ecs.provider.aws.Tasks;
import steady.ecs.service.watch.ServiceRef;

/**
 * Looks through a deleted service's tasks for any that have not stopped: first those still wanted, then those told to
 * stop. An invocation reads a bounded stretch and keeps its place.
 *
 * @param launchesEndedAt tasks created from then on belong to a service that has taken the name, seen or not
 */
record RemainingTasks(AwsCalls aws, ServiceRef ref, Instant launchesEndedAt) {
    private static final int TASKS_PER_INVOCATION = 1000;

    /** Where a pass has got to. It is kept in the callback context. */
    static final class Place {
        boolean pastRunning;
        String cursor;

        /** ECS stops listing by service once it has forgotten the service. */
        boolean wholeCluster;
    }

    /** @param finished whether this stretch ended a pass */
    record Stretch(List<Task> left, boolean finished) {}

    Stretch next(Place place) {
        if (!place.pastRunning) {
            Stretch running = read(place, DesiredStatus.RUNNING);
            if (!running.finished()) {
                return running;
            }
            place.pastRunning = true;
        }
        Stretch stopping = read(place, DesiredStatus.STOPPED);
        place.pastRunning = !stopping.finished() && stopping.left().isEmpty();
        return stopping;
    }

    private Stretch read(Place place, DesiredStatus status) {
        Tasks tasks = new Tasks(aws, ref.cluster());
        Consumer<ListTasksRequest.Builder> filter =
                request -> request.desiredStatus(status).serviceName(place.wholeCluster ? null : ref.name());
        Page page;
        try {
            page = tasks.list(place.cursor, TASKS_PER_INVOCATION, filter);
        } catch (AwsError error) {
            if (error.is("ClusterNotFoundException")) {
                return new Stretch(List.of(), true);
            }
            if (place.wholeCluster || !error.is("ServiceNotFoundException")) {
                throw error;
            }
            place.wholeCluster = true;
            place.cursor = null;
            return read(place, status);
        }
        List<Task> left = tasks.describe(page.arns()).stream()
                .filter(task -> !Tasks.hasStopped(task) && isOurs(task, place.wholeCluster))
                .toList();
        place.cursor = left.isEmpty() ? page.next() : null;
        return new Stretch(left, left.isEmpty() && page.isLast());
    }

    /** Anyone can run a task under any group, but only the scheduler starts one as a deployment. */
    private boolean isOurs(Task task, boolean fromWholeCluster) {
        boolean beforeSuccessor = task.createdAt() != null && task.createdAt().isBefore(launchesEndedAt);
        return beforeSuccessor
                && ("service:" + ref.name()).equals(task.group())
                && (!fromWholeCluster || String.valueOf(task.startedBy()).startsWith("ecs-svc/"));
    }
}
