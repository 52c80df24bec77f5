package steady.ecs.service.predeploy;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.Page;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.aws.TaskStopper;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.PreDeployTag;
import steady.ecs.core.model.PreDeployTasks;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Text;
import steady.ecs.core.model.Times;
import steady.ecs.service.stored.PreDeploySearch;

/** Finds a service's pre-deploy tasks that have not stopped, whichever operation launched them. */
public final class RemainingPreDeployTasks {
    /** There is one at a time, so this only bounds the callback context. */
    private static final int MOST_FOLLOWED = 20;

    private final AwsCalls aws;
    private final ServiceRef ref;
    private final PreDeploySearch search;

    /** The tasks that the callback context had when this was made. */
    private final List<String> stored;

    /** The tasks that are left, and whether reads can be hiding no other. */
    public record Found(List<Task> left, boolean isComplete) {}

    public RemainingPreDeployTasks(AwsCalls aws, ServiceRef ref, PreDeploySearch search) {
        this.aws = aws;
        this.ref = ref;
        this.search = search;
        this.stored = search.followed;
    }

    /** Takes what a read of the service says of its last pre-deploy task. */
    public void note(Service service) {
        search.since = service.createdAt();
        PreDeployTag.of(service)
                .filter(tag -> tag.mayBeLaunching(aws.ecs().now()))
                .ifPresent(tag -> {
                    search.mayBeHidden = true;
                    search.followed = union(search.followed, List.of(tag.task()));
                });
    }

    /** A task that was not created before the given time belongs to another service that has taken the name. */
    public Found find(Instant before) {
        Page listed = running();
        List<String> ids =
                union(search.followed, listed.arns().stream().map(Arns::nameOf).toList());
        List<Task> shown = aws.ecs().tasks(ref.cluster(), ids);
        List<Task> ours = shown.stream().filter(task -> isOurs(task, before)).toList();
        List<Task> left = ours.stream().filter(task -> !Tasks.hasStopped(task)).toList();
        List<String> missing =
                ids.stream().filter(id -> !Tasks.idsOf(shown).contains(id)).toList();
        search.followed = union(Tasks.idsOf(left), missing);
        search.sawTheEnd |= ours.stream().anyMatch(task -> Tasks.hasStopped(task) && task.startedAt() != null);
        boolean mayLackOne = !listed.isLast() || !missing.isEmpty() || (search.mayBeHidden && !search.sawTheEnd);
        return new Found(left, search.waited.hasPassed(Consistency.AFTER_WRITE, aws) || !mayLackOne);
    }

    /**
     * Lets the tasks finish, but stops one whose own time has run out.
     *
     * @return what there is still to wait for, in words
     */
    public Optional<String> awaitEnd() {
        Found found = find(Instant.MAX);
        Instant now = aws.ecs().now();
        stop(
                found.left().stream()
                        .filter(task -> !now.isBefore(PreDeployTasks.deadlineOf(task)))
                        .toList(),
                PreDeployTasks.TIMEOUT_REASON);
        List<Task> awaited = found.left().stream()
                .filter(task -> now.isBefore(PreDeployTasks.deadlineOf(task).plus(PreDeployTasks.LONGEST_STOP))
                        || !Tasks.isToldToStop(task))
                .toList();
        if (!awaited.isEmpty()) {
            return Optional.of("Waiting for the pre-deploy task " + Text.some(Tasks.idsOf(awaited))
                    + " of an earlier operation to end");
        }
        return found.isComplete()
                ? Optional.empty()
                : Optional.of("Making sure that no earlier pre-deploy task is running");
    }

    /**
     * Stops those of these tasks that an earlier invocation has stored. A stopped task leaves the list, so a second delivery
     * of this invocation would never learn of any other, and its reply may be the one that counts.
     */
    public void stop(List<Task> tasks, String reason) {
        new TaskStopper(aws, ref.cluster(), reason)
                .stop(tasks.stream()
                        .filter(task -> !Tasks.isToldToStop(task) && stored.contains(Arns.nameOf(task.taskArn())))
                        .toList());
    }

    /** A stale read may lack a new cluster, and so hide a task as it does in any other way. */
    private Page running() {
        try {
            return aws.ecs().taskArns(ref.cluster(), TaskFilter.ofPreDeployTasks(ref.name()), null, Page.SIZE);
        } catch (AwsError error) {
            if (error.is("ClusterNotFoundException")) {
                return new Page(List.of(), null);
            }
            throw error;
        }
    }

    private boolean isOurs(Task task, Instant before) {
        return PreDeployTasks.isOf(ref.name(), task)
                && Times.isAfter(task.createdAt(), search.since)
                && task.createdAt().isBefore(before);
    }

    private static List<String> union(List<String> some, List<String> others) {
        return Stream.concat(some.stream(), others.stream())
                .filter(id -> !id.isEmpty())
                .distinct()
                .limit(MOST_FOLLOWED)
                .toList();
    }
}
