package steady.ecs.cli.why;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.Task;
import software.amazon.awssdk.services.ecs.model.TaskDefinition;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.check.live.LiveChecks;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.PreDeployResult;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.Consistency;
import steady.ecs.core.model.PreDeployTag;
import steady.ecs.core.model.PreDeployTasks;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.core.rollout.Verdict;

/** Reads a service's latest pre-deploy task, and says whether that is what a deployment waits for or has failed on. */
@RequiredArgsConstructor
public final class LatestPreDeployTask {
    /** How long after a success the handler may take to start the rollout. */
    private static final Duration ROLLOUT_EXPECTED_WITHIN = Duration.ofMinutes(1);

    /**
     * What is known of the task.
     *
     * @param task empty if none was launched, or ECS does not show it
     * @param report present unless the task has succeeded and the rollout is due or done
     * @param at when the task was launched, or else when its tag was written
     */
    public record Seen(Optional<Task> task, Optional<Report> report, Instant at) {
        /** ECS shows a stopped task for about an hour. A failure counts as current for as long. */
        public boolean isCurrent(Instant now) {
            return task.isPresent() || now.isBefore(at.plus(Duration.ofHours(1)));
        }
    }

    private final AwsCalls aws;
    private final ServiceRef ref;
    private final JudgingOptions options;

    /** These two are kept so that a watch does not read a task again once it has ended. */
    private Optional<Task> last = Optional.empty();

    private Optional<Report> lastFailure = Optional.empty();

    /**
     * Empty if the service has had none since its current deployment began. A service without the tag costs no call,
     * unless its running tasks are to be searched, as they must be where Steady's tags are off.
     */
    public Optional<Seen> read(Service service, boolean searchesWithoutTag) {
        Optional<PreDeployTag> tag = PreDeployTag.of(service);
        if (tag.isPresent()
                ? isFollowedByADeployment(tag.get().at(), service) && last.isEmpty()
                : last.isEmpty() && !searchesWithoutTag) {
            return Optional.empty();
        }
        Optional<Task> task = taskOf(tag);
        Optional<Instant> at = task.map(Task::createdAt).or(() -> tag.map(PreDeployTag::at));
        return at.map(time -> new Seen(
                task, isFollowedByADeployment(time, service) ? Optional.empty() : reportOf(task, tag, service), time));
    }

    /** A create's tag has the service's own time, and its first deployment is about as old. */
    private static boolean isFollowedByADeployment(Instant time, Service service) {
        return TaskGroup.primaryOf(service)
                .filter(primary -> primary.isNewerThan(time))
                .filter(primary -> !time.equals(service.createdAt()))
                .isPresent();
    }

    private Optional<Task> taskOf(Optional<PreDeployTag> tag) {
        Optional<String> lastId = last.map(task -> Arns.nameOf(task.taskArn()));
        Optional<String> id = tag.isPresent() ? tag.map(PreDeployTag::task).filter(named -> !named.isEmpty()) : lastId;
        if (id.equals(lastId) && last.filter(Tasks::hasStopped).isPresent()) {
            return last;
        }
        Optional<Task> before = last.filter(known -> id.equals(lastId));
        boolean mayBeUnnamed =
                tag.map(known -> known.mayBeLaunching(aws.ecs().now())).orElse(true);
        last = aws.optional(() -> aws.ecs()
                        .tasks(
                                ref.cluster(),
                                id.map(List::of).orElseGet(() -> mayBeUnnamed ? runningTasks() : List.of())))
                .flatMap(tasks -> tasks.stream()
                        .filter(task -> PreDeployTasks.isOf(ref.name(), task))
                        .findFirst())
                .or(() -> before);
        lastFailure = Optional.empty();
        return last;
    }

    private List<String> runningTasks() {
        return aws.ecs()
                .taskArns(ref.cluster(), TaskFilter.ofPreDeployTasks(ref.name()), null, 1)
                .arns();
    }

    private Optional<Report> reportOf(Optional<Task> shown, Optional<PreDeployTag> tag, Service service) {
        if (shown.isEmpty()) {
            return tag.flatMap(known -> withoutTheTask(known, service));
        }
        Task task = shown.get();
        String name = "The pre-deploy task " + Tasks.shortId(Arns.nameOf(task.taskArn()));
        if (!Tasks.hasStopped(task)) {
            return waiting(name + " is " + String.valueOf(task.lastStatus()).toLowerCase(Locale.ROOT) + ".", service);
        }
        PreDeployResult result = resultOf(task, Optional.empty());
        Instant endedAt = Objects.requireNonNullElse(task.stoppedAt(), task.createdAt());
        if (result instanceof PreDeployResult.Succeeded) {
            boolean hasRollout = Services.orZero(service.desiredCount()) > Services.orZero(service.runningCount())
                    || TaskGroup.primaryOf(service)
                            .filter(primary -> Times.isAfter(primary.updatedAt(), endedAt))
                            .isPresent();
            return hasRollout
                            || !isWithin(
                                    ROLLOUT_EXPECTED_WITHIN,
                                    Times.latest(
                                            endedAt, tag.map(PreDeployTag::at).orElse(null)))
                    ? Optional.empty()
                    : waiting(name + " has succeeded, and the rollout has not begun.", service);
        }
        boolean mayBeTriedAgain = result instanceof PreDeployResult.NeverBegan
                && tag.filter(known -> known.state() == PreDeployTag.State.STARTED)
                        .isPresent()
                && isWithin(Consistency.AFTER_WRITE, endedAt);
        if (mayBeTriedAgain) {
            return waiting(name + " could not start, and may be tried again.", service);
        }
        lastFailure = lastFailure.or(() -> Optional.of(failureOf(task, service)));
        return lastFailure;
    }

    private Optional<Report> withoutTheTask(PreDeployTag tag, Service service) {
        if (tag.state() == PreDeployTag.State.FAILED || !tag.cause().isEmpty()) {
            Optional<Cause> cause = Cause.withCode(tag.cause());
            return Optional.of(Report.of(
                            ref.name(),
                            Report.Outcome.FAILED,
                            "The pre-deploy task failed, so the rollout did not begin.")
                    .cause(cause.orElse(Cause.UNKNOWN))
                    .moreEvidence(
                            (tag.task().isEmpty() ? "ECS did not launch it" : "ECS no longer shows task " + tag.task())
                                    + ", and it was given up at " + tag.at())
                    .fix("The stack's event has the whole message, which 'steady why --stack' shows.")
                    .build());
        }
        return tag.state() == PreDeployTag.State.STARTED && isWithin(Consistency.AFTER_WRITE, tag.at())
                ? waiting("The pre-deploy task is being launched.", service)
                : Optional.empty();
    }

    private Report failureOf(Task task, Service service) {
        Optional<TaskDefinition> definition = aws.optional(() -> aws.ecs().taskDefinition(task.taskDefinitionArn()));
        Finding finding = resultOf(task, definition).failure().orElseThrow();
        Snapshot snapshot = Snapshot.of(aws.ecs().now(), service).withDefinition(definition);
        Verdict.Failed failed = Verdict.Failed.ofPreDeployTask(
                        finding, 1, Duration.ZERO, task.taskDefinitionArn(), definition)
                .explainedBy(new LiveChecks(aws).explain(finding, snapshot, null));
        return new FailureDetails(aws, new DeploymentHistory(aws, ref, service), options.logLines())
                .withoutChanges(ref.name(), failed, Optional.empty())
                .outcome(Report.Outcome.FAILED)
                .deployment(
                        "Not begun. Its pre-deploy task, of task definition " + Arns.nameOf(task.taskDefinitionArn())
                                + ", was launched at " + task.createdAt().truncatedTo(ChronoUnit.SECONDS))
                .build();
    }

    private PreDeployResult resultOf(Task task, Optional<TaskDefinition> definition) {
        return PreDeployResult.of(task, definition, aws.ecs().now());
    }

    private Optional<Report> waiting(String message, Service service) {
        return Optional.of(
                        Report.of(ref.name(), Report.Outcome.WAITING, message).build())
                .filter(report -> Services.isActive(service));
    }

    private boolean isWithin(Duration duration, Instant since) {
        return aws.ecs().now().isBefore(since.plus(duration));
    }
}
