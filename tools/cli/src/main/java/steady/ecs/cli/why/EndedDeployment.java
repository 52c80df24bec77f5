package steady.ecs.cli.why;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.check.live.LiveChecks;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.Finding;
import steady.ecs.core.diagnosis.ServiceEvents;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.Services;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.ConvergenceSettings;
import steady.ecs.core.rollout.Postmortem;
import steady.ecs.core.rollout.Rollout;
import steady.ecs.core.rollout.Snapshot;
import steady.ecs.core.rollout.Verdict;

/** Gathers what is left of a failed deployment, or of a deleted service: stopped tasks for an hour, and events. */
record EndedDeployment(AwsCalls aws, ServiceRef ref, Service service, ConvergenceSettings settings) {
    private static final int MOST_TASKS = 500;

    /** ECS reports a task's failure a moment after it has counted it. */
    private static final Duration LATE_EVENTS = Duration.ofSeconds(5);

    /** ECS promises to show a stopped task for this long. */
    private static final Duration TASKS_LAST = Duration.ofHours(1);

    /**
     * @param forgottenTask a task that only an event still names, if ECS has forgotten the tasks themselves
     */
    record Explained(
            Deployment deployment, Verdict.Failed failed, boolean tasksAreForgotten, Optional<String> forgottenTask) {}

    Explained explain(DeploymentHistory.Failure failure) {
        Optional<List<Task>> stopped = aws.optional(this::stoppedTasks);
        Optional<String> id = failure.deployment()
                .id()
                .or(() -> stopped.stream()
                        .flatMap(List::stream)
                        .max(Comparator.comparing(Task::createdAt))
                        .map(Task::startedBy));
        List<Task> ours = stopped.orElse(List.of()).stream()
                .filter(task -> id.equals(Optional.ofNullable(task.startedBy())))
                .toList();
        String taskDefinition = ours.stream()
                .map(Task::taskDefinitionArn)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(failure.deployment().taskDefinition());
        Instant endedAt = failure.ending().at();
        Instant beganAt =
                Objects.requireNonNullElseGet(failure.deployment().beganAt(), () -> lastSteadyStateBefore(endedAt));

        Instant lastStop = ours.stream().map(Task::stoppingAt).reduce(null, Times::latest);
        Snapshot snapshot = Snapshot.of(
                        Objects.requireNonNullElse(lastStop, endedAt), asDeployed(failure.deployment(), endedAt))
                .withStopped(stopped.map(any -> new Snapshot.Sample(ours, true)))
                .withDefinition(Optional.ofNullable(taskDefinition)
                        .flatMap(name -> aws.optional(() -> aws.ecs().taskDefinition(name))));
        Rollout rollout =
                new Rollout(id.orElse(null), taskDefinition, beganAt, service.createdAt(), 1, null, 0, false, null);
        Verdict.Failed failed = Postmortem.of(failure.ending(), snapshot, rollout, settings);
        Finding finding = failed.diagnosis().orElseThrow().finding();

        List<String> started = new ServiceEvents(eventsUntil(endedAt), beganAt)
                .startedTaskIds()
                .toList();
        boolean areForgotten = stopped.isPresent()
                && ours.isEmpty()
                && beganAt.plus(TASKS_LAST).isBefore(aws.ecs().now())
                && !finding.is(Cause.Kind.PLACEMENT);
        return new Explained(
                new Deployment(
                        id,
                        taskDefinition,
                        failure.deployment().beganAt(),
                        failure.deployment().revision()),
                failed.explainedBy(new LiveChecks(aws).explain(finding, snapshot, null)),
                areForgotten,
                // The first task had the most time to fail, and to say why.
                started.stream().reduce((later, earlier) -> earlier).filter(any -> areForgotten));
    }

    /** ECS refuses the name of a deleted service, so its tasks are looked for among the cluster's. */
    private List<Task> stoppedTasks() {
        TaskFilter filter = Services.isActive(service)
                ? TaskFilter.ofService(ref.name(), DesiredStatus.STOPPED)
                : TaskFilter.ofCluster(DesiredStatus.STOPPED);
        List<String> arns =
                aws.ecs().taskArns(ref.cluster(), filter, null, MOST_TASKS).arns();
        return aws.ecs().tasks(ref.cluster(), arns).stream()
                .filter(task -> task.createdAt() != null
                        && (Services.isActive(service) || ("service:" + ref.name()).equals(task.group())))
                .toList();
    }

    /** The service with the deployment's settings and events, and a need for tasks that it no longer has. */
    private Service asDeployed(Deployment deployment, Instant endedAt) {
        Service.Builder deployed = service.toBuilder()
                .desiredCount(1)
                .deployments(List.of())
                .taskSets(List.of())
                .events(eventsUntil(endedAt.plus(LATE_EVENTS)));
        deployment
                .revision()
                .ifPresent(revision -> deployed.networkConfiguration(revision.networkConfiguration())
                        .launchType(revision.launchTypeAsString())
                        .capacityProviderStrategy(revision.capacityProviderStrategy())
                        .platformVersion(revision.platformVersion())
                        .loadBalancers(revision.loadBalancers()));
        return deployed.build();
    }

    private Instant lastSteadyStateBefore(Instant time) {
        return new ServiceEvents(eventsUntil(time), Instant.EPOCH)
                .lastSteadyStateAt()
                .filter(any -> Services.isActive(service))
                .orElse(Objects.requireNonNullElse(service.createdAt(), Instant.EPOCH));
    }

    private List<ServiceEvent> eventsUntil(Instant time) {
        return service.events().stream()
                .filter(event -> !Times.isAfter(event.createdAt(), time))
                .toList();
    }
}
