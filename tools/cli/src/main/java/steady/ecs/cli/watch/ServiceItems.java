package steady.ecs.cli.watch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.HealthStatus;
import software.amazon.awssdk.services.ecs.model.LoadBalancer;
import software.amazon.awssdk.services.ecs.model.Service;
import software.amazon.awssdk.services.ecs.model.ServiceEvent;
import software.amazon.awssdk.services.ecs.model.Task;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.EcsReader;
import steady.ecs.core.aws.TaskFilter;
import steady.ecs.core.check.live.Target;
import steady.ecs.core.diagnosis.Cause;
import steady.ecs.core.diagnosis.PreDeployResult;
import steady.ecs.core.diagnosis.StopClassifier;
import steady.ecs.core.diagnosis.StoppedTask;
import steady.ecs.core.model.Arns;
import steady.ecs.core.model.ServiceRef;
import steady.ecs.core.model.TargetGroups;
import steady.ecs.core.model.TaskGroup;
import steady.ecs.core.model.Tasks;
import steady.ecs.core.model.Times;
import steady.ecs.core.rollout.DeploymentStages;
import steady.ecs.core.rollout.Snapshot;

/** A service's deployments, tasks, targets and events, as items to show. A read that fails leaves its items out. */
final class ServiceItems {
    private final Service service;
    private final Instant since;
    private final StopClassifier classifier;
    private final List<Task> tasks = new ArrayList<>();
    private final Map<String, List<Target>> targetsByGroup = new LinkedHashMap<>();

    /** @param since older events and stopped tasks are left out */
    ServiceItems(Service service, Optional<Snapshot> snapshot, Instant since) {
        this.service = service;
        this.since = since;
        this.classifier = new StopClassifier(snapshot.flatMap(Snapshot::definition));
        snapshot.flatMap(Snapshot::stopped).stream()
                .flatMap(sample -> sample.tasks().stream())
                .filter(task -> !Tasks.hasStopped(task) || Times.isAtOrAfter(task.stoppedAt(), since))
                .forEach(tasks::add);
    }

    /** Adds a page of the running tasks, and the targets. The gate reads neither while all is well. */
    void readTasksAndTargets(AwsCalls aws, ServiceRef ref) {
        List<String> stopped = Tasks.idsOf(tasks);
        aws.optional(() -> firstRunningTasks(aws.ecs(), ref)).orElse(List.of()).stream()
                .filter(task -> !stopped.contains(Arns.nameOf(task.taskArn())))
                .forEach(tasks::add);
        service.loadBalancers().stream()
                .map(LoadBalancer::targetGroupArn)
                .filter(Objects::nonNull)
                .forEach(arn -> aws.optional(() -> Target.allIn(arn, aws))
                        .ifPresent(targets -> targetsByGroup.put(arn, targets)));
    }

    private static List<Task> firstRunningTasks(EcsReader ecs, ServiceRef ref) {
        TaskFilter running = TaskFilter.ofService(ref.name(), DesiredStatus.RUNNING);
        return ecs.tasks(
                ref.cluster(), ecs.taskArns(ref.cluster(), running, null, 1).arns());
    }

    List<Item> all() {
        Stream<Item> events = service.events().stream()
                .filter(event -> event.message() != null && Times.isAtOrAfter(event.createdAt(), since))
                .sorted(Comparator.comparing(ServiceEvent::createdAt))
                .map(event -> Item.leaf(
                        Item.Kind.EVENT,
                        event.id() + event.createdAt(),
                        "event",
                        event.message().replaceFirst("^\\(service [\\w-]+\\) ", ""),
                        Item.Health.PAST));
        return Stream.of(
                        TaskGroup.allOf(service).stream().map(this::deployment),
                        targetsByGroup.entrySet().stream().map(group -> targetGroup(group.getKey(), group.getValue())),
                        events)
                .flatMap(Function.identity())
                .toList();
    }

    static Item preDeployTask(Task task, Instant now) {
        String id = Arns.nameOf(task.taskArn());
        PreDeployResult result = PreDeployResult.of(task, Optional.empty(), now);
        String label = "pre-deploy task " + Tasks.shortId(id);
        if (result instanceof PreDeployResult.Succeeded) {
            return Item.leaf(Item.Kind.PRE_DEPLOY_TASK, id, label, "succeeded", Item.Health.GOOD);
        }
        return Item.leaf(
                Item.Kind.PRE_DEPLOY_TASK,
                id,
                label,
                result.failure()
                        .map(finding -> "failed: " + finding.quote())
                        .orElse(String.valueOf(task.lastStatus()).toLowerCase(Locale.ROOT)),
                result.failure().isPresent() ? Item.Health.BAD : Item.Health.CHANGING);
    }

    private Item deployment(TaskGroup group) {
        String stage = group.primary() ? "primary" : "old";
        if (group.state() != null && (group.primary() || group.isFailed())) {
            stage = DeploymentStages.isRollbackTarget(group)
                    ? "rolling back to this"
                    : group.state().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
        String counts = group.running() + "/" + group.desired() + " running"
                + (group.pending() == 0 ? "" : ", " + group.pending() + " pending")
                + (group.failedTasks() == 0 ? "" : ", " + group.failedTasks() + " failed");
        Item.Health health =
                !group.primary() ? Item.Health.PAST : group.isCompleted() ? Item.Health.GOOD : Item.Health.CHANGING;
        return new Item(
                Item.Kind.DEPLOYMENT,
                group.id(),
                "deployment " + Arns.nameOf(String.valueOf(group.taskDefinition())),
                stage + ", " + counts,
                group.isFailed() ? Item.Health.BAD : health,
                tasks.stream()
                        .filter(task -> group.id().equals(task.startedBy()))
                        .sorted(Comparator.comparing(Task::createdAt, Comparator.nullsLast(Comparator.reverseOrder())))
                        .map(this::task)
                        .toList());
    }

    private Item task(Task task) {
        String id = Arns.nameOf(task.taskArn());
        String label = "task " + Tasks.shortId(id);
        List<Item> targets = targetsByGroup.entrySet().stream()
                .flatMap(group -> group.getValue().stream()
                        .filter(target -> isTargetOf(task, target))
                        .map(target -> target(group.getKey(), target)))
                .toList();
        Optional<StoppedTask> stop = classifier.classify(task);
        if (stop.isPresent()) {
            boolean failed = stop.get().cause().kind() != Cause.Kind.BENIGN;
            String state = (Tasks.hasStopped(task) ? "stopped" : "stopping")
                    + (stop.get().cause() == Cause.SCALE_IN
                            ? ""
                            : ": " + stop.get().finding().quote());
            return new Item(Item.Kind.TASK, id, label, state, failed ? Item.Health.BAD : Item.Health.PAST, targets);
        }
        String check = task.healthStatus() == HealthStatus.HEALTHY
                ? ", healthy"
                : Tasks.isUnhealthy(task) ? ", unhealthy" : "";
        Item.Health health = Tasks.isRunning(task) ? Item.Health.GOOD : Item.Health.CHANGING;
        return new Item(
                Item.Kind.TASK,
                id,
                label,
                String.valueOf(task.lastStatus()).toLowerCase(Locale.ROOT) + check,
                Tasks.isUnhealthy(task) ? Item.Health.BAD : health,
                targets);
    }

    /** It lists the targets that are not shown under a task, such as instances. */
    private Item targetGroup(String arn, List<Target> targets) {
        Map<String, Long> byState = targets.stream()
                .collect(Collectors.groupingBy(
                        target -> String.valueOf(target.state()), TreeMap::new, Collectors.counting()));
        String counts = byState.entrySet().stream()
                .map(state -> state.getValue() + " " + state.getKey())
                .collect(Collectors.joining(", "));
        return new Item(
                Item.Kind.TARGET_GROUP,
                arn,
                "target group " + TargetGroups.withNamesForArns(arn),
                targets.isEmpty() ? "no targets" : counts,
                targets.stream()
                        .map(ServiceItems::healthOf)
                        .min(Comparator.naturalOrder())
                        .orElse(Item.Health.CHANGING),
                targets.stream()
                        .filter(target -> tasks.stream().noneMatch(task -> isTargetOf(task, target)))
                        .map(target -> target(arn, target))
                        .toList());
    }

    /** A task that has stopped has given up its address, which another may have by now. */
    private static boolean isTargetOf(Task task, Target target) {
        return !Tasks.hasStopped(task) && target.is(task);
    }

    private static Item target(String group, Target target) {
        String address = target.id() + ":" + target.port();
        Item.Health health = healthOf(target);
        return Item.leaf(
                Item.Kind.TARGET,
                group + " " + address,
                "target " + address,
                target.state() + (health == Item.Health.BAD ? ": " + target.reason() : ""),
                health);
    }

    private static Item.Health healthOf(Target target) {
        return switch (String.valueOf(target.state())) {
            case "healthy" -> Item.Health.GOOD;
            case "initial" -> Item.Health.CHANGING;
            case "draining", "unhealthy.draining" -> Item.Health.PAST;
            default -> Item.Health.BAD;
        };
    }
}
